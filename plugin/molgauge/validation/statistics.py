"""The statistics by which a QSPR model is judged. A deviation is measured - predicted."""

import math

import numpy as np

from molgauge.training import Scale
from molgauge_structures import Floats, Ints

STATISTICS = {
    "rows": "Rows",
    "answered": "Share of rows answered",
    "RMSE": "Root mean square error, RMSE",
    "MAE": "Mean absolute error, MAE",
    "MAE_by_molecule": "MAE when each molecule counts once",
    "MAE95": "MAE without the worst 5 %, MAE95",
    "SD95": "Standard deviation of those absolute errors, SD95",
    "bias": "Mean deviation, measured \N{MINUS SIGN} predicted",
    "min_deviation": "Minimum deviation",
    "max_deviation": "Maximum deviation",
    "AAD_percent": "Average absolute deviation, AAD %",
    "median_deviation_percent": "Median absolute deviation, %",
    "min_deviation_percent": "Minimum absolute deviation, %",
    "max_deviation_percent": "Maximum absolute deviation, %",
    "within_5_percent": "Rows within 5 %",
    "beyond_10_percent": "Rows beyond 10 %",
    "s": "Standard error, s",
    "outliers_2s": "Outliers beyond 2s",
    "F": "Fisher's F",
    "R2": "R²",
    "Q2": "Q², cross-validated",
    "Q2F1": "Q²F1 (R²pred)",
    "Q2F2": "Q²F2",
    "Q2F3": "Q²F3",
    "CCC": "Concordance correlation, CCC",
    "r2": "Squared correlation, r²",
    "r02": "r₀², through the origin",
    "r02_reverse": "r₀'², with the axes exchanged",
    "k": "Slope through the origin, k",
    "k_reverse": "k', with the axes exchanged",
    "rm2": "Mean rm², scaled",
    "delta_rm2": "Δrm², scaled",
    "rm2_unscaled": "Mean rm², unscaled",
    "delta_rm2_unscaled": "Δrm², unscaled",
    "coverage": "Share inside the 95 % interval",
}
"""Every statistic's name, and its label in reports."""

_LINEAR = Scale("", logarithmic=False, has_true_zero=True)

type Scores = dict[str, float]


def statistics(
    measured: Floats,
    predicted: Floats,
    *,
    training: Floats | None = None,
    parameters: float = 0,
    interval: tuple[Floats, Floats] | None = None,
    molecule: Ints | None = None,
    scale: Scale = _LINEAR,
) -> Scores:
    """Each of `STATISTICS` over the rows that have a prediction; NaN where it is undefined.

    `training` holds the values that the model learnt from. `parameters` is how many were fitted
    to these very rows, the intercept included: 0 for held-out rows, NaN if it is unknown.
    `molecule` numbers the rows' molecules. All but the percentages are taken on the `scale`.
    """
    answered = np.isfinite(predicted)
    scores: Scores = dict.fromkeys(STATISTICS, math.nan)
    y, p = scale(measured[answered]), scale(predicted[answered])
    if len(y):
        with np.errstate(all="ignore"):
            found = _errors(y, p) | _fit(y, p, parameters) | _agreement(y, p)
            if scale.has_true_zero:
                found |= _relative(measured[answered], predicted[answered])
            if molecule is not None:
                shares = 1 / np.bincount(molecule[answered])[molecule[answered]]
                found["MAE_by_molecule"] = np.average(np.abs(y - p), weights=shares)
            if training is not None:
                found |= _external(y, p, scale(training))
        scores |= {
            name: value if isinstance(value, int) else float(value)
            for name, value in found.items()
            if np.isfinite(value)
        }
        scores["answered"] = float(answered.mean())
    elif len(measured):
        scores["answered"] = 0.0
    if interval and (bounded := np.isfinite(interval[0])).any():
        inside = (interval[0] <= measured) & (measured <= interval[1])
        scores["coverage"] = float(inside[bounded].mean())
    return scores | {"rows": len(measured)}


