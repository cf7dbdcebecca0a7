"""The usual criteria for accepting a QSPR model, each with its verdict."""

import math
from typing import NamedTuple

import numpy as np
lazy from scipy.special import bdtr

from molgauge.validation.randomisation import Q2_LIMIT, R2_LIMIT, Randomisation
from molgauge.validation.statistics import Scores

NOT_ASSESSED = "not assessed"
_COVERAGE, _LUCK = 0.95, 0.025
_FEWEST_ANSWERS = 5  # any two points have an r² of 1


class Criterion(NamedTuple):
    source: str
    rule: str
    value: float
    verdict: str
    """`pass`, `fail` or `not assessed`; by the MAE criteria `good`, `moderate` or `bad`."""


def criteria(
    scores: Scores, training_range: float, intervals: int, randomisation: Randomisation | None
) -> list[Criterion]:
    """From the statistics of held-out rows, among which `intervals` molecules have one."""
    fitted, predictive = randomisation.intercepts if randomisation else (math.nan, math.nan)
    found = [
        *_golbraikh_tropsha(scores),
        _judged("Roy's rm²", "mean rm² > 0.5", scores["rm2"], scores["rm2"] > 0.5),
        _judged("Roy's rm²", "Δrm² < 0.2", scores["delta_rm2"], scores["delta_rm2"] < 0.2),
        *_by_mae(scores, training_range),
        _judged("y-randomisation", f"R² intercept ≤ {R2_LIMIT}", fitted, fitted <= R2_LIMIT),
        _judged(
            "y-randomisation", f"Q² intercept ≤ {Q2_LIMIT}", predictive, predictive <= Q2_LIMIT
        ),
        _coverage(scores["coverage"], intervals),
    ]
    if scores["rows"] and round(scores["rows"] * scores["answered"]) >= _FEWEST_ANSWERS:
        return found
    return [each._replace(verdict=NOT_ASSESSED) for each in found]


def _golbraikh_tropsha(scores: Scores) -> list[Criterion]:
    q2, r2 = scores["Q2"], scores["r2"]
    loss = (r2 - max(scores["r02"], scores["r02_reverse"])) / r2 if r2 else math.nan
    slope = min(scores["k"], scores["k_reverse"], key=lambda k: abs(k - 1))
    gap = abs(scores["r02"] - scores["r02_reverse"])
    rules = [
        ("Q² > 0.5", q2, q2 > 0.5),
        ("r² > 0.6", r2, r2 > 0.6),
        ("(r² \N{MINUS SIGN} r₀²) / r² < 0.1, for either r₀", loss, loss < 0.1),
        ("k or k' from 0.85 to 1.15", slope, 0.85 <= slope <= 1.15),
        ("|r₀² \N{MINUS SIGN} r₀'²| < 0.3", gap, gap < 0.3),
    ]
    return [_judged("Golbraikh-Tropsha", *rule) for rule in rules]


def _by_mae(scores: Scores, training_range: float) -> list[Criterion]:
    found = []
    for name, error, good, bad in (
        ("MAE95", scores["MAE95"], 0.10, 0.15),
        ("(MAE95 + 3 SD95)", scores["MAE95"] + 3 * scores["SD95"], 0.20, 0.25),
    ):
        share = error / training_range if training_range else math.nan
        verdict = "good" if share <= good else "bad" if share > bad else "moderate"
        rule = f"{name} / training range: good to {good:.2f}, bad above {bad:.2f}"
        found.append(
            Criterion("Roy's MAE", rule, share, NOT_ASSESSED if np.isnan(share) else verdict)
        )
    return found


def _coverage(share: float, intervals: int) -> Criterion:
    """It fails only if so few hits would be rare luck for true 95 % intervals."""
    holds = share >= 0 and bdtr(round(share * intervals), intervals, _COVERAGE) >= _LUCK
    return _judged("Intervals", "coverage not significantly below 0.95", share, holds)


def _judged(source: str, rule: str, value: float, holds: bool) -> Criterion:
    verdict = NOT_ASSESSED if math.isnan(value) else "pass" if holds else "fail"
    return Criterion(source, rule, value, verdict)
