"""One spelling for each structure: of its hydrogens, its charges and its mirror image."""

import re

from rdkit import Chem
lazy from rdkit.Chem.MolStandardize import rdMolStandardize

from molgauge_structures.errors import BadStructure
from molgauge_structures.shifts import Shift, reread

NITRO = re.compile(r"\[N\+\]\(=O\)\[O-\]|O=\[N\+\]\(\[O-\]\)")
_SURPLUS = re.compile(r":\d+\]|\[H[:\]]|@(?:SP|TB|OH|AL)")
_YLIDE = Shift("[P,S,As,Se,Te;+1,+2]-[C,N,O,S,Se;-1]", (2,), charge=True)
_AZIDE_OR_DIAZO = Shift("[N+0]#[N+]-[C,N;-1]", (2, 2), charge=True)

_ALL_BUT_ISOTOPES = Chem.RemoveHsParameters()
_ALL_BUT_ISOTOPES.removeDefiningBondStereo = _ALL_BUT_ISOTOPES.removeDummyNeighbors = True
_ALL_BUT_ISOTOPES.removeHydrides = _ALL_BUT_ISOTOPES.removeNontetrahedralNeighbors = True


def normalised(mol: Chem.Mol, smiles: str) -> tuple[Chem.Mol, str]:
    """The molecule and its canonical SMILES without maps, hydrogen atoms or needless charges."""
    original = mol
    if _SURPLUS.search(smiles):
        mol = _without_surplus(mol)
    if "+" in smiles and "+" in NITRO.sub("", smiles):
        mol = _AZIDE_OR_DIAZO.everywhere(_YLIDE.everywhere(mol))
        if not Chem.GetFormalCharge(mol):
            mol = rdMolStandardize.Uncharger().uncharge(mol)
    return (mol, smiles) if mol is original else reread(mol)


def without_handedness(smiles: str) -> str:
    """One SMILES for both mirror images. A lone stereocentre says nothing, and is dropped."""
    centres = smiles.count("@") - smiles.count("@@")
    if centres == 0:
        return smiles
    if centres == 1:
        return str(Chem.CanonSmiles(smiles.replace("@", "")))
    return min(smiles, str(Chem.CanonSmiles(mirrored(smiles))))


def mirrored(smiles: str) -> str:
    return re.sub("@@?", lambda mark: "@" if mark[0] == "@@" else "@@", smiles)


def _without_surplus(mol: Chem.Mol) -> Chem.Mol:
    mol = Chem.Mol(mol)
    tetrahedral = (Chem.ChiralType.CHI_TETRAHEDRAL_CW, Chem.ChiralType.CHI_TETRAHEDRAL_CCW)
    for atom in mol.GetAtoms():
        atom.SetAtomMapNum(0)
        if atom.GetChiralTag() not in tetrahedral:
            atom.SetChiralTag(Chem.ChiralType.CHI_UNSPECIFIED)
        if atom.GetAtomicNum() == 1 and atom.GetDegree() > 1:
            raise BadStructure("a bridging hydrogen")
    return Chem.RemoveHs(mol, _ALL_BUT_ISOTOPES)