def _errors(y: Floats, p: Floats) -> Scores:
    deviations = y - p
    trimmed = np.sort(np.abs(deviations))[: len(y) - len(y) // 20]
    return {
        "RMSE": np.sqrt(np.mean(deviations**2)),
        "MAE": np.abs(deviations).mean(),
        "MAE95": trimmed.mean(),
        "SD95": trimmed.std(ddof=1) if len(trimmed) > 1 else math.nan,
        "bias": _without_noise(deviations.mean(), y),
        "min_deviation": deviations.min(),
        "max_deviation": deviations.max(),
    }


def _without_noise(value: float, y: Floats) -> float:
    """A least-squares fit has a bias of 0, not of 1e-16."""
    return value if abs(value) > 1e-12 * np.abs(y).max() else 0.0


def _relative(y: Floats, p: Floats) -> Scores:
    """A measurement of 0 has no relative error, and is passed over."""
    percent = 100 * np.abs((y - p) / y)[y != 0]
    if not len(percent):
        return {}
    return {
        "AAD_percent": percent.mean(),
        "median_deviation_percent": np.median(percent),
        "min_deviation_percent": percent.min(),
        "max_deviation_percent": percent.max(),
        "within_5_percent": int((percent <= 5).sum()),
        "beyond_10_percent": int((percent > 10).sum()),
    }


def _fit(y: Floats, p: Floats, parameters: float) -> Scores:
    """s² = SS / (N - q), and F = (R² / (q - 1)) / ((1 - R²) / (N - q)), for q parameters."""
    r2, freedom = _determination(y, p), len(y) - parameters
    scores: Scores = {"R2": r2}
    if freedom > 0:
        s = np.sqrt(np.sum((y - p) ** 2) / freedom)
        scores |= {"s": s, "outliers_2s": int((np.abs(y - p) > 2 * s).sum())}
        if parameters > 1:
            scores["F"] = r2 / (parameters - 1) / ((1 - r2) / freedom)
    return scores


def _external(y: Floats, p: Floats, training: Floats) -> Scores:
    mean_square = np.mean((y - p) ** 2)
    return {
        "Q2F1": 1 - mean_square / np.mean((y - training.mean()) ** 2),
        "Q2F3": 1 - mean_square / training.var(),
    }


def _agreement(y: Floats, p: Floats) -> Scores:
    if not np.ptp(y):
        return {}
    covariance = np.mean((y - y.mean()) * (p - p.mean()))
    r2 = covariance**2 / (y.var() * p.var()) if np.ptp(p) else math.nan
    (k, r02), (k_reverse, r02_reverse) = _through_origin(y, p), _through_origin(p, y)
    scores = {
        "CCC": 2 * covariance / (y.var() + p.var() + (y.mean() - p.mean()) ** 2),
        "r2": r2,
        "r02": r02,
        "r02_reverse": r02_reverse,
        "k": k,
        "k_reverse": k_reverse,
    }
    # rm² changes when a constant is added, so it is also taken on the range of the measurements.
    scaled = (y - y.min()) / np.ptp(y), (p - y.min()) / np.ptp(y)
    for suffix, (a, b) in {"": scaled, "_unscaled": (y, p)}.items():
        first, second = (
            r2 * (1 - np.sqrt(abs(r2 - _through_origin(*pair)[1]))) for pair in ((a, b), (b, a))
        )
        scores |= {f"rm2{suffix}": (first + second) / 2, f"delta_rm2{suffix}": abs(first - second)}
    return scores


def _through_origin(y: Floats, x: Floats) -> tuple[float, float]:
    slope = np.sum(y * x) / np.sum(x**2)
    return slope, _determination(y, slope * x)


def _determination(y: Floats, p: Floats) -> np.float64:
    return np.float64(1 - np.mean((y - p) ** 2) / y.var() if np.ptp(y) else math.nan)
