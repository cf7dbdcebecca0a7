"""A structure in the notation that a file format asks for, with its stereochemistry as given."""

import re

from rdkit import Chem

from molgauge_structures import MAX_HEAVY_ATOMS
from molgauge_structures.tautomers import preferred_tautomer


def as_mol_block(text: str) -> str | None:
    """None for a text that is no structure."""
    if "M  END" in text:
        return None if re.search(r"^\$\$\$\$", text, re.MULTILINE) else text
    mol = _molecule(text)
    try:
        return None if mol is None else str(Chem.MolToMolBlock(mol))
    except ValueError, RuntimeError:
        return None


def as_smiles(text: str) -> str:
    """SMILES, and anything unreadable, stay as they are."""
    mol = _molecule(text) if "M  END" in text or "InChI=" in text else None
    if mol is None:
        return text
    parameters = Chem.SmilesWriteParams()
    parameters.canonical = False  # a copolymer's fractions follow the order of its units
    kept = Chem.CXSmilesFields.CX_ENHANCEDSTEREO | Chem.CXSmilesFields.CX_POLYMER
    return str(Chem.MolToCXSmiles(mol, parameters, kept))


def one_line(text: str) -> str:
    return re.sub(r"[\r\n\t]+", " ", text)


def _molecule(text: str) -> Chem.Mol | None:
    if "M  END" in text:
        return Chem.MolFromMolBlock(text)
    text = text.strip()
    # RDKit would stop at a stray character, and return the part before it.
    if not re.fullmatch(r"[!-~]+( +\|[ -~]*\|)?", text) or len(text) > 20 * MAX_HEAVY_ATOMS:
        return None
    if text.startswith("InChI="):
        mol = Chem.MolFromInchi(text)
        return preferred_tautomer(mol) if mol is not None and "(H" in text else mol
    mol = Chem.MolFromSmiles(text)
    return None if mol is None or mol.GetNumHeavyAtoms() > MAX_HEAVY_ATOMS else mol
