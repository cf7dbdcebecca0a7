"""The heuristic selection of descriptors: the best equations grow by one term at a time."""

import numpy as np

from molgauge_estimators.qspr.pruning import standardised
from molgauge_structures import Floats, Ints

_EQUATIONS_KEPT = 10
_LEAST_T_ALONE, _LEAST_T_ADDED = 1.5, 3.0
_UNEXPLAINED = 1e-9


def stepwise(
    matrix: Floats, response: Floats, most: int, collinear: float = 0.8, least_r2: float = 0.0
) -> Ints:
    """The columns of the best equation with up to `most` terms, no two with |r| >= `collinear`.

    Every single descriptor is extended, and from then on the ten best equations. Among equations
    of one size, the best by F are the best by R². A new term needs |t| >= 3.
    With `least_r2`, descriptors are first screened on their own R², and on |t| >= 1.5.
    """
    rows, standard = len(matrix), standardised(matrix)
    among, with_response = standard.T @ standard / rows, standardised(response) @ standard / rows
    alone = with_response**2
    allowed = np.ones(len(alone), bool)
    if least_r2:
        allowed = (alone >= least_r2) & (alone * (rows - 2) >= _LEAST_T_ALONE**2 * (1 - alone))
        allowed[np.argmax(alone)] = True
    ranked = np.argsort(-alone, kind="stable")
    equations = ranked[allowed[ranked], None]
    for size in range(2, most + 1):
        before, gains = _gains(among, with_response, equations)
        after = before[:, None] + gains
        t_squared = gains * (rows - size - 1) / np.maximum(1 - after, _UNEXPLAINED)
        apart = (np.abs(among[equations]) < collinear).all(axis=1)
        valid = allowed & apart & (t_squared >= _LEAST_T_ADDED**2)
        if not valid.any():
            break
        equations = _best(equations, np.where(valid, after, -1))
    return np.asarray(equations[0])


def _gains(among: Floats, with_response: Floats, equations: Ints) -> tuple[Floats, Floats]:
    """Each equation's R², and what each descriptor would add to it."""
    inverse = np.linalg.inv(among[equations[:, :, None], equations[:, None, :]])
    links, known = among[equations], with_response[equations]
    slopes = np.einsum("eij,ej->ei", inverse, known)
    novel = 1 - (inverse @ links * links).sum(axis=1)
    overlap = with_response - np.einsum("ei,eij->ej", slopes, links)
    return (slopes * known).sum(axis=1), overlap**2 / np.where(novel > 1e-6, novel, np.inf)


def _best(equations: Ints, scores: Floats) -> Ints:
    """The best distinct extensions, given a score for each equation and descriptor."""
    found: dict[frozenset[int], list[int]] = {}
    for position in np.argsort(-scores.round(12), axis=None, kind="stable"):
        equation, column = divmod(int(position), scores.shape[1])
        if scores[equation, column] < 0 or len(found) == _EQUATIONS_KEPT:
            break
        terms = [*equations[equation].tolist(), column]
        found.setdefault(frozenset(terms), terms)
    return np.array(list(found.values()))
