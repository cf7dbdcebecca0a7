"""An example plugin for molgauge: an estimator, a descriptor and a property."""

from dataclasses import dataclass

import numpy as np

import molgauge
from molgauge import Blends, Descriptor, Estimator, Molecules, Property, State, Training
from molgauge_structures import Floats


@dataclass(frozen=True)
class RidgeOptions:
    descriptors: tuple[str, ...] = molgauge.option(
        ("HalogenShare", "Mp", "Mi", "Eta_betaP_A", "RelativeMolWt", "RelativeRings", "piPC01"),
        "The descriptors to regress on.",
    )
    penalty: float = molgauge.option(
        1.0, "Shrinks the coefficients.", minimum=1e-9, title="Ridge penalty"
    )


class Ridge(Estimator):
    """Ridge regression on a few standardised descriptors."""

    id = "ridge"
    Options = RidgeOptions

    def fit(self, training: Training) -> State:
        x, y = self._inputs(training.molecules), training.values[:, 0]
        if np.isnan(x).any():
            raise molgauge.MolgaugeError("ridge needs descriptors that every molecule has")
        centre = x.mean(axis=0)
        scale = np.where(x.std(axis=0) > 1e-9, x.std(axis=0), 1.0)
        z = (x - centre) / scale
        gram = z.T @ z + self.options.penalty * np.eye(z.shape[1])
        weights = np.linalg.solve(gram, z.T @ y) / scale
        return {"weights": weights, "intercept": y.mean() - centre @ weights}

    def predict(self, molecules: Molecules) -> Floats:
        return np.asarray(self._inputs(molecules) @ self.state["weights"] + self.state["intercept"])

    def _inputs(self, molecules: Molecules) -> Floats:
        return self.descriptors.matrix(molecules, self.options.descriptors)


def halogen_share(molecules: Molecules) -> list[float]:
    return [
        sum(atom.GetSymbol() in ("F", "Cl", "Br", "I") for atom in mol.GetAtoms())
        / mol.GetNumAtoms()
        for mol in molecules
    ]


def by_volume(blends: Blends) -> Floats:
    return blends.total(blends.volume_fractions * blends.pure.values)


@molgauge.hookimpl
def molgauge_estimators() -> list[type[Estimator]]:
    return [Ridge]


@molgauge.hookimpl
def molgauge_descriptors() -> list[Descriptor]:
    return [Descriptor("HalogenShare", "Halogen atoms over heavy atoms", halogen_share)]


@molgauge.hookimpl
def molgauge_properties() -> list[Property]:
    permittivity = Property(
        "permittivity",
        title="relative permittivity",
        conditions="static, of the liquid",
        possible=(1, 200),
        polymers=False,
        varies_with_temperature=True,
        check=molgauge.relations.check_liquid,
        mixing=by_volume,
    )
    return [permittivity]
