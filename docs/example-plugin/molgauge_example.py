"""An example plugin for molgauge: an estimator, a descriptor and a property."""

from dataclasses import dataclass

import numpy as np

import molgauge
from molgauge import Descriptor, Estimator, Molecules, Property, State, Training
from molgauge_structures import Floats


@dataclass(frozen=True)
class RidgeOptions:
    descriptors: tuple[str, ...] = molgauge.option(
        ("HalogenShare", "Mp", "Mi", "Eta_betaP_A", "RelativeMolWt", "RelativeRings", "piPC01"),
        "The descriptors to regress on.",
    )
    penalty: float = molgauge.option(1.0, "Shrinks the coefficients.", minimum=1e-9)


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


@molgauge.hookimpl
def molgauge_estimators() -> list[type[Estimator]]:
    return [Ridge]


@molgauge.hookimpl
def molgauge_descriptors() -> list[Descriptor]:
    return [Descriptor("HalogenShare", "Halogen atoms over heavy atoms", halogen_share)]


@molgauge.hookimpl
def molgauge_properties() -> list[Property]:
    surface_tension = Property(
        "surface_tension",
        unit="mN/m",
        stem="surface_tension_mN_m",
        conditions="liquid against air, 20 °C",
        possible=(0, 1000),
        typical=(5, 100),
        other_units={"dyn/cm": (1.0, 0.0), "N/m": (1000.0, 0.0)},
        polymers=False,
    )
    return [surface_tension]
