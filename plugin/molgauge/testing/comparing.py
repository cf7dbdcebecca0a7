"""Failing a test with a message that names the molecule and the difference."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pytest

from molgauge_structures import Molecules

TOLERANCE = 1e-5
"""Relative; what single precision leaves of a sum taken in another order."""


def require_same(
    found: Any, expected: Any, structures: Sequence[str], when: str, rows: Any = slice(None)
) -> None:
    """The answers `found` for some structures must be those in `rows` of `expected`."""
    for column in expected.filter(regex="_(pred|low|high|domain)$"):
        one, every = found[column].to_numpy(), expected[column].to_numpy()
        other = every[rows]
        if one.dtype.kind == "f":
            # Rounding follows the size of the property, also for a value next to zero.
            noise = TOLERANCE * np.nanmedian(np.abs([*every, 0]))
            same = np.isclose(one, other, TOLERANCE, noise, equal_nan=True)
        else:
            same = one == other
        if not same.all():
            row = int(same.argmin())
            notes = found[column.rpartition("_")[0] + "_note"].iloc[row : row + 1].dropna()
            pytest.fail(
                f"{column} of {structures[row]} is different {when}: "
                f"{'; '.join([f'{one[row]}, not {other[row]}', *notes])}"
            )


def contents(molecules: Molecules) -> dict[str, Any]:
    """RDKit's own caches on a molecule, such as its partial charges, do not count."""
    mols = [
        (
            mol.GetNumConformers(),
            [
                (a.GetSmarts(), a.GetIsAromatic(), a.GetTotalNumHs(), a.GetChiralTag())
                for a in mol.GetAtoms()
            ],
            [(b.GetBondType(), b.GetStereo()) for b in mol.GetBonds()],
        )
        for mol in molecules
    ]
    return {
        "smiles": list(molecules.smiles),
        "mols": mols,
        "graphs": [array.tolist() for array in molecules.graphs],
        "molar_mass": molecules.molar_mass.tolist(),
        "is_polymer": molecules.is_polymer.tolist(),
    }


def require_unchanged(before: dict[str, Any], molecules: Molecules, method: str) -> None:
    for name, after in contents(molecules).items():
        if after != before[name]:
            pytest.fail(f"{method} changed molecules.{name}, which others share; work on a copy")
