from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

import molgauge


def counts(molecules):
    graphs = molecules.graphs
    elements = [np.bincount(graphs.molecule, graphs.element == z) for z in (6, 7, 8, 9, 16, 17, 35)]
    hydrogens = np.bincount(graphs.molecule, graphs.hydrogens)
    return np.column_stack([*elements, hydrogens, graphs.sizes]) / graphs.sizes[:, None]


@dataclass(frozen=True)
class CompositionOptions:
    ridge: float = molgauge.option(1e-6, "Shrinkage.", minimum=0)


class Composition(molgauge.Estimator):
    """A line through the shares of the elements."""

    id = "composition"
    Options = CompositionOptions
    polymers = True

    def fit(self, training):
        design = counts(training.molecules)
        gram = design.T @ design + self.options.ridge * np.eye(design.shape[1])
        return {"weights": np.linalg.solve(gram, design.T @ training.values[:, 0])}

    def predict(self, molecules):
        return counts(molecules) @ self.state["weights"]

    def blend(self, units, fractions):
        return fractions @ self.predict(units)


def plugin_of(*estimators):
    return SimpleNamespace(molgauge_estimators=molgauge.hookimpl(lambda: estimators))


@pytest.fixture(scope="session")
def registry_with():
    return lambda *estimators: molgauge.Registry({"toys": plugin_of(Composition, *estimators)})


@pytest.fixture(scope="session")
def registry(registry_with):
    return registry_with()


@pytest.fixture(scope="session")
def liquids_file():
    return Path(__file__).parents[2] / "data" / "measured_liquids.csv"


@pytest.fixture
def liquids(liquids_file):
    return pd.read_csv(liquids_file)


@pytest.fixture(scope="session")
def train(registry):
    def train(data, target="refractive_index", *properties, **arguments):
        arguments = {"jobs": 1, "registry": registry} | arguments
        return molgauge.train(data, "composition", target, *properties, **arguments)

    return train


@pytest.fixture(scope="session")
def model(train, liquids_file):
    return train(liquids_file)
