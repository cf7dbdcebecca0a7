"""A structure in the notation that a file format asks for, with its stereochemistry as given."""

import re

from rdkit import Chem

from molgauge_structures import MAX_HEAVY_ATOMS, BadStructure, read_structure
from molgauge_structures.tautomers import preferred_tautomer

# RDKit writes a * as R, which means an R group.
_R_ATOM = re.compile(r"^((?: *-?\d+\.\d+){3} |M  V30 \d+ )R(?= )", re.MULTILINE)


def as_mol_block(text: str) -> str | None:
    """None for a text that is no structure."""
    if "M  END" in text:
        return None if re.search(r"^\$\$\$\$", text, re.MULTILINE) else text
    mol = _molecule(text)
    try:
        block = None if mol is None else _R_ATOM.sub(r"\1*", Chem.MolToMolBlock(mol))
    except ValueError, RuntimeError:
        return None
    is_plain = "|" not in text and "InChI=" not in text
    return block if is_plain or _meaning(block) == _meaning(text) else None


def as_smiles(text: str) -> str:
    """SMILES, and anything unreadable, stay as they are."""
    if "M  END" not in text and "InChI=" not in text:
        return text
    meaning = _meaning(text)
    if (mol := _molecule(text)) is not None:
        parameters = Chem.SmilesWriteParams()
        parameters.canonical = False  # a copolymer's fractions follow the order of its units
        kept = Chem.CXSmilesFields.CX_ENHANCEDSTEREO | Chem.CXSmilesFields.CX_POLYMER
        if _meaning(smiles := str(Chem.MolToCXSmiles(mol, parameters, kept))) == meaning:
            return smiles
    if not isinstance(meaning, str) and _meaning(smiles := ".".join(meaning[0])) == meaning:
        return smiles
    return text


def one_line(text: str) -> str:
    return re.sub(r"[\r\n\t]+", " ", text)


def _meaning(text: str | None) -> tuple[tuple[str, ...], ...] | str:
    """The substances and doubts, or the refusal. RDKit turns a carbon labelled OMe into methyl."""
    try:
        structure = read_structure(text)
    except BadStructure as error:
        return str(error)
    return structure.labelled, structure.doubts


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
