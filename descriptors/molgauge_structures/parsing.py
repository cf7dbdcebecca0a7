"""From whatever a user wrote to an RDKit molecule."""

import re

from rdkit import Chem

from molgauge_structures.drawings import Drawing, understood
from molgauge_structures.errors import BadStructure
from molgauge_structures.limits import MAX_CHARACTERS, check_size
from molgauge_structures.mol_blocks import is_mol_block, read_mol_block
from molgauge_structures.smiles import chemistry_problem, plain_smiles, read_smiles
from molgauge_structures.tautomers import preferred_tautomer


def as_drawn(cell: object) -> Drawing:
    """The molecule with the user's own atoms, in the user's order."""
    mol = _read(cell)
    if not mol.GetNumAtoms():
        raise BadStructure("no structure")
    check_size(mol)
    return understood(mol)


def through_smiles(drawn: Chem.Mol) -> Chem.Mol:
    """Whatever state a molecule came in, reading its SMILES leaves it like any other."""
    if len(drawn.GetStereoGroups()):
        drawn = _without_mixed_centres(drawn)
    smiles = Chem.MolToSmiles(drawn, canonical=False)  # fractions follow the order of the parts
    mol = plain_smiles(smiles) or Chem.MolFromSmiles(smiles)
    if mol is None:
        raise BadStructure(f"not a valid molecule: {chemistry_problem(drawn) or smiles[:40]}")
    return mol


def _read(cell: object) -> Chem.Mol:
    if isinstance(cell, str | bytes) and len(cell) > MAX_CHARACTERS:
        raise BadStructure(f"longer than the limit of {MAX_CHARACTERS:,} characters")
    if isinstance(cell, str):
        return _read_text(cell)
    if isinstance(cell, Chem.Mol):
        return _without_variable_bonds(Chem.Mol(cell))
    if isinstance(cell, bytes):
        try:
            return _without_variable_bonds(Chem.Mol(cell))
        except RuntimeError as error:
            raise BadStructure("not a molecule that this version of RDKit can read") from error
    if cell is None or str(cell) in ("nan", "<NA>"):
        raise BadStructure("no structure")
    raise BadStructure("not a structure: SMILES, InChI or a MOL block is needed")


def _without_variable_bonds(mol: Chem.Mol) -> Chem.Mol:
    """Such a bond ends in a `*`. In a text, it was refused before RDKit saw it."""
    if mol.GetNumHeavyAtoms() < mol.GetNumAtoms() and any(
        bond.HasProp("_MolFileBondEndPts") for bond in mol.GetBonds()
    ):
        raise BadStructure("holds a bond whose position varies")
    return mol


def _read_text(text: str) -> Chem.Mol:
    stripped = text.strip()
    if not stripped:
        raise BadStructure("no structure")
    if is_mol_block(text):
        return read_mol_block(text)
    return _read_inchi(stripped) if stripped.startswith("InChI=") else read_smiles(stripped)


def _read_inchi(inchi: str) -> Chem.Mol:
    if "/z" in inchi:
        raise BadStructure("an InChI of a polymer; write its repeat unit as SMILES with two *")
    mol = None if re.search(r"[^!-~]", inchi) else Chem.MolFromInchi(inchi)
    if mol is None:
        raise BadStructure("not a valid InChI")
    check_size(mol)
    parts = Chem.GetMolFrags(mol, asMols=True)
    if len(parts) > 1 and not all(map(Chem.GetFormalCharge, parts)):
        raise BadStructure("an InChI of several parts: a mixture or a metal compound")
    # RDKit makes some molecule of nearly any beginning, but only a whole InChI comes back.
    fixes_hydrogens = "/f" in inchi
    written = Chem.MolToInchi(mol, "/FixedH" if fixes_hydrogens else "")
    if not inchi.startswith("InChI=1S/"):
        inchi, written = (re.sub(r"^InChI=1S?|/[ms][\d.]+", "", each) for each in (inchi, written))
    if written != inchi:
        raise BadStructure("an InChI that is cut short or altered")
    return preferred_tautomer(mol) if "(H" in inchi and not fixes_hydrogens else mol


def _without_mixed_centres(mol: Chem.Mol) -> Chem.Mol:
    """A group marked `and` or `or` fixes relative configuration only if it holds all centres."""
    mol = Chem.RWMol(mol)
    groups = [
        {atom.GetIdx() for atom in group.GetAtoms()}
        for group in mol.GetStereoGroups()
        if group.GetGroupType() != Chem.StereoGroupType.STEREO_ABSOLUTE
    ]
    mol.SetStereoGroups([])
    for part in Chem.GetMolFrags(mol):
        centres = {atom for atom in part if mol.GetAtomWithIdx(atom).GetChiralTag()}
        if any(centres & group and centres - group for group in groups):
            for atom in centres:
                mol.GetAtomWithIdx(atom).SetChiralTag(Chem.ChiralType.CHI_UNSPECIFIED)
    return mol
