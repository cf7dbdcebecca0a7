"""Thinning a pool of descriptors before a few are selected from it."""

import numpy as np

from molgauge_structures import Bools, Floats, Ints

_FEWEST_DIFFERENT = 3


def standardised(values: Floats) -> Floats:
    """Each column with mean 0 and variance 1; a constant one becomes 0."""
    deviation = np.where(varies(values), values.std(axis=0), np.inf)
    return np.asarray((values - values.mean(axis=0)) / deviation)


def varies(matrix: Floats, rows: int = 1) -> Bools:
    """Whether at least this many rows of each column differ from its median, rounding aside."""
    # A descriptor may be rounding noise about 0, but a response is in whatever unit the user has.
    noise = 1e-12 if matrix.ndim == 2 else 0
    different = ~np.isclose(matrix, np.median(matrix, axis=0), rtol=1e-9, atol=noise)
    return np.asarray(different.sum(axis=0) >= rows)


def pruned(matrix: Floats, response: Floats, collinear: float) -> Ints:
    """The columns worth trying, in order of their correlation with the response.

    Near-constant ones go, and so does each whose |r| with a better one reaches `collinear`.
    """
    columns = np.flatnonzero(varies(matrix, min(_FEWEST_DIFFERENT, len(matrix) // 2)))
    standard = standardised(matrix[:, columns])
    relevance = np.abs(standardised(response) @ standard) / len(matrix)
    twins = np.abs(standard.T @ standard) / len(matrix) >= collinear
    kept, covered = [], np.zeros(len(columns), bool)
    # Rounded, so that of two proportional descriptors every machine keeps the same one.
    for column in np.argsort(-relevance.round(9), kind="stable"):
        if not covered[column]:
            kept.append(column)
            covered |= twins[column]
    return columns[kept]
