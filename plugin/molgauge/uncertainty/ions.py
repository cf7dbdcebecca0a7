"""Kinds of ion. No model knows whether a salt melts, so it answers only for the kinds it saw."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import lru_cache

import numpy as np
from rdkit import Chem

from molgauge.contract import Flag, Verdict
from molgauge_structures import Kind, Molecules


def ion_kinds(molecules: Molecules) -> set[str]:
    """The kinds of ion in the salts among some substances. Model files hold these texts.

    >>> sorted(ion_kinds(Molecules.parse(["CCO", "CC[NH3+].CC(=O)[O-]"])))
    ['NH3+(C)', 'O-(C=O)']
    """
    return {kind for ion in _rows_by_ion(molecules) for kind in _kinds(ion)}


def unknown_ions(molecules: Molecules, known: Collection[str]) -> Iterator[Flag]:
    """Refuses each salt that has an ion of another kind, and names that ion."""
    for ion, rows in _rows_by_ion(molecules).items():
        if not _kinds(ion).issubset(known):
            reason = f"the model never saw an ion of the kind of {ion}: train one on such salts"
            yield Flag(np.array(rows), Verdict.REFUSED, reason)


def _rows_by_ion(molecules: Molecules) -> dict[str, list[int]]:
    found = defaultdict(list)
    for row in np.flatnonzero(molecules.kinds == Kind.SALT).tolist():
        for ion in dict.fromkeys(molecules.smiles[row].split(".")):
            found[ion].append(row)
    return found


@lru_cache(maxsize=4096)
def _kinds(ion: str) -> frozenset[str]:
    """Each charged atom with the sorts of its neighbours. A nitro group's charges cancel."""
    return frozenset(
        f"{_centre(atom)}({','.join(sorted(set(map(_sort, atom.GetNeighbors()))))})"
        for atom in Chem.MolFromSmiles(ion).GetAtoms()
        if (charge := atom.GetFormalCharge())
        and charge + sum(each.GetFormalCharge() for each in atom.GetNeighbors())
    )


def _centre(atom: Chem.Atom) -> str:
    hydrogens = atom.GetTotalNumHs(includeNeighbors=True)
    sign = "+" if atom.GetFormalCharge() > 0 else "-"
    return f"{_symbol(atom)}{f'H{hydrogens}' * bool(hydrogens)}{sign * abs(atom.GetFormalCharge())}"


def _sort(atom: Chem.Atom) -> str:
    """An oxo group tells a carboxylate from an alkoxide, and a sulfonimide from an amide."""
    has_oxo = any(
        bond.GetBondType() == Chem.BondType.DOUBLE and bond.GetOtherAtom(atom).GetSymbol() == "O"
        for bond in atom.GetBonds()
    )
    return _symbol(atom) + "=O" * has_oxo


def _symbol(atom: Chem.Atom) -> str:
    symbol: str = atom.GetSymbol()
    return symbol.lower() if atom.GetIsAromatic() else symbol
