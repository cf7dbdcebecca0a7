import os
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

import molgauge


class Carbons(molgauge.Estimator):
    """A line through the number of carbon atoms."""

    id = "carbons"

    def fit(self, training):
        design = self._design(training.molecules)
        inverse = np.linalg.pinv(design)
        leverage = np.diag(design @ inverse)
        return molgauge.Fit({"line": inverse @ training.values[:, 0]}, rows={"leverage": leverage})

    def predict(self, molecules):
        return self._design(molecules) @ self.state["line"]

    def _design(self, molecules):
        carbons = np.bincount(molecules.graphs.molecule, molecules.graphs.element == 6)
        return np.column_stack([np.ones(len(carbons)), carbons])


class Parrot(molgauge.Estimator):
    """Repeats what it was told of any stereoisomer, so it profits from every leak."""

    id = "parrot"

    def fit(self, training):
        return {"keys": training.molecules.graphs.skeleton_key, "values": training.values[:, 0]}

    def predict(self, molecules):
        known = dict(zip(self.state["keys"], self.state["values"], strict=True))
        return [
            known.get(key, self.state["values"].mean()) for key in molecules.graphs.skeleton_key
        ]


class Picky(Carbons):
    """Perfect where it answers, which is seldom."""

    id = "picky"

    def predict(self, molecules):
        carbons = self._design(molecules)[:, 1]
        return [10 + 2 * n if n < 6 else molgauge.Refusal("too large") for n in carbons]


class Broken(Carbons):
    id = "broken"

    def fit(self, training):
        raise ZeroDivisionError("a bug")


@pytest.fixture
def with_dying():
    class Line(molgauge.Estimator):
        id = "line"

        def fit(self, training):
            return {"line": np.polyfit(training.molecules.graphs.sizes, training.values[:, 0], 1)}

        def predict(self, molecules):
            return np.polyval(self.state["line"], molecules.graphs.sizes)

    class Dying(Line):
        id = "dying"

        def fit(self, training):
            os._exit(1)

    plugin = SimpleNamespace(molgauge_estimators=molgauge.hookimpl(lambda: [Line, Dying]))
    return {"registry": molgauge.Registry({"toys": plugin}, installed=False), "jobs": 2}


@pytest.fixture(scope="session")
def toys():
    plugin = SimpleNamespace(
        molgauge_estimators=molgauge.hookimpl(lambda: [Carbons, Parrot, Picky, Broken]),
        molgauge_properties=molgauge.hookimpl(
            lambda: [molgauge.Property("heat", "K", other_units={"°C": (1.0, 273.15)})]
        ),
    )
    return {"registry": molgauge.Registry({"toys": plugin}), "jobs": 1}


@pytest.fixture
def chains():
    """60 molecules whose y is 10 + 2 carbons, with noise of 0.5."""
    smiles = [f"{'C' * n}{end}" for n in range(1, 16) for end in ("O", "N", "Cl", "F")]
    carbons = np.repeat(np.arange(1, 16), 4)
    noise = np.random.default_rng(0).normal(0, 0.5, len(smiles))
    return pd.DataFrame({"smiles": smiles, "carbons": carbons, "y": 10 + 2 * carbons + noise})


@pytest.fixture(scope="session")
def liquids_file():
    return Path(__file__).parents[2] / "data" / "measured_liquids.csv"
