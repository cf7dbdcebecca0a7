"""Telling the reader which row of their table is meant."""

from collections.abc import Sequence

from molgauge.tables.columns import folded
from molgauge.validation import Dataset

_NAME_COLUMNS = ("name", "compound", "compoundname", "substance", "id", "cas")
_LONGEST_NAME = 60


def row_titles(dataset: Dataset, rows: Sequence[int]) -> list[str]:
    """Such as `Row 12: hexane`, for rows that count from 0."""
    headings = {folded(name): position for position, name in enumerate(dataset.table.names)}
    found = [dataset.table.names[headings[name]] for name in _NAME_COLUMNS if name in headings]
    names = dataset.table.cells(found[0]) if found else [""] * dataset.count
    texts = [names[row].strip() if isinstance(names[row], str) else "" for row in rows]
    return [
        f"Row {row + 1}: {_shortened(text)}" if text else f"Row {row + 1}"
        for row, text in zip(rows, texts, strict=True)
    ]


def _shortened(text: str) -> str:
    return text if len(text) <= _LONGEST_NAME else f"{text[:_LONGEST_NAME]}\N{HORIZONTAL ELLIPSIS}"
