"""The page of a table's predictions, which the reader can sort and filter."""

import base64
import hashlib
from importlib.resources import files
from typing import Any

from molgauge.calculator import Preview
from molgauge.prediction import Results
from molgauge.reports.drawings import inline_drawing
from molgauge.reports.page import render
from molgauge.workers import Workers

_LONGEST_CELL = 300
_MOST_COLUMNS = 30


def predictions_report(preview: Preview[Results]) -> str:
    """The first rows of a run, each with its drawing, the user's columns and its values."""
    results = preview.result
    sheets = [results.sheet(row) for row in range(len(preview))]
    structures = list(dict.fromkeys(sheet.structure for sheet in sheets))
    drawn = Workers.of(1).map(inline_drawing, structures, "Drawing")
    others = [name for name in preview.cells if name != preview.query.column]
    conditions = {sheet.conditions for sheet in sheets}
    script = (files(__package__) / "templates" / "sorting.js").read_text()
    return render(
        "predictions",
        preview=preview,
        rows=list(zip(map(_text, preview.substances), sheets, strict=True)),
        drawings=dict(zip(structures, drawn, strict=True)),
        own={name: list(map(_text, preview.cells[name])) for name in others[:_MOST_COLUMNS]},
        columns_left_out=len(others[_MOST_COLUMNS:]),
        headings=list(zip(results.titles, results.targets, strict=True)),
        conditions=conditions.pop() if len(conditions) == 1 else None,
        models=dict.fromkeys(line.model for sheet in sheets for line in sheet.lines if line.value),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _text(cell: Any) -> str:
    is_missing = not isinstance(cell, str) and str(cell) in ("None", "nan", "<NA>", "NaT")
    text = "" if is_missing else str(cell)
    return text if len(text) <= _LONGEST_CELL else f"{text[:_LONGEST_CELL]}\N{HORIZONTAL ELLIPSIS}"
