"""A polymer as drawing programs save it: brackets around its repeat unit."""

import re

from rdkit import Chem

from molgauge_structures.errors import BadStructure

NUMBER = "_molgauge_number"
"""The property that keeps an atom's number once others are removed."""

_END_GROUPS = "its end groups were left out, so the value is that of a long chain"


def repeat_units(
    mol: Chem.Mol, brackets: list[Chem.SubstanceGroup]
) -> tuple[Chem.Mol, tuple[str, ...]]:
    """The molecule with a `*` for whatever lies beyond each bracket, and the doubts of that."""
    units = [_unit(mol, bracket) for bracket in brackets]
    inside = set[int]().union(*units)
    if len(inside) < sum(map(len, units)):
        raise BadStructure("holds brackets within brackets")
    whole = Chem.RWMol(mol)
    Chem.ClearMolSubstanceGroups(whole)
    Chem.FastFindRings(whole)
    for atom in whole.GetAtoms():
        atom.SetIntProp(NUMBER, atom.GetIdx() + 1)
    cuts = sorted({bond for unit in units for bond in _crossing_bonds(whole, unit)})
    cut = Chem.RWMol(Chem.FragmentOnBonds(whole, cuts, dummyLabels=[(0, 0)] * len(cuts)))
    added = set(range(mol.GetNumAtoms(), cut.GetNumAtoms()))
    ends = [set(part) for part in Chem.GetMolFrags(cut) if inside.isdisjoint(part)]
    ends = [end for end in ends if end & added]
    if any(len(end & added) > 1 for end in ends):
        raise BadStructure("holds several bracketed chains on one core")
    for end in ends:
        elements = {cut.GetAtomWithIdx(atom).GetAtomicNum() for atom in end - added}
        if 0 in elements and max(elements) > 1:  # a * says that the chain goes on, or is an R group
            raise BadStructure("holds atoms between a bracket and a * or R; draw every atom")
    removed = sorted(set[int]().union(*ends), reverse=True)
    has_end_groups = any(cut.GetAtomWithIdx(atom).GetAtomicNum() > 1 for atom in removed)
    for atom in removed:
        cut.RemoveAtom(atom)
    return cut.GetMol(), (_END_GROUPS,) if has_end_groups else ()


def _unit(mol: Chem.Mol, bracket: Chem.SubstanceGroup) -> set[int]:
    label = bracket.GetProp("LABEL").strip() if bracket.HasProp("LABEL") else ""
    if not re.fullmatch("[A-Za-z]?", label):
        raise BadStructure(f"a bracket that repeats {label[:20]!r} times; draw every atom")
    if bracket.HasProp("CONNECT") and bracket.GetProp("CONNECT") == "HH":
        raise BadStructure("a head-to-head bracket; draw a repeat unit of two monomers")
    return {atom for atom in bracket.GetAtoms() if mol.GetAtomWithIdx(atom).GetAtomicNum()}


def _crossing_bonds(mol: Chem.Mol, unit: set[int]) -> list[int]:
    bonds = [
        bond
        for atom in unit
        for bond in mol.GetAtomWithIdx(atom).GetBonds()
        if bond.GetOtherAtomIdx(atom) not in unit
    ]
    if len(bonds) != 2 or any(bond.IsInRing() for bond in bonds):
        raise BadStructure("the brackets of a repeat unit must cross two bonds of a chain")
    return [bond.GetIdx() for bond in bonds]
