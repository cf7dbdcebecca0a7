"""Finding a column by its name, or by what it holds."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence

from rdkit import Chem, rdBase

from molgauge.contract import MolgaugeError, unknown

MOL_BLOCK = "molblock"

# In order of preference: a table that has two of these notations describes one molecule twice.
_NOTATIONS = [re.compile(name) for name in (f"^{MOL_BLOCK}", "smiles|^smi(le)?$", "inchi(?!key)")]
_VAGUE_NAMES = {"structure", "mol", "molecule", "romol", "molfile", "repeatunit"}
# Any other word beside the notation may be a role, as in `solvent smiles`.
_PLAIN_NAME = re.compile(
    rf"{MOL_BLOCK}.*|(canonical|isomeric|connectivity|standard|std|rdkit|cx|p)*"
    r"(smi|smiles?|inchi)(string|code|canonical|isomeric)?"
)
_FORMULA = re.compile("formula|formel|formule|^mf$")  # as SMILES, CO would be methanol
_ATOM = r"Cl|Br|[BCNOPSFIbcnops*]|\[[^\]\s]+\]"
_SMILES = re.compile(rf"(?:{_ATOM})(?:{_ATOM}|[-0-9()=#$:/\\.%])*+(?: +\|.*\|)?")
_INCHI = re.compile(r"InChI=\S+")
_COUNTS_LINE = re.compile(r"^(?!  0  0.*V2000).*V[23]000\s*$", re.MULTILINE)
_LONGEST_PARSED = 300


def named_column(names: Sequence[str], wanted: str) -> str:
    """The column called `wanted`: exactly, or else ignoring case and spacing."""
    matches = [name for name in names if name == wanted]
    matches = matches or [name for name in names if folded(name) == folded(wanted)]
    copies = re.compile(rf"{re.escape(folded(wanted))}\(\d+\)")
    twins = [name for name in names if copies.fullmatch(folded(name))]
    if not matches and len(twins) < 2:
        raise unknown("column", wanted, map(str, names))
    if len(matches) != 1:
        raise MolgaugeError(f"'{wanted}' could mean the column {_either(matches or twins)}")
    return matches[0]


def structure_column(
    names: Sequence[str], sample: Callable[[str], Sequence[object]], wanted: str | None = None
) -> str:
    """The column of structures, by name or else by content; `sample` gives its first values."""
    if wanted is not None:
        return named_column(names, wanted)
    by_notation = [[n for n in names if notation.search(folded(n))] for notation in _NOTATIONS]
    if len(names) == 1 and not _FORMULA.search(folded(names[0])):
        return names[0]
    by_name = [*by_notation, [name for name in names if folded(name) in _VAGUE_NAMES]]
    filled = ([n for n in group if _has_structures(n, sample(n))] for group in by_name)
    found = (
        next(filter(None, filled), None)
        or [name for name in names if folded(name) in ("smiles", MOL_BLOCK)][:1]
        or [name for name in names if _holds_structures(name, sample(name))]
        or next(filter(None, by_name), [])
    )
    named = {name for group in by_notation for name in group}
    if found and found[0] in named and not _PLAIN_NAME.fullmatch(folded(found[0])):
        found = found + [n for n in names if n not in named and _holds_structures(n, sample(n))]
    if len(found) > 1:
        raise MolgaugeError(f"the structures could be in {_either(found)}; name the column to use")
    if not found:
        listed = ", ".join(f"'{name}'" for name in names[:15])
        raise MolgaugeError(f"no column holds SMILES, InChI or MOL blocks; there are {listed}")
    return found[0]


def names_structures(cell: str, wanted: str | None = None) -> bool:
    """Whether a cell reads like the heading of a structure column."""
    name = folded(cell)
    if name in _VAGUE_NAMES or (wanted is not None and name == folded(wanted)):
        return True
    return "=" not in name and any(notation.search(name) for notation in _NOTATIONS)


def resembles_structure(text: str) -> bool:
    """Whether a text is spelled like SMILES or an InChI, be it valid or not."""
    return bool(_SMILES.fullmatch(text.strip()) or _INCHI.fullmatch(text.strip()))


def is_structure(cell: object) -> bool:
    """Whether a cell holds a structure. Headings such as `No` and `Pc` only resemble one."""
    if not isinstance(cell, str):
        return isinstance(cell, Chem.Mol)
    if not resembles_structure(cell):
        return "M  END" in cell and bool(_COUNTS_LINE.search(cell))
    if len(cell) > _LONGEST_PARSED or "InChI=" in cell:
        return True
    with rdBase.BlockLogs():
        return Chem.MolFromSmiles(cell.strip()) is not None


def distinct_names(header: Sequence[str]) -> list[str]:
    """A name of its own for each column: `column_3` for a blank, `n (1)` and `n (2)` for twins."""
    names = [name.strip() or f"column_{place}" for place, name in enumerate(header, 1)]
    counts, taken = Counter(names), set(names)
    for place, name in enumerate(names):
        if counts[name] > 1:
            copies = (f"{name} ({copy})" for copy in range(1, 2 * len(names) + 1))
            names[place] = next(copy for copy in copies if copy not in taken)
            taken.add(names[place])
    return names


def folded(name: object) -> str:
    """A name without its case and spacing."""
    return re.sub(r"[\s_\-\ufeff\u200b]", "", unicodedata.normalize("NFKC", str(name))).casefold()


def _has_structures(name: str, cells: Sequence[object]) -> bool:
    """Whether any cell is a structure. The N of a column of Y and N is not ammonia."""
    found = (str(cell).strip() for cell in cells if is_structure(cell))
    is_plain = bool(_PLAIN_NAME.fullmatch(folded(name)))
    return any(is_plain or text not in ("N", "NO", "F", "P", "S", "B", "I") for text in found)


def _holds_structures(name: str, cells: Sequence[object]) -> bool:
    """Whether most cells are."""
    filled = [cell for cell in cells[:50] if str(cell).strip() not in ("", "None", "nan", "<NA>")]
    if _FORMULA.search(folded(name)) or not _has_structures(name, filled):
        return False
    return 2 * sum(map(is_structure, filled)) >= len(filled)


def _either(names: Sequence[str]) -> str:
    return " or ".join(f"'{name}'" for name in names)
