"""Predictions on a screen, which all their columns would not fit."""

from collections.abc import Collection, Sequence

from molgauge import Line, Preview, Results, Sheet
from molgauge.cli import terminal


def show(preview: Preview[Results]) -> None:
    """A sheet for each substance, or a table for each property if that makes fewer."""
    results, names = preview.result, preview.substances
    sheets = [results.sheet(row) for row in range(len(preview))]
    names = [name or sheet.structure for name, sheet in zip(names, sheets, strict=True)]
    if len(sheets) < max(len(results.targets), 2) and not results.members:
        for name, sheet in zip(names, sheets, strict=True):
            show_sheet(name, sheet, results.kinds)
    else:
        for position in range(len(results.targets)):
            _show_property(names, sheets, results, position)


def show_sheet(name: str, sheet: Sheet, kinds: Collection[str]) -> None:
    """One substance, with a line for each property."""
    structure = f" ({sheet.structure})" if sheet.structure not in ("", name) else ""
    title = f"{name}{structure}".strip() or "an empty cell"
    if sheet.refusal:
        terminal.heading(title)
        terminal.paragraphs({"Refused": [sheet.refusal]})
        return
    records = [{"property": line.title, **_cells(line, kinds, line.unit)} for line in sheet.lines]
    terminal.show(_without_empty(records), title + _at(sheet.conditions))
    terminal.paragraphs(
        {
            "Notes": sheet.notes,
            "Measured": sheet.sources if "measured" in kinds else [],
            "Model": sheet.models if "model" in kinds else [],
        }
    )


def _show_property(
    names: Sequence[str], sheets: Sequence[Sheet], results: Results, position: int
) -> None:
    """Notes are long and often repeat, so they are numbered and stand below the table."""
    target, lines = results.targets[position], [sheet.lines[position] for sheet in sheets]
    conditions = [results.conditions_text(row, [target]) for row in range(len(sheets))]
    shared = conditions[0] if len(set(conditions)) == 1 else ""
    notes: dict[str, int] = {}
    records = []
    for row, (name, line) in enumerate(zip(names, lines, strict=True)):
        texts = [*line.reasons, line.neighbours]
        texts += ["in the training set"] * (line.in_training and "model" in results.kinds)
        texts += [f"measured: {line.source}"] * bool(line.source and "measured" in results.kinds)
        numbers = [notes.setdefault(text, len(notes) + 1) for text in texts if text]
        record = {"substance": name, "at": "" if shared else conditions[row]}
        record |= _cells(line, results.kinds) | {"notes": ", ".join(map(str, sorted(numbers)))}
        for member, values in results.members.items():
            value, share = values[row]
            record[f"{member} (share)"] = f"{value:.5g} ({share:.0%})" if value == value else ""
        records.append(record)
    models = ", ".join(dict.fromkeys(filter(None, (line.model for line in lines))))
    terminal.show(
        _without_empty(records), f"{target.label}{_at(shared)}, by {models or 'no model'}"
    )
    terminal.paragraphs({str(number): [text] for text, number in notes.items()})


def _cells(line: Line, kinds: Collection[str], unit: str = "") -> dict[str, str]:
    return {
        "value": line.value,
        "95 % interval": line.interval if "interval" in kinds else "",
        "unit": unit,
        "measured": line.measured if "measured" in kinds else "",
        "verdict": line.verdict,
    }


def _without_empty(records: Sequence[dict[str, str]]) -> list[dict[str, str]]:
    kept = {name for record in records for name, cell in record.items() if cell}
    return [{name: cell for name, cell in record.items() if name in kept} for record in records]


def _at(conditions: str) -> str:
    return f" at {conditions}" if conditions else ""
