"""Finding the groups of a batch of molecules."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from rdkit import Chem

from molgauge import Flag, Molecules, Verdict
from molgauge_estimators.groups.patterns import Matcher
from molgauge_structures import Bools, Floats, Graphs, Hashes, Ints
from molgauge_structures.graphs import AROMATIC

type Groups = dict[str, Ints]
"""For each group that occurs, a row of atoms for each occurrence. -1 pads a shorter row."""

_BOND_SYMBOLS = {1: "-", 2: "=", 3: "≡", AROMATIC: ":"}


class Ring(NamedTuple):
    size: int
    aromatic: bool


def find(matcher: Matcher, patterns: Mapping[str, Sequence[str]]) -> Groups:
    """Every occurrence, overlapping or not. The patterns of one group have equally many atoms."""
    found = {
        name: np.concatenate([matcher.matches(smarts) for smarts in alternatives])
        for name, alternatives in patterns.items()
        if alternatives
    }
    return {name: atoms for name, atoms in found.items() if len(atoms)}


def partition(graphs: Graphs, candidates: Groups) -> tuple[Groups, Bools]:
    """The occurrences that hold each atom once, and which atoms are left over.

    An occurrence that is some atom's only chance is taken first. A molecule with
    no such atom takes an occurrence of the group that is listed first, and looks again.
    """
    candidates, none = _least_contested_first(graphs, candidates), np.zeros(0, int)
    atom = np.concatenate([none, *(each.ravel() for each in candidates.values())])
    sizes = np.concatenate([none, *(np.full(*each.shape) for each in candidates.values())])
    occurrence = np.repeat(np.arange(len(sizes)), sizes)
    molecule, covered = graphs.molecule, np.zeros(len(graphs.element), bool)
    taken = np.zeros(len(sizes), bool)

    def first_in(places: Ints, occurrences: Ints) -> Ints:
        first = np.full(len(covered), len(sizes))
        np.minimum.at(first, places, occurrences)
        return first[places]

    def any_of(entries: Bools) -> Bools:
        return np.bincount(occurrence[entries], minlength=len(sizes))[occurrence] > 0

    while len(atom):
        forced = any_of(np.bincount(atom)[atom] == 1)
        # -1 stands first in a molecule with a forced move, so that it makes no free one.
        first = first_in(molecule[atom], np.where(forced, -1, occurrence))
        proposed = forced | (occurrence == first)
        beaten = first_in(atom, np.where(proposed, occurrence, len(sizes))) != occurrence
        chosen = ~any_of(beaten)
        taken[occurrence[chosen]], covered[atom[chosen]] = True, True
        live = ~any_of(covered[atom])
        occurrence, atom = occurrence[live], atom[live]
    masks = np.split(taken, np.cumsum([len(each) for each in candidates.values()], dtype=int))
    pairs = zip(candidates.items(), masks, strict=False)
    return {name: atoms[mask] for (name, atoms), mask in pairs if mask.any()}, ~covered


def _least_contested_first(graphs: Graphs, candidates: Groups) -> Groups:
    """In benzyl ethyl ether, CH2O takes the CH2 that ACCH2 cannot. Atom order breaks no tie."""
    claims = np.zeros(len(graphs.element), int)
    for atoms in candidates.values():
        np.add.at(claims, atoms.ravel(), 1)
    return {
        name: atoms[np.lexsort([graphs.identity[atoms].sum(axis=1), claims[atoms].sum(axis=1)])]
        if atoms.shape[1] > 1
        else atoms
        for name, atoms in candidates.items()
    }


def by_name(atoms: Ints, keys: Ints | Hashes, name: Callable[[int], str]) -> Groups:
    """Single atoms as groups. `name` is asked about one atom for each distinct key."""
    _, examples, kind = np.unique(keys, return_index=True, return_inverse=True)
    names, of_kind = np.unique([name(atoms[each]) for each in examples], return_inverse=True)
    return {str(each): atoms[of_kind[kind] == index, None] for index, each in enumerate(names)}


def rings(molecules: Molecules) -> dict[Ring, Ints]:
    """The smallest set of smallest rings, by kind. A ring is aromatic if all its atoms are."""
    graphs = molecules.graphs
    found = defaultdict(list)
    for row in np.unique(graphs.molecule[graphs.ring_size > 0]):
        mol = Chem.MolFromSmiles(molecules.smiles[row], sanitize=False)
        stars = []
        if molecules.is_polymer[row]:
            stars = [atom.GetIdx() for atom in mol.GetAtoms() if not atom.GetAtomicNum()]
        for ring in map(list, Chem.GetSSSR(mol)):
            atoms = graphs.first_atom[row] + ring - np.searchsorted(stars, ring)
            found[Ring(len(ring), bool(graphs.aromatic[atoms].all()))].append(atoms)
    return {kind: np.array(found[kind]) for kind in sorted(found)}


def stacked(parts: Sequence[Ints]) -> Ints:
    """Occurrences of different sizes, as those of one group."""
    width = max(part.shape[1] for part in parts)
    return np.concatenate(
        [np.pad(part, [(0, 0), (0, width - part.shape[1])], constant_values=-1) for part in parts]
    )


def counts(graphs: Graphs, groups: Groups, names: Sequence[str]) -> Floats:
    """Shape (molecules, names)."""
    table, molecule = np.zeros((len(names), len(graphs.sizes))), graphs.molecule
    for row, name in zip(table, names, strict=True):
        if name in groups:
            row[:] = np.bincount(molecule[groups[name][:, 0]], minlength=len(row))
    return table.T


def shared_out(graphs: Graphs, groups: Groups, values: Mapping[str, float]) -> Floats:
    """For each atom, its even share of the values of its groups; NaN if one of them has none."""
    total = np.zeros(len(graphs.element))
    for name, atoms in groups.items():
        sizes = np.count_nonzero(atoms >= 0, axis=1)
        np.add.at(total, atoms[atoms >= 0], np.repeat(values.get(name, np.nan) / sizes, sizes))
    return total


def refusals(
    graphs: Graphs, groups: Groups, known: Iterable[str], reason: str, target: str | None = None
) -> Iterator[Flag]:
    """For the molecules with a group that is not known. Its name goes into the reason."""
    for name in sorted(set(groups).difference(known)):
        rows = np.unique(np.searchsorted(graphs.first_atom, groups[name][:, 0], "right") - 1)
        yield Flag(rows, Verdict.REFUSED, reason.format(name), target)


def symbol(graphs: Graphs, atom: int) -> str:
    return str(Chem.GetPeriodicTable().GetElementSymbol(int(graphs.element[atom])))


def atom_name(graphs: Graphs, atom: int, neighbours: bool = False) -> str:
    """Such as `ring SiH(-)(-)(-)`, or with neighbours `ring SiH(-C)(-C)(-O)`."""
    bonds = sorted(
        f"({_BOND_SYMBOLS.get(graphs.order[bond], '~')}"
        f"{symbol(graphs, graphs.neighbour[bond]) * neighbours})"
        for bond in range(graphs.first_bond[atom], graphs.first_bond[atom + 1])
    )
    hydrogens, charge = int(graphs.hydrogens[atom]), int(graphs.charge[atom])
    return "".join(
        [
            "ring " * bool(graphs.ring_size[atom]),
            symbol(graphs, atom),
            {0: "", 1: "H"}.get(hydrogens, f"H{hydrogens}"),
            "+" * charge + "-" * -charge,
            *bonds,
        ]
    )
