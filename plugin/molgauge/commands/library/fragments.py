"""Scaffolds and substituents: structures with open bonds."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from rdkit import Chem, rdBase

from molgauge.contract import MolgaugeError
from molgauge_structures import MAX_HEAVY_ATOMS, BadStructure
from molgauge_structures.drawings import understood

_LONGEST = 200 * MAX_HEAVY_ATOMS
# Valid as SMILES, but chemists mean another group by them.
_ABBREVIATIONS = {
    "CN": "*C#N",
    "NO": "*N=O",
    "SCN": "*SC#N",
    "OCN": "*OC#N",
    "NCO": "*N=C=O",
    "NCS": "*N=C=S",
    "COF": "*C(=O)F",
    "COCl": "*C(=O)Cl",
    "COBr": "*C(=O)Br",
    "COO": "*C(=O)O",
    "SOCl": "*S(=O)Cl",
}
_HOW_TO_MARK = "mark each position as [*:1], [*:2] and so on"


@dataclass(frozen=True)
class Substituent:
    smiles: str
    """With a bare `*` where it is attached."""
    position: int
    """The one position that it is meant for, or 0 for any."""
    bond: Chem.BondType

    @classmethod
    def read(cls, cell: object) -> Substituent:
        """SMILES without a `*` is attached by its first atom."""
        if isinstance(cell, str):
            cell = _with_star(cell.strip()) if "M  END" not in cell else cell
        mol = _fragment(cell)
        stars = _stars(mol)
        if len(stars) != 1:
            raise BadStructure(f"a substituent needs one *, and this has {len(stars)}")
        position = stars[0].GetAtomMapNum()
        stars[0].SetAtomMapNum(0)
        smiles = Chem.MolToSmiles(mol, rootedAtAtom=stars[0].GetIdx())
        return cls(smiles, position, stars[0].GetBonds()[0].GetBondType())


HYDROGEN = Substituent("*[H]", 0, Chem.BondType.SINGLE)


class Scaffold:
    """A molecule or a repeat unit with numbered positions. A bare `*` is an end of the chain."""

    def __init__(self, structure: object) -> None:
        try:
            with rdBase.BlockLogs():
                self._mol = _fragment(structure)
        except BadStructure as error:
            raise MolgaugeError(f"cannot read the scaffold: {error}") from error
        stars = _stars(self._mol)
        if len(stars) == 1 and not stars[0].GetAtomMapNum():
            stars[0].SetAtomMapNum(1)
        marked = [star for star in stars if star.GetAtomMapNum()]
        ends = len(stars) - len(marked)
        if not marked or ends not in (0, 2):
            raise MolgaugeError(
                f"the scaffold has {len(marked)} numbered and {ends} bare *; {_HOW_TO_MARK}, "
                "and leave only the two ends of a repeat unit bare"
            )
        bonds = {(star.GetAtomMapNum(), star.GetBonds()[0].GetBondType()) for star in marked}
        self.positions: dict[int, Chem.BondType] = dict(sorted(bonds))
        if len(self.positions) < len(bonds):
            raise MolgaugeError("positions that share a number must have the same kind of bond")
        # A number may mark several sites, and zipping needs a label for each.
        self._sites = {label: star.GetAtomMapNum() for label, star in enumerate(marked, 1)}
        for label, star in enumerate(marked, 1):
            star.SetAtomMapNum(label)
        self._labelled: dict[tuple[str, int], Chem.Mol] = {}

    def carrying(self, substituents: Mapping[int, Substituent]) -> str:
        """The canonical SMILES of the product, with the stereochemistry of all its parts."""
        parts = self._mol
        for label, position in self._sites.items():
            key = substituents[position].smiles, label
            if key not in self._labelled:
                self._labelled[key] = Chem.MolFromSmiles(f"[*:{label}]{key[0][1:]}")
            parts = Chem.CombineMols(parts, self._labelled[key])
        # Reading it again drops the marks of centres and double bonds that became symmetric.
        product = Chem.MolFromSmiles(Chem.MolToSmiles(Chem.molzip(parts), canonical=False))
        smiles: str = Chem.MolToSmiles(product)
        if "[H]" not in smiles:
            return smiles
        hydrogens = Chem.RemoveHsParameters()
        hydrogens.removeDefiningBondStereo = True
        return str(Chem.CanonSmiles(Chem.MolToSmiles(Chem.RemoveHs(product, hydrogens))))


def _with_star(text: str) -> str:
    if meant := _ABBREVIATIONS.get(text):
        raise BadStructure(f"'{text}' could mean {meant} or *{text}; write it with its *")
    if re.fullmatch(r"\*?H", text):
        return HYDROGEN.smiles
    return text if not text or re.search(r"\*|\[R\d+\]", text) else f"*{text}"


def _fragment(structure: object) -> Chem.Mol:
    """Each `*` has its position's number as its atom map, and no other atom has one."""
    mol = _parsed(structure)
    if mol.GetNumAtoms() > 4 * MAX_HEAVY_ATOMS or mol.GetNumHeavyAtoms() > MAX_HEAVY_ATOMS:
        raise BadStructure(f"larger than the limit of {MAX_HEAVY_ATOMS:,} heavy atoms")
    if len(Chem.GetMolFrags(mol)) != 1:
        raise BadStructure("not one connected structure")
    _check_drawing(mol)
    for atom in mol.GetAtoms():
        if atom.GetAtomicNum():
            atom.SetAtomMapNum(0)
            continue
        if atom.GetDegree() != 1 or not atom.GetNeighbors()[0].GetAtomicNum():
            raise BadStructure("each * must have one bond, to a real atom")
        label = re.fullmatch(r"_?R(\d{1,6})", atom.GetPropsAsDict().get("atomLabel", ""))
        atom.SetAtomMapNum(atom.GetAtomMapNum() or (int(label[1]) if label else atom.GetIsotope()))
        atom.SetIsotope(0)
    # As plain SMILES, a MOL block's R-groups are no longer queries.
    plain = Chem.MolFromSmiles(Chem.MolToSmiles(mol))
    if plain is None:
        raise BadStructure("not a valid structure")
    return plain


