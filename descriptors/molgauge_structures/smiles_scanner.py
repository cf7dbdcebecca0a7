"""A compiled reader for the SMILES that RDKit writes.

Asking RDKit for a molecule's atoms one by one costs more than parsing it did. Its canonical
SMILES holds all that the graphs need, in a narrow dialect that is read here in a microsecond.
The text has been through RDKit and `parsing`, so nothing is checked.
"""

import numpy as np
from rdkit import Chem

from molgauge_structures.arrays import Ints
from molgauge_structures.compiled import kernel
from molgauge_structures.graphs import AROMATIC

ELEMENT, HYDROGENS, CHARGE, IS_AROMATIC, HANDEDNESS = range(5)
NEIGHBOUR, ORDER, DIRECTION = range(3)

_UNSTATED = -1
_RING_LABELS = 1024
_LOWER = 32
_ZERO, _NINE, _SMALL_A, _SMALL_Z, _H, _AT, _PLUS, _MINUS = b"09azH@+-"
_OPEN, _CLOSE, _OPEN_ATOM, _CLOSE_ATOM, _PERCENT, _DOT, _END = b"()[]%.\n"
_DOUBLE, _TRIPLE, _COLON, _UP, _DOWN, _SMALL_L, _SMALL_R = b"=#:/\\lr"


def _symbol_table() -> Ints:
    """Atomic numbers by the two letters of a symbol, the second being 0 if there is none."""
    table = np.zeros((128, 128), np.int32)
    for element in range(1, 119):
        first, second = f"{Chem.GetPeriodicTable().GetElementSymbol(element)}\0".encode()[:2]
        table[first, second] = table[first + _LOWER, second] = element
    return table


_SYMBOLS = _symbol_table()


def scan(smiles: list[str]) -> tuple[Ints, Ints, Ints, Ints]:
    """Return `first_atom`, the atoms' five rows, `first_bond` and the bonds' three rows.

    An atom's bonds are in the order written. Its handedness is +1 if, with the hydrogen or lone
    pair put last, they run as `@` says, and -1 if as `@@`. A bond's direction is +1 if it goes
    up (`/`) from the atom that it is listed under, and -1 if down.
    """
    text = np.frombuffer("\n".join([*smiles, ""]).encode("ascii"), np.uint8).astype(np.int32)
    first_atom, atoms, halves = _scan(text, len(smiles), _SYMBOLS)
    first_bond, bonds = _bonds_by_atom(halves, atoms)
    return first_atom, atoms, first_bond, bonds


@kernel
def _scan(text: Ints, count: int, symbols: Ints) -> tuple[Ints, Ints, Ints]:
    first_atom = np.zeros(count + 1, np.int32)
    atoms = np.zeros((5, len(text)), np.int32)
    halves = np.zeros((2 * len(text), 4), np.int32)  # atom, neighbour, order, direction
    branches = np.zeros(len(text), np.int32)
    open_rings = np.full(_RING_LABELS, -1, np.int32)
    molecule = atom = half = depth = order = direction = at = 0
    previous = -1
    while at < len(text):
        letter = text[at]
        at += 1
        opposite = -1
        if letter == _END:
            molecule += 1
            first_atom[molecule] = atom
            previous = -1
        elif letter == _DOT:
            previous = -1
        elif letter == _OPEN:
            branches[depth] = previous
            depth += 1
        elif letter == _CLOSE:
            depth -= 1
            previous = branches[depth]
        elif letter in (_UP, _DOWN):
            direction = 1 if letter == _UP else -1
        elif letter in (_MINUS, _DOUBLE, _TRIPLE, _COLON):
            order = 1 if letter == _MINUS else 2 if letter == _DOUBLE else 3
            order = AROMATIC if letter == _COLON else order
        elif letter == _PERCENT or _ZERO <= letter <= _NINE:
            label, at = _ring_label(text, at - 1)
            opposite = open_rings[label]
            open_rings[label] = half if opposite < 0 else -1
            halves[half, 0], halves[half, 2], halves[half, 3] = previous, order, direction
            half += 1
            order = direction = 0
        else:
            at = _read_atom(text, at - 1, symbols, atoms, atom)
            if previous >= 0:
                halves[half, 0], halves[half, 2], halves[half, 3] = previous, order, direction
                halves[half + 1, 0] = atom
                opposite = half
                half += 2
            else:
                # With nothing before it, the hydrogen or lone pair is written first, not second.
                atoms[HANDEDNESS, atom] *= 2
            previous = atom
            atom += 1
            order = direction = 0
        if opposite >= 0:
            _join(halves, opposite, half - 1, atoms)
    return first_atom, atoms[:, :atom].copy(), halves[:half]


