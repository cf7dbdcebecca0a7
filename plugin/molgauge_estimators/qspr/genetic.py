"""Genetic selection of descriptors, and the double cross-validation that judges its winners."""

import numpy as np

from molgauge_estimators.qspr.pruning import standardised
from molgauge_gm.least_squares import left_out_residuals
from molgauge_gm.partial_least_squares import cross_validate
from molgauge_structures import Floats, Ints

POPULATION, SURVIVORS, MUTATION = 100, 30, 0.3
POOLED = 35
"""Descriptors that go on from the genetic runs to the double cross-validation."""
_NOMINATED = 3
_INNER_GENERATIONS = 8


def evolve(
    matrix: Floats, response: Floats, size: int, generations: int, generator: np.random.Generator
) -> Ints:
    """The fittest distinct sets of `size` columns, best first, by the leave-one-out MAE.

    Parents are drawn by tournament. A child takes its columns from the union of theirs,
    and by mutation may swap one for any other.
    """
    columns, targets = np.ascontiguousarray(standardised(matrix).T), standardised(response)
    gram = columns @ columns.T
    sets, errors = np.zeros((0, size), int), np.zeros(0)
    priority: Floats = generator.random((POPULATION, len(columns)))
    for _ in range(generations + 1):
        born = np.sort(np.argpartition(-priority, size - 1, axis=1)[:, :size], axis=1)
        novel = dict.fromkeys(map(tuple, born.tolist())).keys() - map(tuple, sets.tolist())
        born = np.array(sorted(novel), int).reshape(-1, size)
        sets, errors = np.r_[sets, born], np.r_[errors, _errors(columns, gram, targets, born)]
        fittest = np.argsort(errors, kind="stable")[:SURVIVORS]
        sets, errors = sets[fittest], errors[fittest]
        priority = _offspring(sets, len(columns), generator)
    return sets


def _offspring(ranked: Ints, width: int, generator: np.random.Generator) -> Floats:
    """Shape (children, columns): each child takes the columns of highest priority."""
    count = POPULATION - SURVIVORS
    parents = generator.integers(len(ranked), size=(count, 2, 2)).min(axis=2)
    genes = ranked[parents].reshape(count, -1)
    priority = np.zeros((count, width))
    np.put_along_axis(priority, genes, 1 + generator.random(genes.shape), axis=1)
    mutants = np.flatnonzero(generator.random(count) < MUTATION)
    priority[mutants, generator.integers(width, size=len(mutants))] = 3
    return priority


def _errors(columns: Floats, gram: Floats, targets: Floats, sets: Ints) -> Floats:
    """The leave-one-out MAE of a least-squares fit on each set of columns."""
    ridge = 1e-8 * len(targets) * np.eye(sets.shape[1])
    factors = np.linalg.cholesky(gram[sets[:, :, None], sets[:, None, :]] + ridge)
    basis = np.linalg.inv(factors) @ columns[sets]
    residuals = targets - np.einsum("sk,ski->si", basis @ targets, basis)
    leverage = 1 / len(targets) + np.einsum("ski,ski->si", basis, basis)
    return np.asarray(np.abs(left_out_residuals(residuals, leverage)).mean(axis=1))


def pooled_winners(
    matrix: Floats,
    response: Floats,
    size: int,
    runs: int,
    generations: int,
    generator: np.random.Generator,
) -> Ints:
    """The columns of the best sets of several runs: first those of each run's winner."""
    results = [evolve(matrix, response, size, generations, generator) for _ in range(runs)]
    by_rank = np.stack([sets[: min(map(len, results))] for sets in results], axis=1)
    return np.array(list(dict.fromkeys(by_rank.ravel().tolist()))[: max(POOLED, 2 * size)])


def double_cross_validation(
    matrix: Floats, response: Floats, size: int, fold_of: Ints, generator: np.random.Generator
) -> Ints:
    """Sets of columns, best first: selected without each fold, and ranked on held-out folds.

    This is the inner loop. The outer one is whatever validation holds rows out of the whole fit.
    """
    parts = (fold_of != fold for fold in np.unique(fold_of))
    nominated = [
        evolve(matrix[rows], response[rows], size, _INNER_GENERATIONS, generator)[:_NOMINATED]
        for rows in parts
    ]
    sets, standard = np.unique(np.concatenate(nominated), axis=0), standardised(matrix)
    refits = (cross_validate(standard[:, columns], response, fold_of, size) for columns in sets)
    errors = [np.abs(each.residuals).mean(axis=1).min() for each in refits]
    return sets[np.argsort(errors, kind="stable")]


def diverse(ranked: Ints, count: int) -> Ints:
    """The best few sets. Those that differ from every better choice in two columns come first."""
    chosen: list[int] = []
    for least in (2, 1):
        for rank, columns in enumerate(ranked):
            if all(len(set(columns) - set(ranked[other])) >= least for other in chosen):
                chosen.append(rank)
    return ranked[chosen[:count]]
