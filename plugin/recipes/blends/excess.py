"""The Gaussian process for the excess volume, and its intervals."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy import linalg, optimize, sparse

from molgauge.relations import lorentz_lorenz
from molgauge.relations.excess import (
    DENSITY,
    INDEX,
    Excess,
    amplitudes,
    descriptors,
    distances,
    matern,
    series,
)
from molgauge.relations.miscibility import keys_of
from molgauge.relations.mixing import ideal_density, ideal_refraction
from molgauge_structures import Bools, Floats, Hashes, Ints
from recipes.blends.rows import COLUMNS, SMILES, Measured

_IDEAL = {DENSITY: ideal_density, INDEX: ideal_refraction}
_NOISE = {DENSITY: 0.0003, INDEX: 0.0007}
"""Of one row, as a share of the density or of the Lorentz-Lorenz ratio."""
_ROWS_OF_A_PAPER = 10
"""Those on one system share their errors, so together they count as no more than this."""
_TERMS = np.array([1, 0.8, 0.12])
"""The sizes of A, B and C, relative to each other."""
_FOLLOWS = 0.9
"""Refractions nearly add up, so the ratio departs from ideal nearly as the density does."""
_OF_REFRACTION = 0.1
"""The size of the rest of its departure, relative to that of the density."""
_FOLDS = 5


def observed(measured: Measured, which: int) -> Floats:
    values = measured.rows[list(COLUMNS.values())[which]].to_numpy()
    return np.asarray(lorentz_lorenz(values) if which == INDEX else values)


@dataclass(frozen=True)
class Problem:
    """Each row's departure from ideal is linear in A, B and C of the measured pairs."""

    liquids: Floats
    members: Ints
    keys: Hashes
    design: sparse.csr_array
    """Shape (rows, 3 times pairs)."""
    departures: Floats
    precisions: Floats
    """Like `departures`, of shape (2, rows)."""
    credibility: Floats
    """Likewise: near 1, or near 0 for a row that is plainly misreported."""

    @classmethod
    def of(cls, measured: Measured) -> Self:
        blends = measured.blends(INDEX)
        molecules, (first, second) = blends.components.molecules, blends.pairs
        keys = keys_of(molecules)
        _, once, liquid = np.unique(keys, return_index=True, return_inverse=True)
        pairs, example, pair = np.unique(keys[first] + keys[second], True, True)
        members = np.sort(np.column_stack([liquid[first], liquid[second]])[example], axis=1)
        terms = series(blends, blends.volume_fractions)
        terms[:, 1] *= np.sign(liquid[second] - liquid[first])
        cells = (
            np.repeat(blends.blend[first], 3),
            (pair[:, None] + len(pairs) * np.arange(3)).ravel(),
        )
        design = sparse.csr_array((terms.ravel(), cells), (len(blends), 3 * len(pairs)))
        departures, variances = np.empty((2, 2, len(blends)))
        for which, rule in _IDEAL.items():
            ideal = rule(measured.blends(which, as_reported=True))
            is_foreign = blends.total(np.isnan(measured.reported[:, which])) > 0
            departures[which] = observed(measured, which) / ideal.values - 1
            variances[which] = _NOISE[which] ** 2 * (1 + 3 * is_foreign) + ideal.error**2
        lacking = np.isnan(departures[DENSITY])
        departures[DENSITY, lacking] = departures[INDEX, lacking] / _FOLLOWS
        variances[DENSITY, lacking] = 9 * variances[INDEX, lacking]
        rows = measured.rows.groupby(["system", "doi"])["doi"].transform("size").to_numpy()
        precisions = np.nan_to_num(np.minimum(_ROWS_OF_A_PAPER / rows, 1) / variances)
        # Some papers' rows fit no physics at all, and would spoil those of like systems.
        usual = np.where((measured.rows[SMILES] == "O").any(axis=1), 0.06, 0.02)
        discord = np.nan_to_num(departures[INDEX] - _FOLLOWS * departures[DENSITY]) / usual * 2
        credibility = 1 / (1 + np.nan_to_num(departures / usual) ** 8) ** 2
        credibility[INDEX] /= 1 + discord**4
        precisions *= credibility
        for which in _IDEAL:  # what fits no smooth curve is probably misreported
            normal, right = _normal_equations(design, departures[which], precisions[which])
            curves = sparse.linalg.spsolve(normal + sparse.eye_array(len(right)) / 0.05**2, right)
            misses = (design @ curves - departures[which]) ** 2 / variances[which]
            precisions[which] /= 1 + np.nan_to_num(misses) / 4
        liquids = descriptors(molecules)[once]
        return cls(liquids, members, pairs, design, departures, precisions, credibility)

    def kernels(self, scales: Floats) -> tuple[Floats, Floats, Floats]:
        """Between the pairs: the root of that of A and C; that of B; and each pair's own size."""
        strength, (i, j) = amplitudes(self.liquids), self.members.T
        k = matern(distances(self.liquids, self.liquids, scales)) * np.outer(strength, strength)
        ii, ij, ji, jj = (k[np.ix_(one, other)] for one in (i, j) for other in (i, j))
        return ii - ij - ji + jj, ii * jj - ij * ji, strength[i] * strength[j]


