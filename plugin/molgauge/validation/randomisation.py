"""y-randomisation: how well the whole method does on shuffled measurements."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from molgauge.contract import Measurements, MolgaugeError, Training
from molgauge.validation.method import Method, values_of
from molgauge.validation.statistics import statistics
from molgauge.workers import Workers
from molgauge_structures import Floats

MOST_PERMUTATIONS = 1000
_FOLDS = 5


@dataclass(frozen=True)
class Randomisation:
    """An entry for each shuffle, and last the real model."""

    correlation: Floats
    """|r| between the shuffled values and the real ones."""
    r2: Floats
    q2: Floats

    @property
    def lines(self) -> tuple[Floats, Floats]:
        """(slope, intercept) of R², and of Q², against the correlation."""
        return self._line(self.r2), self._line(self.q2)

    @property
    def intercepts(self) -> tuple[float, float]:
        return float(self.lines[0][1]), float(self.lines[1][1])

    def _line(self, scores: Floats) -> Floats:
        """Through the real model: a free line would be tilted up by one very poor shuffle."""
        known = np.isfinite(scores)
        run, rise = self.correlation[known] - 1, scores[known] - scores[-1]
        slope = run @ rise / (run @ run) if run.any() else np.nan
        return np.array([slope, scores[-1] - slope])


def usual_permutations(rows: int) -> int:
    """Each costs a fit, and a large set needs few: its chance correlations scatter little."""
    return int(np.clip(5000 // rows, 3, 20))


def randomise(
    method: Method, data: Measurements, count: int, real: tuple[float, float], workers: Workers
) -> Randomisation:
    """`real` is the R² and the Q² of the model of the unshuffled values."""
    shuffles = workers.map(partial(_shuffled, method, data), range(count), "y-randomisation")
    return Randomisation(*np.array([*shuffles, (1.0, *real)]).T)


def _shuffled(method: Method, data: Measurements, index: int) -> tuple[float, float, float]:
    """One fit, selection and tuning included: R² on its four fifths, Q² (as Q²F1) on the rest."""
    values = np.random.default_rng([method.seed, index]).permutation(data.values)
    y, correlation = values[:, 0], abs(np.corrcoef(values[:, 0], data.values[:, 0])[0, 1])
    held = Training(data.molecules, values, method.seed).folds(_FOLDS) == index % _FOLDS
    try:
        predictor = method.fit(replace(data, values=values).take(~held))
    except MolgaugeError:
        return correlation, np.nan, np.nan  # it found nothing in the noise, or too few rows
    predicted = values_of(predictor, data).values
    return (
        correlation,
        statistics(y[~held], predicted[~held])["R2"],
        statistics(y[held], predicted[held], training=y[~held])["Q2F1"],
    )
