"""Reading a MOL block, V2000 or V3000, if every line of it is known to be harmless.

RDKit passes over what it does not know, so the text is checked first. What RDKit does keep,
such as labels, queries and brackets, is judged in `drawings`.
"""

import re

from rdkit import Chem

from molgauge_structures.errors import BadStructure
from molgauge_structures.limits import check_size
from molgauge_structures.smiles import chemistry_problem

_SYMBOLS = {*map(Chem.GetPeriodicTable().GetElementSymbol, range(1, 119)), *"DT*RA"}
_ATOM_LINE = re.compile(r"(?: *-?\d*\.\d+){3} +\S")
_COUNTS_LINE = re.compile(r"[ \d]{2}\d[ \d]{2}\d")

_V2000_LINES = {
    *("CHG", "RAD", "ISO", "ALS", "ZZC", "REG"),  # the last two are numbers of no meaning
    *("STY", "SST", "SLB", "SCN", "SDS", "SAL", "SBL", "SPA", "SMT", "CRS", "SDI"),  # Sgroups
    *("SBV", "SDT", "SDD", "SCD", "SED", "SPL", "SNC", "SBT", "SCL", "SAP", "PXA"),
}
_V3000_BLOCKS = {"CTAB", "ATOM", "BOND", "SGROUP", "COLLECTION"}
_V3000_KEYWORDS = {
    "ATOM": {"CHG", "RAD", "CFG", "MASS", "VAL", "STBOX", "INVRET", "EXACHG", "SEQID"},
    "BOND": {"CFG", "RXCTR", "STBOX"},
}
_COLLECTIONS = re.compile(r"MDLV30/(?:STEABS|STERAC\d+|STEREL\d+|HILITE)")
_NAMES = {
    "L AH Q QH X XH M MH MRV": "a query atom",
    "HCOUNT": "a query for hydrogens",
    "RBC RBCNT": "a query for ring bonds",
    "SUB SUBST": "a query for substituents",
    "UNS UNSAT": "a query for unsaturation",
    "TOPO": "a query for a ring or chain bond",
    "$3D OBJ3D": "a 3D query",
    "LIN LINKNODE": "a query: a link node, which repeats an atom any number of times",
    "R# RGP LOG AAL RGROUP RGROUPS": "an R group",
    "APO ATTCHPT ATTCHORD": "an attachment point",
    "ENDPTS ATTACH": "a bond whose position varies",
    "ZBO ZCH HYD": "a bond of order zero",
    "TEMPLATE CLASS": "a residue whose atoms are not drawn",
}
_REFUSED = {key: name for keys, name in _NAMES.items() for key in keys.split()}


def is_mol_block(text: str) -> bool:
    return "M  END" in text or bool(re.search(r"V[23]000\s*\n", text))


def read_mol_block(block: str) -> Chem.Mol:
    """The molecule with all its atoms in the order written, hydrogens included."""
    lines = [line.rstrip("\r") for line in block.split("\n")]
    start, end = _table(lines)
    abbreviations: list[list[str]] = []
    if "V3000" in lines[start]:
        groups, counts = _check_v3000(lines[start + 1 : end]), "  0  0{}999 V3000"
    else:
        groups, abbreviations = _check_v2000(lines[:end], start)
        counts = lines[start][:6] + "{}999 V2000"
    # Programs lose header lines, and old ones state no version. Of the header, only "3D" counts.
    header = ["", ["", "", *lines][start].encode("ascii", "replace").decode(), ""]
    block = "\n".join([*header, counts.format("  0" * 8), *lines[start + 1 : end + 1], ""])
    if end - start > 300 and (raw := Chem.MolFromMolBlock(block, sanitize=False)):
        check_size(raw)
    mol = Chem.MolFromMolBlock(block, removeHs=False)
    if mol is None:
        raw = Chem.MolFromMolBlock(block, sanitize=False)
        problem = chemistry_problem(raw) if raw else ""
        raise BadStructure(f"not a valid MOL block: {problem or 'a line of it is malformed'}")
    if len(Chem.GetMolSubstanceGroups(mol)) != groups:
        raise BadStructure("not a valid MOL block: a bracket or Sgroup is malformed")
    for line, *label in abbreviations:
        _add_abbreviation(mol, line, "".join(label))
    return mol


def _add_abbreviation(mol: Chem.Mol, line: str, label: str) -> None:
    """RDKit skips a `G` line. It names a bond, and abbreviates all on its first atom's side."""
    ends = [int(number) - 1 for number in re.findall(r"\d{1,3}", line)[:2]]
    if len(ends) < 2 or ends[0] < 0 or max(ends) >= mol.GetNumAtoms():
        raise BadStructure("not a valid MOL block: an abbreviation is malformed")
    cut = Chem.RWMol(mol)
    if ends[1] >= 0:
        cut.RemoveBond(*ends)
    group = Chem.CreateMolSubstanceGroup(mol, "SUP")
    group.SetAtoms(next(part for part in Chem.GetMolFrags(cut) if ends[0] in part))
    group.SetProp("LABEL", label)