@dataclass(frozen=True)
class Settings:
    scales: Floats
    shared: float
    """The variance of what a pair's A shares with like pairs."""
    own: Floats
    """For each pair, that of what it does not share."""


def settings(problem: Problem) -> Settings:
    """By the marginal likelihood of each pair's A, as found from its own densities."""
    count, (i, j) = len(problem.keys), problem.members.T
    normal, right = _normal_equations(problem.design, problem.departures[0], problem.precisions[0])
    covariance = linalg.inv(normal.toarray() + np.diag(np.repeat(1 / (0.1 * _TERMS) ** 2, count)))
    noise = np.diag(covariance)[:count]
    kept = np.flatnonzero(noise < 0.01**2)
    problem, i, j = replace(problem, members=problem.members[kept]), i[kept], j[kept]
    found, noise, liquids = (covariance @ right)[kept], noise[kept], problem.liquids
    signs, strength = np.zeros((len(kept), len(liquids))), amplitudes(liquids)
    signs[np.arange(len(kept)), i], signs[np.arange(len(kept)), j] = strength[i], -strength[j]
    start = np.log([*np.full(liquids.shape[1], 1.0), 0.03**2, 0.003**2])
    sizes = (strength[i] * strength[j]) ** 2

    misses, outlying = np.zeros((2, len(kept)))

    def loss(logs: Floats) -> tuple[float, Floats]:
        *_, shared, own = np.exp(logs)
        scaled, distance = (
            liquids * np.exp(logs[:-2]),
            distances(liquids, liquids, np.exp(logs[:-2])),
        )
        root = signs @ matern(distance) @ signs.T
        factor = linalg.cho_factor(shared * root**2 + np.diag(own * sizes + noise + outlying))
        inverse = linalg.cho_solve(factor, np.eye(len(kept)))
        weights = inverse @ found
        misses[:] = weights / np.diag(inverse)
        slope = (inverse - np.outer(weights, weights)) / 2
        pull = -signs.T @ (2 * shared * slope * root) @ signs * np.exp(-distance)
        by_scale = 2 * (pull.sum(axis=1) @ scaled**2 - (pull @ scaled * scaled).sum(axis=0))
        by_size = [shared * np.sum(slope * root**2), own * np.diag(slope) @ sizes]
        value = found @ weights / 2 + np.log(np.diag(factor[0])).sum()
        return value + np.sum((logs - start) ** 2), np.append(by_scale, by_size) + 2 * (
            logs - start
        )

    for _ in range(3):  # a pair that the others cannot foretell must not bend the scales
        loss(start)
        outlying[:] = np.maximum(misses**2 / 2 - 0.008**2 * sizes, 0)
    best = np.exp(optimize.minimize(loss, start, jac=True, method="L-BFGS-B", tol=1e-4).x)
    own = best[-1] * np.ones(count)
    own[kept] += outlying / sizes
    return Settings(best[:-2], best[-2], own)