def _check_drawing(mol: Chem.Mol) -> None:
    """Products are plain SMILES, so a label, a query or a bracket would be lost on the way."""
    bare = Chem.RWMol(mol)
    for atom in mol.GetAtoms():
        if not atom.GetAtomicNum():  # here an R group is an open bond
            bare.ReplaceAtom(atom.GetIdx(), Chem.Atom(0))
    if any(group.GetProp("TYPE") == "SRU" for group in Chem.GetMolSubstanceGroups(bare)):
        raise BadStructure("holds a bracketed repeat unit; draw every atom")
    for doubt in understood(bare).doubts:
        raise BadStructure(doubt)


def _parsed(structure: object) -> Chem.Mol:
    if isinstance(structure, Chem.Mol | bytes):
        return Chem.Mol(structure)
    if not isinstance(structure, str) or not structure.strip():
        raise BadStructure("no structure")
    if len(structure) > _LONGEST:
        raise BadStructure(f"longer than the limit of {_LONGEST:,} characters")
    if "M  END" in structure:
        if re.search(r"^G  [ \d]{6}", structure, re.MULTILINE):  # RDKit would skip it
            raise BadStructure("holds an abbreviation; draw every atom")
        mol = Chem.MolFromMolBlock(structure)
    else:
        smiles = re.sub(r"\[R(\d+)\]", r"[*:\1]", structure.strip())
        # RDKit would stop at a space or a stray character, and return what came before.
        is_whole = re.fullmatch(r"[!-~]+( +\|.*\|)?", smiles)
        mol = Chem.MolFromSmiles(smiles) if is_whole else None
    if mol is None:
        raise BadStructure("not valid SMILES, nor a MOL block")
    return mol


def _stars(mol: Chem.Mol) -> list[Any]:
    return [atom for atom in mol.GetAtoms() if not atom.GetAtomicNum()]
