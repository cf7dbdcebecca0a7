"""y-randomisation: how well the whole method does on shuffled measurements."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
lazy from scipy.special import stdtrit

from molgauge.contract import Measurements, MolgaugeError, Training
from molgauge.training import Scale
from molgauge.validation.method import Method, values_of
from molgauge.validation.statistics import statistics
from molgauge.workers import Workers
from molgauge_structures import Floats

MOST_PERMUTATIONS = 1000
R2_LIMIT, Q2_LIMIT = 0.3, 0.05
_FOLDS, _AT_A_TIME = 5, 4
_CONFIDENCE = 0.975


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

    @property
    def margins(self) -> tuple[float, float]:
        """Half the width of each intercept's 95 % confidence interval."""
        return _margin(self.r2[:-1]), _margin(self.q2[:-1])

    @property
    def is_settled(self) -> bool:
        """Whether more shuffles would hardly change a verdict."""
        gaps = np.abs(np.subtract(self.intercepts, (R2_LIMIT, Q2_LIMIT)))
        return bool((gaps > self.margins).all())

    def _line(self, scores: Floats) -> Floats:
        """Through the real model: a free line would be tilted up by one very poor shuffle."""
        known = np.isfinite(scores)
        run, rise = self.correlation[known] - 1, scores[known] - scores[-1]
        slope = run @ rise / (run @ run) if run.any() else np.nan
        return np.array([slope, scores[-1] - slope])


def randomise(
    method: Method,
    data: Measurements,
    count: int | None,
    real: tuple[float, float],
    workers: Workers,
) -> Randomisation:
    """`real` is the R² and the Q² of the model of the unshuffled values.

    Each shuffle costs a fit. Without a `count` they go on, four at a time, only while a verdict
    is in doubt. A large set needs few, as its chance correlations scatter little.
    """
    most = count or int(np.clip(5000 // (data.molecule.max() + 1), 3, 20))
    task, shuffles = partial(_shuffled, replace(method, keep_outliers=True), data), []
    for first in range(0, most, count or _AT_A_TIME):
        indices = range(first, min(first + (count or _AT_A_TIME), most))
        shuffles += workers.map(task, indices, "y-randomisation")
        if (found := Randomisation(*np.array([*shuffles, (1.0, *real)]).T)).is_settled:
            break
    return found


def _margin(scores: Floats) -> float:
    count = len(scores := scores[np.isfinite(scores)])
    if count < 2:
        return np.nan
    return float(stdtrit(count - 1, _CONFIDENCE) * scores.std(ddof=1) / np.sqrt(count))


def _shuffled(method: Method, data: Measurements, index: int) -> tuple[float, float, float]:
    """One fit, selection and tuning included: R² on its four fifths, Q² (as Q²F1) on the rest."""
    values = np.random.default_rng([method.seed, index]).permutation(data.values)
    scale = Scale.of(data.properties[0])
    y = scale(values[:, 0])
    correlation = abs(np.corrcoef(y, scale(data.values[:, 0]))[0, 1])
    held = Training(data.molecules, values, method.seed).folds(_FOLDS) == index % _FOLDS
    try:
        predictor = method.fit(replace(data, values=values).take(~held))
    except MolgaugeError:
        return correlation, np.nan, np.nan  # it found nothing in the noise, or too few rows
    predicted = scale(values_of(predictor, data).values)
    return (
        correlation,
        statistics(y[~held], predicted[~held])["R2"],
        statistics(y[held], predicted[held], training=y[~held])["Q2F1"],
    )
