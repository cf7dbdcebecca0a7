"""A scikit-learn regressor on descriptors, as an estimator."""

from abc import abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from molgauge.contract import (
    Estimates,
    Estimator,
    Fit,
    Flag,
    MolgaugeError,
    Training,
    Verdict,
    option,
)
from molgauge.sklearn.storing import from_array, to_array
from molgauge_structures import Bools, Floats, Molecules


@dataclass(frozen=True)
class SklearnOptions:
    """Derive from it to add options of your own."""

    descriptors: tuple[str, ...] = option(("fast",), "Descriptors, or groups of them.")


class SklearnEstimator(Estimator):
    """A subclass gives an `id` and writes `regressor`."""

    Options: ClassVar[type] = SklearnOptions
    trusted_types: ClassVar[tuple[str, ...]] = ()
    """Types that a model file may hold beyond those that skops trusts, by their full names."""

    @abstractmethod
    def regressor(self) -> Any:
        """A new regressor or pipeline. Each `random_state` left unset gets the training's seed."""

    def fit(self, training: Training) -> Fit:
        names = self.descriptors.expand(self.options.descriptors)
        matrix = self.descriptors.matrix(training.molecules, names)
        defined, reasons = _gaps(matrix, names)
        if not names or not defined.any():
            raise MolgaugeError(f"{self.id} needs descriptors that the molecules have")
        regressor = self.regressor()
        unseeded = [
            name
            for name, value in regressor.get_params().items()
            if name.rpartition("__")[2] == "random_state" and value is None
        ]
        regressor.set_params(**dict.fromkeys(unseeded, training.seed))
        regressor.fit(matrix[defined], training.values[defined, 0])
        samples = np.quantile(matrix[defined], [0.25, 0.5, 0.75], axis=0)
        state = {
            "descriptors": names,
            "regressor": to_array(regressor, self.trusted_types),
            "samples": samples,
            "answers": np.ravel(regressor.predict(samples)),
        }
        return Fit(state, left_out=reasons)

    def predict(self, molecules: Molecules) -> Estimates:
        regressor, names = self._fitted, self.state["descriptors"]
        matrix = self.descriptors.matrix(molecules, names)
        defined, reasons = _gaps(matrix, names)
        values = np.full(len(molecules), np.nan)
        if defined.any():
            values[defined] = np.ravel(regressor.predict(matrix[defined]))
        flags = [Flag([row], Verdict.REFUSED, reason) for row, reason in reasons.items()]
        return Estimates(values, flags=flags)

    @cached_property
    def _fitted(self) -> Any:
        """scikit-learn promises nothing across its versions, so known answers are asked again."""
        regressor = from_array(self.state["regressor"], self.trusted_types)
        try:
            answers = np.ravel(regressor.predict(self.state["samples"]))
            np.testing.assert_allclose(answers, self.state["answers"], 1e-5, 1e-9)
        except Exception as error:
            raise MolgaugeError(
                f"this {self.id} model no longer gives the answers that it was saved with, "
                "perhaps under another version of scikit-learn; train it again"
            ) from error
        return regressor


def _gaps(matrix: Floats, names: list[str]) -> tuple[Bools, dict[int, str]]:
    """The rows that have every descriptor, and the first that each other row lacks."""
    missing = np.isnan(matrix)
    rows = np.flatnonzero(missing.any(axis=1)).tolist()
    reasons = {row: f"{names[missing[row].argmax()]} is undefined" for row in rows}
    return np.asarray(~missing.any(axis=1)), reasons
