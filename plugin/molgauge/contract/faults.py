"""Running a plugin's code so that a fault costs only the rows concerned."""

from collections.abc import Callable

import numpy as np

from molgauge_structures import Ints, Molecules


def by_halves[Result](
    compute: Callable[[Ints], Result], count: int
) -> tuple[list[tuple[Ints, Result]], dict[int, str]]:
    """`compute` of all the rows or, if it raises, of ever smaller halves.

    Returns each result with its rows, and the error for each row that fails on its own.
    """
    results, faults = [], {}
    waiting = [np.arange(count)] if count else []
    while waiting:
        rows = waiting.pop()
        try:
            with np.errstate(all="ignore"):
                results.append((rows, compute(rows)))
        except (Exception, SystemExit) as error:
            if len(rows) == 1:
                faults[int(rows[0])] = f"{type(error).__name__}: {error}"
            else:
                waiting += reversed(np.array_split(rows, 2))
    return results, faults


def apart(molecules: Molecules, rows: Ints) -> Molecules:
    """Unlike `take`, a half does not share the computation that failed on the whole."""
    is_whole = len(rows) == len(molecules)
    return molecules if is_whole else Molecules([molecules.smiles[row] for row in rows])
