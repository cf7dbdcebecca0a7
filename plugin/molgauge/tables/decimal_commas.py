"""Respelling the numbers of a semicolon-separated file, where a comma is the decimal mark."""

import re
from collections.abc import Iterable, Iterator

import pyarrow as pa

from molgauge.errors import MolgaugeError
from molgauge.tables.arrays import strings

_NUMBER = r"\s*[-+\u2212]?\d+(?:,\d+)?(?:[eE][-+]?\d+)?\s*"
_NUMBERS = re.compile(rf"{_NUMBER}(?:;{_NUMBER})*")  # several: a copolymer's fractions
_WITH_POINT = re.compile(r"\s*[-+\u2212]?[\d,]*\.[\d.,]+\s*")
_GROUPED = re.compile(r"\s*[-+\u2212]?[1-9]\d{0,2}\.\d{3}\s*")


def with_decimal_points(batches: Iterable[pa.Table]) -> Iterator[pa.Table]:
    """Columns of numbers get points. One with much text, or with points already, stays as it is."""
    respelled: dict[str, bool] = {}
    for batch in batches:
        for place, name in enumerate(batch.column_names):
            cells = batch.column(place).to_pylist()
            if name not in respelled:
                text = "".join(cells)
                if "." in text and any(map(_WITH_POINT.fullmatch, cells)):
                    respelled[name] = False
                elif "," in text and any("," in c and _NUMBERS.fullmatch(c) for c in cells):
                    respelled[name] = _is_numeric(cells)
            if respelled.get(name):
                batch = batch.set_column(place, name, strings([_respell(c, name) for c in cells]))
        yield batch


def _is_numeric(cells: list[str]) -> bool:
    with_digits = [cell for cell in cells if re.search(r"\d", cell)]
    return 2 * sum(bool(_NUMBERS.fullmatch(cell)) for cell in with_digits) >= len(with_digits)


def _respell(cell: str, name: str) -> str:
    if _NUMBERS.fullmatch(cell):
        return cell.replace(",", ".")
    if _GROUPED.fullmatch(cell):
        raise MolgaugeError(
            f"the column '{name}' has decimal commas, so '{cell}' is ambiguous; "
            "write it with a comma, or without the point"
        )
    return cell