def fit(problem: Problem, chosen: Settings, used: Bools) -> Excess:
    """From some of the rows, and as yet without intervals."""
    root, odd, sizes = problem.kernels(chosen.scales)
    count, own = len(sizes), chosen.own * sizes**2
    blocks = [
        size**2 * (chosen.shared * kernel + np.diag(own))
        for size, kernel in zip(_TERMS, (root**2, odd, root**2), strict=True)
    ]

    def solved(departures: Floats, precisions: Floats) -> Floats:
        normal, right = _normal_equations(problem.design, departures, precisions * used)
        system = np.hstack([normal[:, n * count : (n + 1) * count] @ blocks[n] for n in range(3)])
        system[np.diag_indices(3 * count)] += 1
        return np.asarray(np.linalg.solve(system, right).reshape(3, count))

    # Densities are measured far more precisely, so the indices teach only what they leave.
    of_volume = solved(problem.departures[DENSITY], problem.precisions[DENSITY])
    contraction = problem.design @ np.concatenate([*map(np.matmul, blocks, of_volume, strict=True)])
    rest = problem.departures[INDEX] - _FOLLOWS * contraction
    of_index = _FOLLOWS * of_volume + solved(rest, problem.precisions[INDEX] * _OF_REFRACTION**2)
    weights = np.array([of_volume, of_index]) * _TERMS[:, None] ** 2
    furthest = problem.design[np.flatnonzero(used)][:, :count].max(axis=0).toarray()
    seen = furthest > 0
    liquids, members = np.unique(problem.members[seen], return_inverse=True)
    return Excess(
        chosen.scales,
        problem.liquids[liquids],
        members,
        problem.keys[seen],
        chosen.shared * weights[:, :, seen],
        (own * weights)[:, :, seen],
        furthest[seen] > 0.2,
        np.zeros((2, 0)),
    )


def calibrated(measured: Measured) -> Excess:
    """Fitted to all the rows. Its intervals come from predicting each paper's system without it."""
    problem = Problem.of(measured)
    chosen, groups = settings(problem), measured.rows.groupby(["system", "doi"]).ngroup().to_numpy()
    fold = np.random.default_rng(0).permutation(groups.max() + 1)[groups] % _FOLDS
    held_out: dict[int, list[Floats]] = {DENSITY: [], INDEX: []}
    for each in range(_FOLDS):
        excess, some = fit(problem, chosen, fold != each), measured.take(fold == each)
        for which, rule in _IDEAL.items():
            ideal = rule(blends := some.blends(which))
            share, covariates = excess.departure(blends, ideal.volume_fractions, which)
            miss = np.abs(observed(some, which) / ideal.values - 1 - share)
            weight = np.minimum(3 * _ROWS_OF_A_PAPER / np.bincount(groups)[groups[fold == each]], 1)
            weight *= problem.credibility[which, fold == each]
            held_out[which].append(np.column_stack([miss, ideal.error, weight, covariates]))
    margins = np.array([_margins(np.vstack(pieces)) for pieces in held_out.values()])
    return replace(fit(problem, chosen, np.ones(len(fold), bool)), margins=margins)


def _margins(held_out: Floats) -> Floats:
    """Quantile regression of the errors, so that 95 % lie within their limits."""
    held_out = held_out[np.isfinite(held_out).all(axis=1)]
    (miss, error, weight), covariates = held_out.T[:3], held_out[:, 3:]
    unit = np.median(miss) ** 2 / covariates.mean(axis=0)

    def loss(logs: Floats) -> tuple[float, Floats]:
        margins = unit * np.exp(logs)
        limit = np.sqrt(error**2 + covariates @ margins)
        slope = weight * np.where(miss > limit, -0.95, 0.05) / weight.sum()
        return slope @ np.log(limit / np.maximum(miss, 1e-9)), (
            slope / limit**2
        ) @ covariates * margins / 2

    found = optimize.minimize(loss, np.ones(len(unit)), jac=True, method="L-BFGS-B", tol=1e-10)
    return np.asarray(unit * np.exp(found.x))


def _normal_equations(
    design: sparse.csr_array, values: Floats, precisions: Floats
) -> tuple[sparse.csc_array, Floats]:
    weighted = design.T * precisions
    return (weighted @ design).tocsc(), weighted @ np.nan_to_num(values)
