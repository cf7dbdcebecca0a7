"""Telling the reader which data a report is about, and which row of them is meant."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from molgauge.contract import CONDITIONS, Condition
from molgauge.errors import counted
from molgauge.reports.page import shown
from molgauge.tables import folded
from molgauge.validation import Dataset

_NAME_COLUMNS = ("name", "compound", "compoundname", "substance", "id", "cas")
_LONGEST_NAME = 60


def data_facts(dataset: Dataset, settings: Mapping[str, Any]) -> dict[str, str]:
    """What it takes to make a report again, by heading."""
    data, target = dataset.measurements, dataset.measured_property
    given = f", given in {dataset.unit}" * (dataset.conversion != (1, 0))
    span = f"from {shown(dataset.values.min())} to {shown(dataset.values.max())} {target.unit}"
    conditions = [
        span_text(CONDITIONS[name], data.conditions[name])
        + " (assumed, as none is stated)" * (name not in data.conditions.stated)
        for name in target.depends_on
    ]
    settings = {**settings, "outliers kept in training": dataset.keep_outliers or None}
    return {
        "Data": dataset.origin + given,
        "Measurements": f"{len(data):,} of {counted(dataset.count)}, for "
        f"{counted(int(data.molecule.max()) + 1, 'molecule')}, {span}",
        "Conditions": "; ".join(conditions) or target.conditions or "none stated",
        "Settings": settings_text(settings),
    }


def span_text(condition: Condition, values: Any) -> str:
    """Such as `temperature from 10 °C to 50 °C`."""
    low, high = condition.text(np.min(values)), condition.text(np.max(values))
    return f"{condition.name} {low if low == high else f'from {low} to {high}'}"


def settings_text(settings: Mapping[str, Any]) -> str:
    return "; ".join(
        f"{name} = {f'{value:g}' if isinstance(value, float) else shown(value)}"
        for name, value in settings.items()
        if value is not None and value != ""
    )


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
