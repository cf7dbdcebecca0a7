"""Whether a column's heading names a condition, and in which unit."""

import re
import unicodedata
from typing import NamedTuple

from molgauge.contract import Condition
from molgauge.contract.units import find_unit

# Words that leave it the condition of the row, unlike `boiling`, `critical` or `error`.
_HARMLESS = re.compile(
    r"(?i)exp(erimental)?|meas(ured|urement|uring)?|obs(erved)?|sample|test|bath|cell|liquid|"
    r"operating|working|abs(olute)?|value|of|in|the|deg(rees?)?|\d"
)
_LONGEST_UNIT = 3  # in words, as in `deg. C` or `m Torr`


class Heading(NamedTuple):
    is_it: bool
    may_be_it: bool
    """It starts with the condition's name."""
    unit: str | None
    other_unit: str | None
    """Text in brackets that is no known unit."""

    @classmethod
    def read(cls, condition: Condition, heading: str) -> Heading:
        words, unit = _words(re.sub(r" \(\d+\)$", "", heading)), None  # twins are numbered
        for start in range(max(len(words) - _LONGEST_UNIT, 1), len(words)):
            if unit := find_unit("".join(words[start:]), condition.unit, condition.other_units):
                words = words[:start]
                break
        bracket = None if unit else re.search(r"[(\[]\s*([^\W\d][^()\[\]]*)[)\]]", heading)
        other = (
            bracket[1]
            if bracket and not all(map(_HARMLESS.fullmatch, _words(bracket[1])))
            else None
        )
        words = _words(heading.replace(bracket[0], " ")) if bracket else words
        words = [word for word in words if not _HARMLESS.fullmatch(word)] or [""]
        is_named = bool(re.fullmatch(f"(?i:{condition.name})|{condition.headings}", words[0]))
        is_symbol = bool(unit and re.fullmatch(condition.symbols, words[0]))
        is_other = bool(re.fullmatch(r"T_?[cf]", heading))  # critical and freezing points
        is_it = (is_named or is_symbol) and len(words) == 1 and not is_other
        return cls(is_it, is_named and len(words[0]) > 1, unit, other)


def _words(text: str) -> list[str]:
    spaced = re.sub(
        r"(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFKC", text.replace("º", " "))
    )
    return re.findall(r"[^\W_]+", spaced)