def _table(lines: list[str]) -> tuple[int, int]:
    """Where the counts line and `M  END` stand."""
    if lines[0].startswith(("$RXN", "$MDL")):
        raise BadStructure("a reaction, or a query with R groups")
    ends = [at for at, line in enumerate(lines) if line.startswith("M  END")]
    if not ends:
        raise BadStructure("a MOL block that is cut short: it has no line 'M  END'")
    if len(ends) > 1:
        raise BadStructure("several MOL blocks in one cell")
    for at, line in enumerate(lines[: min(ends[0], 8)]):
        if lines[at + 1].startswith("M  V30") and "V3000" in line:
            return at, ends[0]
        if _COUNTS_LINE.match(line) and (_ATOM_LINE.match(lines[at + 1]) or at + 1 == ends[0]):
            return at, ends[0]
    raise BadStructure("not a valid MOL block: line 4 should count its atoms and bonds")


def _refusal(key: str) -> BadStructure:
    if key in _REFUSED:
        return BadStructure(f"holds {_REFUSED[key]} ({key})")
    return BadStructure(f"holds {key[:30]!r}, whose meaning in a MOL block is not known")


def _check_symbol(symbol: str) -> None:
    if symbol.startswith(("[", "NOT")):
        return  # a list, which RDKit keeps as a query
    if symbol not in _SYMBOLS and symbol.capitalize() not in _SYMBOLS:
        raise _refusal("R#" if re.fullmatch(r"R\d+", symbol) else symbol)


def _check_v2000(lines: list[str], start: int) -> tuple[int, list[list[str]]]:
    """Returns the number of Sgroups, and each `G` line with its text."""
    try:
        first_bond = start + 1 + int(lines[start][:3])
        at = first_bond + int(lines[start][3:6])
    except ValueError:
        raise _faulty(start, "the counts of atoms and bonds") from None
    if at > len(lines):
        raise BadStructure("a MOL block with fewer atoms or bonds than it counts")
    for row, line in enumerate(lines[start + 1 : first_bond], start + 1):
        if not _ATOM_LINE.match(line) or not line.isascii() or line[30:31] != " ":
            raise _faulty(row, "an atom")
        symbol = line[31:34].strip() if line[34:35] in " -" else line[31:].split()[0]
        if symbol != "L" or not any(each.startswith(f"M  ALS {row - start:3}") for each in lines):
            _check_symbol(symbol)
        if line[36:39] == "  4":
            raise BadStructure(f"a radical on {line[31:34].strip()}")
        if line[42:45].strip(" 0") or line[51:54].strip(" 0"):
            raise _refusal("HCOUNT")
    for row, line in enumerate(lines[first_bond:at], first_bond):
        if not re.fullmatch(r"[ \d-]{9,}", line.rstrip()):
            raise _faulty(row, "a bond")
    groups, abbreviations = 0, []
    while at < len(lines):
        line = lines[at]
        if line.startswith("M  ") and line[3:6] not in _V2000_LINES:
            raise _refusal(line[3:6])
        if re.match(r"[ \d]{3} [TF] ", line):
            raise BadStructure("holds a query: a list of atoms")
        if not line.startswith(("M  ", "A  ", "G  ", "V  ")):
            raise _faulty(at, "a property such as 'M  CHG'")
        groups += len(re.findall("[A-Z]{3}", line[6:])) if line.startswith("M  STY") else 0
        if line.startswith("G"):
            abbreviations.append(lines[at : at + 2])
        at += 2 if line[0] in "AG" else 1  # an alias or an abbreviation has its text below it
    if len(abbreviations) > first_bond - start:
        raise BadStructure("not a valid MOL block: it has more abbreviations than atoms")
    return groups, abbreviations


def _faulty(row: int, expected: str) -> BadStructure:
    return BadStructure(f"not a valid MOL block: line {row + 1} should be {expected}")


def _check_v3000(lines: list[str]) -> int:
    """Returns the number of Sgroups."""
    block, groups = "", 0
    for line in "\n".join(lines).replace("-\nM  V30 ", "").split("\n"):
        if not line.startswith("M  V30 "):
            raise _refusal(line[3:6] if line.startswith("M  ") else line)
        first, second, *rest = [*line[7:].split(), "", ""]
        if first == "BEGIN" and second not in _V3000_BLOCKS:
            raise _refusal(second)
        if first in ("BEGIN", "END"):
            block = second if first == "BEGIN" else ""
        elif block in _V3000_KEYWORDS:
            if block == "ATOM":
                _check_symbol(second.strip('"'))
            for key, _, value in (word.upper().partition("=") for word in rest):
                if value not in ("", "0") and key not in _V3000_KEYWORDS[block]:
                    raise _refusal(key)
        elif block == "SGROUP":
            groups += first != "DEFAULT"
        elif not (_COLLECTIONS.fullmatch(first) if block == "COLLECTION" else first == "COUNTS"):
            raise _refusal(first)
    return groups
