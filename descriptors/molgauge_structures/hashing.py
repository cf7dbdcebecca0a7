"""Hashes of atoms in their surroundings. Model files hold them, so they must never change."""

import numpy as np

from molgauge_structures.arrays import Bools, Hashes, Ints
from molgauge_structures.compiled import kernel

_ODD = np.uint64(0x9E3779B97F4A7C15)
_HALF = np.uint64(32)


@kernel
def _mixed(value: np.uint64) -> np.uint64:
    value = (value ^ (value >> _HALF)) * _ODD
    value = (value ^ (value >> _HALF)) * _ODD
    return value ^ (value >> _HALF)


@kernel
def widened(
    hashes: Hashes, first_atom: Ints, first_bond: Ints, neighbour: Ints, order: Ints, rounds: Ints
) -> Hashes:
    """Fold each atom's neighbours into its hash, as many `rounds` as its molecule is given."""
    current, wider = hashes.copy(), hashes.copy()
    for molecule in range(len(rounds)):
        first, end = first_atom[molecule], first_atom[molecule + 1]
        for _ in range(rounds[molecule]):
            for atom in range(first, end):
                total = current[atom] * _ODD
                for bond in range(first_bond[atom], first_bond[atom + 1]):
                    total += _mixed(current[neighbour[bond]] + np.uint64(order[bond]))
                wider[atom] = _mixed(total)
            for atom in range(first, end):
                current[atom] = wider[atom]
    return current


def packed(*fields: Ints) -> Hashes:
    """Up to eight small numbers for each atom, as one."""
    total = np.zeros(len(fields[0]), np.uint64)
    for field in fields:
        total = total << np.uint64(8) | field.astype(np.uint8)
    return total


def find(keys: Hashes, wanted: Hashes) -> tuple[Ints, Bools]:
    """A position among the ordered keys for each wanted one, and whether it stands there."""
    position = np.searchsorted(keys[:-1], wanted)
    return position, keys[position] == wanted
