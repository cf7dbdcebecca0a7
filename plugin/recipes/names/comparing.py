"""Whether OPSIN's reading of a name and PubChem's record show the same substance."""

import re
from functools import cache

from rdkit import Chem
from rdkit.Chem.rdMolDescriptors import CalcMolFormula


@cache
def canonical(smiles: str) -> str:
    """RDKit's SMILES, with all stereochemistry; empty if it cannot be read."""
    mol = Chem.MolFromSmiles(smiles) if smiles else None
    return "" if mol is None else str(Chem.MolToSmiles(mol))


@cache
def without_stereo(smiles: str) -> str:
    return canonical(re.sub(r"[@/\\]", "", smiles))


def has_stereo(smiles: str) -> bool:
    return canonical(smiles) != without_stereo(smiles)


@cache
def is_neutral(smiles: str) -> bool:
    """Whether it is one molecule without net charge or unpaired electrons."""
    mol = Chem.MolFromSmiles(smiles) if smiles and "." not in smiles else None
    if mol is None or Chem.GetFormalCharge(mol):
        return False
    return not any(atom.GetNumRadicalElectrons() for atom in mol.GetAtoms())


def agreed(read: str, listed: str) -> str:
    """The better drawing if both show one substance, and otherwise an empty text.

    OPSIN draws the tautomer and the stereochemistry that the name states, but takes "dibutyl
    phosphate" for an ion. PubChem's records have lost the hydrogens of silanes.
    """
    read, listed = canonical(read), canonical(listed)
    if not read or not listed:
        return ""
    if without_stereo(read) == without_stereo(listed):
        return read
    if _skeleton(read) != _skeleton(listed):
        return ""
    if is_neutral(read) and is_neutral(listed):
        return read if _formula(read) == _formula(listed) else ""
    return read if is_neutral(read) or not is_neutral(listed) else without_stereo(listed)


def _formula(smiles: str) -> str:
    return str(CalcMolFormula(Chem.MolFromSmiles(smiles)))


@cache
def _skeleton(smiles: str) -> str:
    """The heavy atoms and which are bonded, without bond orders, charges or hydrogens."""
    mol, bare = Chem.MolFromSmiles(smiles), Chem.RWMol()
    for atom in mol.GetAtoms():
        bare.AddAtom(Chem.Atom(atom.GetAtomicNum()))
    for bond in mol.GetBonds():
        bare.AddBond(bond.GetBeginAtomIdx(), bond.GetEndAtomIdx(), Chem.BondType.SINGLE)
    return str(Chem.MolToSmiles(bare))
