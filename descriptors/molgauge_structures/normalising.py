"""One spelling for each substance."""

import itertools
import re

from rdkit import Chem
from rdkit.Chem.MolStandardize import rdMolStandardize

from molgauge_structures.errors import BadStructure

_NITRO = re.compile(r"\[N\+\]\(=O\)\[O-\]|O=\[N\+\]\(\[O-\]\)")
_HYDROXYL = re.compile(r"^O[^=]|[^=]O(?:\)|$)|\[H|\[OH")  # or what may hide one
_SURPLUS = re.compile(r":\d+\]|\[H[:\]]|@(?:SP|TB|OH|AL)")
_ALL_BUT_ISOTOPES = Chem.RemoveHsParameters()
_ALL_BUT_ISOTOPES.removeDefiningBondStereo = _ALL_BUT_ISOTOPES.removeDummyNeighbors = True
_ALL_BUT_ISOTOPES.removeHydrides = _ALL_BUT_ISOTOPES.removeNontetrahedralNeighbors = True


class _Shift:
    """Moves electrons along a chain: its bonds get new orders, its ends charge or hydrogen."""

    def __init__(self, smarts: str, orders: tuple[int, ...], charge: int = 0, proton: int = 0):
        self.pattern = Chem.MolFromSmarts(smarts)
        self.orders, self.charge, self.proton = orders, charge, proton

    def everywhere(self, mol: Chem.Mol) -> Chem.Mol:
        if not mol.HasSubstructMatch(self.pattern):
            return mol
        # The first match must not depend on how the user ordered the atoms.
        mol = Chem.MolFromSmiles(Chem.MolToSmiles(mol))
        while chain := mol.GetSubstructMatch(self.pattern):
            for index, sign in ((chain[0], -1), (chain[-1], 1)):
                atom = mol.GetAtomWithIdx(index)
                atom.SetNumExplicitHs(atom.GetTotalNumHs() + sign * self.proton)
                atom.SetNoImplicit(True)
                atom.SetFormalCharge(atom.GetFormalCharge() + sign * self.charge)
            for pair, order in zip(itertools.pairwise(chain), self.orders, strict=True):
                bond = mol.GetBondBetweenAtoms(*pair)
                bond.SetBondType(Chem.BondType.values[order])
                bond.SetStereo(Chem.BondStereo.STEREONONE)
            Chem.SanitizeMol(mol)
        return mol


_YLIDE = _Shift("[P,S,As,Se,Te;+1,+2]-[C,N,O,S,Se;-1]", (2,), charge=1)
_AZIDE_OR_DIAZO = _Shift("[N+0]#[N+]-[C,N;-1]", (2, 2), charge=1)
_IMINOL = _Shift("[O,S;H1]-[C,P,S]=[NX2]", (2, 1), proton=1)
# A liquid 1,3-dicarbonyl is one equilibrium of its keto and enol forms, whichever is drawn.
_ENOL_OF_DICARBONYL = _Shift(
    "[OH]-[CX3;!$(C-[OH0,N,S])]=[CX3;!$(C-[O,N]);$(C-[CX3;!$(C-[OH])]=O)]", (2, 1), proton=1
)


def normalised(mol: Chem.Mol, smiles: str) -> str:
    """The canonical SMILES without maps, hydrogen atoms, needless charges or an enolised dione."""
    original = mol
    if _SURPLUS.search(smiles):
        mol = _without_surplus(mol)
    if "+" in smiles and "+" in _NITRO.sub("", smiles) and not Chem.GetFormalCharge(mol):
        mol = rdMolStandardize.Uncharger().uncharge(
            _AZIDE_OR_DIAZO.everywhere(_YLIDE.everywhere(mol))
        )
    if may_be_enol(smiles):
        mol = _ENOL_OF_DICARBONYL.everywhere(mol)
    return smiles if mol is original else str(Chem.CanonSmiles(Chem.MolToSmiles(mol)))


def may_be_enol(smiles: str) -> bool:
    """A quick look at the text: an enolised dicarbonyl has a carbonyl, a C=C and a hydroxyl."""
    doubles = smiles.count("=")
    return (
        doubles > 1
        and doubles > smiles.count("=O") + smiles.count("O=")
        and bool(_HYDROXYL.search(smiles))
    )


def without_handedness(smiles: str) -> str:
    """One SMILES for both mirror images. A lone stereocentre says nothing, and is dropped."""
    centres = smiles.count("@") - smiles.count("@@")
    if centres == 0:
        return smiles
    if centres == 1:
        return str(Chem.CanonSmiles(smiles.replace("@", "")))
    mirrored = re.sub("@@?", lambda mark: "@" if mark[0] == "@@" else "@@", smiles)
    return min(smiles, str(Chem.CanonSmiles(mirrored)))


def preferred_tautomer(mol: Chem.Mol) -> Chem.Mol:
    """Of the tautomers that share a molecule's InChI, the one that a chemist would draw."""
    enumerator = rdMolStandardize.TautomerEnumerator()
    enumerator.SetRemoveBondStereo(False)
    enumerator.SetRemoveSp3Stereo(False)
    enumerator.SetMaxTautomers(200)
    amide = _IMINOL.everywhere(mol)  # first, as each amide would multiply the search
    inchi = Chem.MolToInchi(mol)
    candidates = [amide, *enumerator.Enumerate(amide)]
    candidates.sort(
        key=lambda each: (each.HasSubstructMatch(_IMINOL.pattern), -enumerator.ScoreTautomer(each))
    )
    return next((each for each in candidates if Chem.MolToInchi(each) == inchi), amide)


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
