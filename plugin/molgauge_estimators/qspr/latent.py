"""One PLS model on given descriptors: its fit, its diagnostics, and what it says of a compound."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
lazy from scipy.spatial import KDTree
lazy from scipy.spatial.distance import pdist
lazy from scipy.stats import f

from molgauge import DiagnosticTable, MolgaugeError, local_error
from molgauge_estimators.linear import equation_table
from molgauge_estimators.qspr import reliability
from molgauge_estimators.qspr.sample import Sample
from molgauge_gm.partial_least_squares import Components, Refits, components, cross_validate
from molgauge_structures import Floats, Ints

_NEIGHBOURS = 10
_MOST_COMPONENTS = 25
_WORTH_A_COMPONENT = 1.02
"""The fewest latent variables whose PRESS is within this factor of the least are taken."""
_MOMENTS_AT_ONCE = 2_000_000
_MOST_PAIRED = 2000


class Reading(NamedTuple):
    """What a model says of some compounds. A consensus takes the weighted mean of each field."""

    value: Floats
    leverage: Floats
    relative_leverage: Floats
    """Over the training mean."""
    dmodx: Floats
    relative_dmodx: Floats
    """Over its 95 % limit."""
    local_error: Floats
    """NaN where the model does not qualify."""
    usual_error: Floats
    """Of the nearest compounds, however far they are, averaged with that of all."""
    reliability: Floats


class LatentModel(NamedTuple):
    """Works on standardised descriptors. It holds no structure and no measured value."""

    columns: Ints
    """Its own descriptors, among those of all the models."""
    coefficients: Floats
    rotations: Floats
    loadings: Floats
    squares: Floats
    residual_deviation: float
    dmodx_limit: float
    mean: float
    deviation: float
    span: float
    compounds: Floats
    """The training compounds' descriptors."""
    errors: Floats
    """Their absolute leave-one-out errors."""
    distance_limit: float

    def read(self, standard: Floats, reliability_weights: Sequence[float]) -> Reading:

        x, rows = standard[:, self.columns], len(self.errors)
        shift, scores = x @ self.coefficients, x @ self.rotations.T
        leverage = 1 / rows + (scores**2 / self.squares).sum(axis=1)
        dmodx = _off_plane(x, self.rotations, self.loadings) / self.residual_deviation
        distances, nearest = KDTree(self.compounds).query(x, min(_NEIGHBOURS, rows))
        errors = self.errors[nearest]
        criteria = [
            reliability.error_score(errors, self.span),
            reliability.descriptor_score(x),
            reliability.response_score(shift / self.deviation),
        ]
        return Reading(
            value=self.mean + shift,
            leverage=leverage,
            relative_leverage=leverage * rows / (len(self.squares) + 1),
            dmodx=dmodx,
            relative_dmodx=dmodx / self.dmodx_limit,
            local_error=local_error(distances, errors, self.distance_limit),
            usual_error=(errors.mean(axis=1) + self.errors.mean()) / 2,
            reliability=np.average(criteria, axis=0, weights=reliability_weights),
        )


def fit_latent(
    sample: Sample, columns: Ints, count: int
) -> tuple[LatentModel, dict[str, DiagnosticTable]]:
    """A model and its tables. With a `count` of 0, leave-one-out chooses the latent variables."""
    own = sample.inputs
    columns = columns[np.isfinite(own.deviation[columns])]
    x, y = own.standard(sample.matrix)[:, columns], sample.response
    rows, width = x.shape
    most = min(count or _MOST_COMPONENTS, rows - 2, int(np.linalg.matrix_rank(x)))
    # Leave-one-out, unless there are so many descriptors that groups of rows must go together.
    refits = cross_validate(x, y, sample.folds(max(_MOMENTS_AT_ONCE // width**2, 10)), most)
    press = (refits.residuals**2).sum(axis=1)
    wanted = most if count else 1 + int(np.argmax(press <= _WORTH_A_COMPONENT * press.min()))
    found = components(x.T @ x, (y - y.mean()) @ x, wanted)
    found = Components(*(each[found.squares > 0] for each in found))
    size = len(found.squares)
    if not size:
        raise MolgaugeError("the descriptors do not correlate with the property at all")

    freedom = (rows - size - 1) * (width - size)
    residual = np.sqrt(
        (_off_plane(x, found.rotations, found.loadings) ** 2).sum() / (rows - size - 1)
    )
    pairs = pdist(x[:: 1 + rows // _MOST_PAIRED])
    model = LatentModel(
        columns=columns,
        coefficients=found.coefficients[-1],
        rotations=found.rotations,
        loadings=found.loadings,
        squares=found.squares,
        residual_deviation=max(float(residual), 1e-6),
        dmodx_limit=float(np.sqrt(f.ppf(0.95, width - size, freedom))) if freedom else np.inf,
        mean=float(y.mean()),
        deviation=float(y.std()),
        span=float(np.ptp(y)),
        compounds=x,
        errors=np.abs(refits.residuals[size - 1]),
        distance_limit=float(pairs.mean() + 3 * pairs.std()),
    )
    names = [own.names[column] for column in columns]
    total = rows * y.var()
    statistics = {
        "rows": rows,
        "latent variables": size,
        "R²": 1 - ((y - y.mean() - x @ model.coefficients) ** 2).sum() / total,
        "Q² (leave-one-out)": 1 - press[size - 1] / total,
        "DModX limit (95 %)": model.dmodx_limit,
    }
    return model, {
        "equation": _equation(names, model, refits, own.mean[columns], own.deviation[columns]),
        "statistics": {name: [value] for name, value in statistics.items()},
        "VIP": {"descriptor": names, "VIP": found.importance.tolist()},
        "loadings": _loadings(names, found, model.deviation),
    }


def _off_plane(x: Floats, rotations: Floats, loadings: Floats) -> Floats:
    """Each row's residual standard deviation; 0 if the latent variables span every descriptor."""
    freedom = x.shape[1] - len(loadings)
    squares = ((x - x @ rotations.T @ loadings) ** 2).sum(axis=1)
    return np.asarray(np.sqrt(squares / (freedom or np.inf)))


def _equation(
    names: list[str], model: LatentModel, refits: Refits, mean: Floats, deviation: Floats
) -> DiagnosticTable:
    """In the descriptors' own units, with the jackknife's standard errors."""
    size = len(model.squares) - 1
    intercepts = np.r_[model.mean, refits.intercepts[size]]
    slopes = np.vstack([model.coefficients, refits.slopes[size]]) / deviation
    values, *others = np.column_stack([intercepts - slopes @ mean, slopes])
    return equation_table(names, values, np.sqrt((len(others) - 1) * np.var(others, axis=0)))


def _loadings(names: list[str], found: Components, deviation: float) -> DiagnosticTable:
    loadings = np.column_stack([found.loadings, found.response_loadings / deviation])
    columns = {f"LV{number}": each.tolist() for number, each in enumerate(loadings, 1)}
    return {"variable": [*names, "response"], **columns}
