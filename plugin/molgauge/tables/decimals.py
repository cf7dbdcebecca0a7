"""Reading a column of measurements as numbers."""

import math
import re
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from typing import Any

import numpy as np

from molgauge.errors import MolgaugeError
from molgauge.tables.cells import GAPS
from molgauge_structures import Floats

_THIN_SPACES_AND_APOSTROPHE = "\xa0\u2009\u202f\u2019"
_SIGNS = str.maketrans("\u2212\u2013\uff0d\uff0e", "---.")
_RANGE = re.compile(r"-?[\d.,]+ *(-|to|\.\.+) *-?[\d.,]+")
_SURE_COMMA = re.compile(r"^-?(0,\d+|\d+,(\d\d?|\d{4,}))$", re.MULTILINE)
_FLAGS = (bool, np.bool_)


def _spelling(decimal: str, thousands: str) -> re.Pattern[str]:
    # "351 352" is more likely two values than one, so a plain space may follow only one digit.
    whole = (
        rf"\d+|[1-9] \d{{3}}|[1-9]\d{{0,2}}(?:[{thousands}'{_THIN_SPACES_AND_APOSTROPHE}]\d{{3}})+"
    )
    return re.compile(rf"[-+]?(?:(?:{whole})(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][-+]?\d+)?")


_SPELLINGS = {".": _spelling(".", ","), ",": _spelling(",", ".")}


def numbers(
    cells: Sequence[object], name: str, decimal_commas: bool = False
) -> tuple[Floats, dict[int, str]]:
    """Read a column of measurements.

    Args:
        cells: Numbers, or text in any usual spelling.
        name: The column's name, for messages.
        decimal_commas: Whether the file gives reason to expect them; see `has_decimal_commas`.

    Returns:
        The values, with NaN where there is none, and the reason for each such row.

    Raises:
        MolgaugeError: If `1,234` or `1.234` may be a decimal or thousands, and nothing shows which.

    >>> numbers(["1,36", "1,361", ">2"], "n")
    (array([1.36 , 1.361,   nan]), {2: "'>2' is a limit, not a value"})
    """
    values = np.fromiter(map(_plain_value, _with_points(cells, decimal_commas)), float, len(cells))
    rows = np.flatnonzero(~np.isfinite(values)).tolist()
    read = cache(_readings)
    readings = {row: read(cells[row]) if isinstance(cells[row], str) else {} for row in rows}
    has_commas = any("," in str(cells[row]) for row in rows if readings[row])
    if has_commas or (decimal_commas and _may_have_thousands(cells)):
        # A point may now stand between thousands.
        readings = dict(enumerate(map(_readings, cells)))
    marks = {mark for reading in readings.values() if len(reading) == 1 for mark in reading}
    marks = marks or ({","} if decimal_commas else marks)
    reasons = {}
    for row, reading in readings.items():
        if len(set(reading.values())) > 1:
            values[row] = reading[_decimal_mark(str(cells[row]), marks, name, row)]
        else:
            values[row] = next(iter(reading.values()), np.nan)
            if not reading:
                reasons[row] = _reason(cells[row])
    return values, reasons


def _with_points(cells: Sequence[object], decimal_commas: bool) -> Sequence[object]:
    """A column that has no point, and whose commas are surely decimal, is respelled at once."""
    with suppress(TypeError):
        text = "\n".join(cells)  # type: ignore[arg-type]
        if "," in text and "." not in text and (decimal_commas or _SURE_COMMA.search(text)):
            respelled = text.replace(",", ".").split("\n")
            return respelled if len(respelled) == len(cells) else cells
    return cells


def _may_have_thousands(cells: Sequence[object]) -> bool:
    return bool(re.search(r"\d\.\d{3}\b", "\n".join(map(str, cells))))


def _plain_value(cell: Any) -> float:
    """NaN for any cell that needs a closer look."""
    try:
        is_odd = "_" in cell if type(cell) is str else isinstance(cell, _FLAGS)
        return math.nan if is_odd else float(cell)
    except TypeError, ValueError, OverflowError:
        return math.nan


def _readings(cell: object) -> dict[str, float]:
    """A cell's finite value under each decimal mark that it could have."""
    found = {}
    if isinstance(cell, str):
        text = _plain(cell)
        for mark, spelling in _SPELLINGS.items():
            if spelling.fullmatch(text):
                found[mark] = float(re.sub(rf"[^-+\deE{mark}]", "", text).replace(",", "."))
    elif not isinstance(cell, _FLAGS):
        with suppress(TypeError, ValueError, OverflowError):
            found = dict.fromkeys(_SPELLINGS, float(cell))  # type: ignore[arg-type]
    return {mark: value for mark, value in found.items() if math.isfinite(value)}


def _decimal_mark(text: str, marks: set[str], name: str, row: int) -> str:
    """The mark in `1,234` or `1.234` is decimal unless the column has, or may have, another."""
    mark = "," if "," in text else "."
    if marks == {mark} or (mark == "." and marks != {","}):
        return mark
    whole = re.sub("[.,]", "", text.strip())
    usual = "commas" if marks == {","} else "points"
    raise MolgaugeError(
        f"'{text.strip()}' in row {row + 1} of '{name}' could be {text.strip().replace(',', '.')} "
        f"or {whole}; write the column with decimal {usual} and no thousands separators"
    )


def _plain(text: str) -> str:
    return text.translate(_SIGNS).strip()


def _reason(cell: object) -> str:
    text = _plain(str(cell))
    if text in GAPS:
        return "empty"
    if text.startswith(("<", ">", "\u2264", "\u2265")):
        return f"'{text}' is a limit, not a value"
    if _RANGE.fullmatch(text):
        return f"'{text}' is a range, not a value"
    return f"'{text}' is not a number"
