"""Finding a column by its name, or by what it holds."""

import logging
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache

from molgauge.errors import MolgaugeError, unknown
from molgauge.tables.cells import CAS, GAPS, Recogniser, is_structure, is_substance

MOL_BLOCK, UNDERSTOOD = "molblock", "structure_used"

_KIND = "(canonical|connectivity|standard|std|rdkit|cx|p)*"
# In order of preference: a table that has two of these describes one molecule twice.
_PLAIN_HEADINGS = (
    f"sdf{MOL_BLOCK}",
    f"{MOL_BLOCK}.*",
    f"{_KIND}(isomeric|iso){_KIND}smiles|smilesisomeric",
    "smi|smiles?(string|code)?",
    f"{_KIND}(smi|smiles?)(string|code|canonical)?",
    f"{_KIND}inchi(string|code)?",
    "structure|mol|molecule|romol|molfile|repeatunit",
)
_PLAIN = re.compile("|".join(_PLAIN_HEADINGS))
# Any other word beside the notation may be a role, as in `solvent smiles`.
_NOTATION = re.compile("smiles|inchi(?!key)")
_DERIVED = re.compile("ready|desalt|nosalt|strip|parent|neutrali[sz]ed|scaffold|murcko")
_FORMULA = re.compile("formula|formel|formule|^mf$")  # as SMILES, CO would be methanol
_CAS = re.compile(r"cas(rn|no|nr|number|nummer|registrynumber)?[.#]?")
_NAME = re.compile("(compound|chemical|substance|molecule|iupac|preferred|common|trivial)?(name)?")
_FLAGS = ("N", "NO", "F", "P", "S", "B", "I")
_SAMPLE = 50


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
    names: Sequence[str],
    sample: Callable[[str], Sequence[object]],
    wanted: str | None = None,
    recognise: Recogniser | None = None,
) -> str:
    """The column of structures, found by its heading or else by its content.

    Args:
        names: The table's columns.
        sample: Gives the first cells of a column.
        wanted: The user's choice, if there is one.
        recognise: Tells whether a text is a name or a CAS number. It is asked only if no column
            holds structures.

    Raises:
        MolgaugeError: If no column fits, or several fit equally.

    >>> table = {"id": ["7"], "compound": ["CCO"]}
    >>> structure_column(list(table), table.__getitem__)
    'compound'
    """
    if wanted is not None:
        return named_column(names, wanted)
    headings = {name: folded(name) for name in names if not _FORMULA.search(folded(name))}
    # An earlier run's nearest measured molecules are other substances than the row's.
    headings = {name: h for name, h in headings.items() if not re.search(r"neighbour\d+$", h)}
    if len(names) == len(headings) == 1:
        return names[0]

    @cache
    def rows(name: str) -> dict[int, object]:
        cells = enumerate(sample(name)[:_SAMPLE])
        return {row: cell for row, cell in cells if str(cell).strip() not in GAPS}

    def filled(name: str) -> list[object]:
        return list(rows(name).values())

    # An earlier run's result is the last resort: the cells that it came from may have changed.
    earlier = [name for name in headings if folded(UNDERSTOOD) in headings[name]]
    own = {name: heading for name, heading in headings.items() if name not in earlier}
    found = next(filter(None, _candidates(own, filled, recognise)), earlier[-1:])
    if len(found) > 1:
        raise MolgaugeError(f"the structures could be in {_either(found)}; name the column to use")
    if not found:
        listed = ", ".join(f"'{name}'" for name in names[:15])
        also = ", names or CAS numbers" if recognise else ""
        raise MolgaugeError(f"no column holds structures{also}; the columns are {listed}")
    return _fuller(found[0], own, rows)