@kernel
def _ring_label(text: Ints, at: int) -> tuple[int, int]:
    """Read `1`, `%12` or `%(123)`; return the number and the next position."""
    if text[at] != _PERCENT:
        return text[at] - _ZERO, at + 1
    label = 10 * (text[at + 1] - _ZERO) + text[at + 2] - _ZERO
    if text[at + 1] != _OPEN:
        return label, at + 3
    return 100 * (text[at + 2] - _ZERO) + 10 * (text[at + 3] - _ZERO) + text[at + 4] - _ZERO, at + 6


@kernel
def _read_atom(text: Ints, at: int, symbols: Ints, atoms: Ints, atom: int) -> int:
    bracketed = text[at] == _OPEN_ATOM
    at += int(bracketed)
    first, second = text[at], text[at + 1]
    two_letters = _SMALL_A <= second <= _SMALL_Z if bracketed else second in (_SMALL_L, _SMALL_R)
    atoms[ELEMENT, atom] = symbols[first, second if two_letters else 0]
    atoms[IS_AROMATIC, atom] = first >= _SMALL_A
    at += 1 + int(two_letters)
    if not bracketed:
        atoms[HYDROGENS, atom] = _UNSTATED
        return at
    while text[at] != _CLOSE_ATOM:
        letter = text[at]
        counted = _ZERO <= text[at + 1] <= _NINE
        number = text[at + 1] - _ZERO if counted else 1
        if letter == _AT:
            atoms[HANDEDNESS, atom] = -1 if atoms[HANDEDNESS, atom] else 1
        elif letter == _H:
            atoms[HYDROGENS, atom] = number
        elif letter in (_PLUS, _MINUS):
            atoms[CHARGE, atom] = number if letter == _PLUS else -number
        at += 1
    return at + 1


@kernel
def _join(halves: Ints, one: int, other: int, atoms: Ints) -> None:
    """Make one bond of two halves, either of which may state its order and direction."""
    start, end = halves[one, 0], halves[other, 0]
    order = max(halves[one, 2], halves[other, 2])
    if order == 0:
        order = AROMATIC if atoms[IS_AROMATIC, start] and atoms[IS_AROMATIC, end] else 1
    direction = halves[one, 3] if halves[one, 3] else -halves[other, 3]
    halves[one, 1], halves[one, 2], halves[one, 3] = end, order, direction
    halves[other, 1], halves[other, 2], halves[other, 3] = start, order, -direction


@kernel
def _bonds_by_atom(halves: Ints, atoms: Ints) -> tuple[Ints, Ints]:
    """Group the bonds by atom, and settle what depends on them: hydrogens and handedness."""
    count = atoms.shape[1]
    first_bond = np.zeros(count + 1, np.int32)
    for half in range(len(halves)):
        first_bond[halves[half, 0] + 1] += 1
    for atom in range(count):
        first_bond[atom + 1] += first_bond[atom]
    bonds = np.zeros((3, len(halves)), np.int32)
    placed = np.zeros(count, np.int32)
    valence = np.zeros(count, np.int32)
    for half in range(len(halves)):
        atom = halves[half, 0]
        for row in range(3):
            bonds[row, first_bond[atom] + placed[atom]] = halves[half, row + 1]
        placed[atom] += 1
        valence[atom] += 1 if halves[half, 2] == AROMATIC else halves[half, 2]
    for atom in range(count):
        if atoms[HYDROGENS, atom] == _UNSTATED:
            atoms[HYDROGENS, atom] = _implicit_hydrogens(
                atoms[ELEMENT, atom], valence[atom], atoms[IS_AROMATIC, atom]
            )
        if abs(atoms[HANDEDNESS, atom]) == 2:
            # Moving it from first to last of four is an odd permutation; from second, an even one.
            atoms[HANDEDNESS, atom] //= -2 if placed[atom] == 3 else 2
    return first_bond, bonds


@kernel
def _implicit_hydrogens(element: int, valence: int, aromatic: int) -> int:
    """What brings an atom written without brackets to its next normal valence."""
    normal = 4 if element == 6 else 2 if element == 8 or element == 16 else 1
    normal = 3 if element == 5 or element == 7 or element == 15 else normal
    if aromatic or element == 0:
        return max(normal - valence - 1, 0)
    return normal - valence if valence <= normal else (valence - normal) % 2
