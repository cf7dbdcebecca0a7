"""Reading a column of measurements as numbers."""

import math
import re
from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from molgauge.errors import MolgaugeError
from molgauge_structures import Floats

_THIN_SPACES_AND_APOSTROPHE = "\xa0\u2009\u202f\u2019"
_SIGNS = str.maketrans("\u2212\u2013\uff0d\uff0e", "---.")
_RANGE = re.compile(r"-?[\d.,]+ *(-|to|\.\.+) *-?[\d.,]+")
_GAPS = ("", "None", "nan", "<NA>", "NaT")


def _spelling(decimal: str, thousands: str) -> re.Pattern[str]:
    # "351 352" is more likely two values than one, so a plain space may follow only one digit.
    whole = (
        rf"\d+|[1-9] \d{{3}}|[1-9]\d{{0,2}}(?:[{thousands}'{_THIN_SPACES_AND_APOSTROPHE}]\d{{3}})+"
    )
    return re.compile(rf"[-+]?(?:(?:{whole})(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][-+]?\d+)?")


_SPELLINGS = {".": _spelling(".", ","), ",": _spelling(",", ".")}


def numbers(cells: Sequence[object], name: str) -> tuple[Floats, dict[int, str]]:
    """The values, NaN where there is none, and the reason for each such row.

    `1,234` is read as the rest of the column shows, and is an error where that shows nothing.
    """
    readings = [_readings(cell) for cell in cells]
    marks = {mark for reading in readings if len(reading) == 1 for mark in reading}
    values = np.full(len(readings), np.nan)
    reasons = {}
    for row, (cell, reading) in enumerate(zip(cells, readings, strict=True)):
        if len(set(reading.values())) > 1:
            values[row] = reading[_decimal_mark(str(cell), marks, name, row)]
        elif reading:
            values[row] = next(iter(reading.values()))
        else:
            reasons[row] = _reason(cell)
    return values, reasons


def _readings(cell: object) -> dict[str, float]:
    """A cell's finite value under each decimal mark that it could have."""
    found = {}
    if isinstance(cell, str):
        text = _plain(cell)
        for mark, spelling in _SPELLINGS.items():
            if spelling.fullmatch(text):
                found[mark] = float(re.sub(rf"[^-+\deE{mark}]", "", text).replace(",", "."))
    elif not isinstance(cell, bool | np.bool_):
        with suppress(TypeError, ValueError, OverflowError):
            found = dict.fromkeys(_SPELLINGS, float(cell))  # type: ignore[arg-type]
    return {mark: value for mark, value in found.items() if math.isfinite(value)}


def _decimal_mark(text: str, marks: set[str], name: str, row: int) -> str:
    """The mark in `1,234` or `1.234` is decimal unless the column has, or may have, another."""
    mark = "," if "," in text else "."
    if marks == {mark} or (mark == "." and marks != {","}):
        return mark
    whole = re.sub("[.,]", "", text.strip())
    raise MolgaugeError(
        f"'{text.strip()}' in row {row + 1} of '{name}' could be {text.strip().replace(',', '.')} "
        f"or {whole}; write the column with decimal points and no thousands separators"
    )


def _plain(text: str) -> str:
    return text.translate(_SIGNS).strip()


def _reason(cell: object) -> str:
    text = _plain(str(cell))
    if text in _GAPS:
        return "empty"
    if text.startswith(("<", ">", "\u2264", "\u2265")):
        return f"'{text}' is a limit, not a value"
    if _RANGE.fullmatch(text):
        return f"'{text}' is a range, not a value"
    return f"'{text}' is not a number"