def _fuller(
    name: str, headings: Mapping[str, str], rows: Callable[[str], Mapping[int, object]]
) -> str:
    """A column with gaps yields to another spelling of the same molecules that fills them."""
    plain = [n for p in _PLAIN_HEADINGS for n, h in headings.items() if re.fullmatch(p, h)]
    for other in plain if name in plain else ():
        is_fuller = other != name and rows(other).keys() > rows(name).keys()
        if is_fuller and share([*rows(other).values()], is_structure) >= 0.5:
            notice = "'%s' has gaps, so the structures are taken from '%s'"
            logging.getLogger("molgauge").warning(notice, name, other)
            return other
    return name


def _candidates(
    headings: Mapping[str, str],
    filled: Callable[[str], list[object]],
    recognise: Recogniser | None,
) -> Iterator[list[str]]:
    """Groups of columns, best first. Later ones cost more, and are seldom reached."""
    plain = [[n for n, h in headings.items() if re.fullmatch(p, h)] for p in _PLAIN_HEADINGS]
    for group in plain:
        yield [name for name in group if any(map(is_structure, filled(name)))]
    yield [n for n, h in headings.items() if h in ("smiles", MOL_BLOCK) and filled(n)][:1]
    noted = [name for name, heading in headings.items() if _NOTATION.search(heading)]
    shares = {name: share(filled(name), is_structure) for name in headings}
    found = [name for name in headings if shares[name] >= 0.5 or (shares[name] and name in noted)]
    # Grades, initials and country codes are valid SMILES too, so names are tried before them.
    short = [n for n in found if n not in noted and all(len(str(c)) < 3 for c in filled(n))]
    found = [name for name in found if name not in short]
    whole = [name for name in found if not _DERIVED.search(headings[name])]
    if set(whole) <= set(noted):
        yield [name for name in whole if "smiles" in headings[name]]
    yield from (whole, found)
    if recognise:
        yield from _name_candidates(headings, filled, cache(recognise))
    yield from (short, *plain, noted)


def _name_candidates(
    headings: Mapping[str, str], filled: Callable[[str], list[object]], recognise: Recogniser
) -> Iterator[list[str]]:
    """A name and a CAS number describe one substance, so the better known of the two is taken."""

    def known(name: str) -> float:
        return share(filled(name), lambda cell: is_substance(cell, recognise))

    def rank(name: str) -> tuple[int, bool]:
        return -round(known(name) * len(filled(name))), not is_cas(name)

    def is_cas(name: str) -> bool:
        is_spelled_so = share(filled(name), lambda cell: bool(CAS.fullmatch(str(cell)))) >= 0.5
        return is_spelled_so or bool(_CAS.fullmatch(headings[name]))

    headed = sorted((n for n, heading in headings.items() if names_substances(heading)), key=rank)
    yield [name for name in headed[:1] if known(name)]
    found = [name for name in headings if known(name) >= 0.5]
    yield [min(found, key=rank)] if sorted(map(is_cas, found)) == [False, True] else found
    yield [name for name in headed[:1] if not filled(name) or is_cas(name)]


def share[Cell](cells: Sequence[Cell], fits: Callable[[Cell], bool]) -> float:
    """The share of the cells that fit. The N of a column of Y and N is not ammonia."""
    found = [cell for cell in cells if fits(cell)]
    return 0 if all(str(cell).strip() in _FLAGS for cell in found) else len(found) / len(cells)


def names_structures(cell: str, wanted: str | None = None) -> bool:
    """Whether a cell reads like the heading of a structure column."""
    name = folded(cell)
    if wanted is not None and name == folded(wanted):
        return True
    return "=" not in name and bool(_PLAIN.fullmatch(name) or _NOTATION.search(name))


def names_substances(cell: str) -> bool:
    """Whether a cell reads like the heading of a column of names or CAS numbers."""
    name = folded(cell)
    return bool(name and (_CAS.fullmatch(name) or _NAME.fullmatch(name)))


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
    """A name without its case and spacing, or the `#` that some programs put before a header."""
    plain = unicodedata.normalize("NFKC", str(name)).casefold()
    return re.sub(r"^#+(?= *\w)|[\s_\-\ufeff\u200b]", "", plain)


def _either(names: Sequence[str]) -> str:
    return " or ".join(f"'{name}'" for name in names)
