"""Telling whether a cell holds a substance. What it means is for `molgauge_structures` to say."""

import re
from collections.abc import Callable

from rdkit import Chem, rdBase

type Recogniser = Callable[[str], bool]
"""Tells whether a text is a name or a CAS number that can be resolved."""

GAPS = ("", "None", "nan", "<NA>", "NaT")
CAS = re.compile(r"\s*\d+-\d\d-\d\s*")
DECIMAL = re.compile(r"\s*[-+\u2212]?\d+[.,]\d+\s*")

_ATOM = r"Cl|Br|[BCNOPSFIbcnops*]|\[[^\]\s]+\]"
_SMILES = rf"(?:{_ATOM})(?:{_ATOM}|[-0-9()=#$:/\\.%])*+(?: +\|.*\|)?"
_STRUCTURE = re.compile(rf"{_SMILES}|InChI=\S+")
_COUNTS_LINE = re.compile(r"^(?!  0  0.*V2000).*V[23]000\s*$", re.MULTILINE)
_LONGEST_PARSED, _LONGEST = 300, 500_000


def resembles_structure(text: str) -> bool:
    """Whether a text is spelled like SMILES or an InChI, be it valid or not."""
    parts = text.split(" + ", 20)
    return len(text) < _LONGEST and all(_STRUCTURE.fullmatch(part.strip()) for part in parts)


def is_structure(cell: object) -> bool:
    """Whether a cell holds a structure, or a blend of some. `No` and `Pc` only resemble one."""
    if not isinstance(cell, str):
        return isinstance(cell, Chem.Mol)
    if "M  END" in cell:
        return bool(_COUNTS_LINE.search(cell))
    return all(map(_is_line_notation, cell.split(" + ", 20)))


def is_substance(cell: object, recognise: Recogniser) -> bool:
    """Whether a cell holds a structure, a name, a CAS number or a blend of these."""
    if not isinstance(cell, str) or len(cell) > _LONGEST_PARSED:
        return is_structure(cell)
    if cell.strip() in GAPS or DECIMAL.fullmatch(cell):
        return False
    return all(is_structure(part) or recognise(part.strip()) for part in cell.split(" + "))


def _is_line_notation(text: str) -> bool:
    if not resembles_structure(text):
        return False
    if len(text) > _LONGEST_PARSED or "InChI=" in text:
        return True
    with rdBase.BlockLogs():
        return Chem.MolFromSmiles(text.strip()) is not None
