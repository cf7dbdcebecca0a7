"""What the commands that append columns share: from INPUT to a file or to the screen."""

from collections.abc import Callable, Sequence
from typing import Any

import molgauge
from molgauge import Calculator, Preview, input_tables
from molgauge.cli import options, terminal
from molgauge.tables import write_batches


def append(
    calculator: Calculator[Any],
    inputs: Sequence[str],
    output: str | None,
    sheet: str | None,
    show: Callable[[Preview[Any]], None] | None = None,
    page: str | None = None,
    **query: Any,
) -> None:
    """On a screen, `show` takes the place of the whole table. `page` is a report's file."""
    options.check_output(output, inputs)
    run = calculator.run(input_tables(inputs, query["column"], sheet=sheet), **query)
    for note in run.query.notes:
        terminal.say(note)
    if not terminal.is_shown(output):
        write_batches(run.tables(), output, run.query.column)
    elif show:
        preview = run.preview(terminal.MOST_ROWS_SHOWN)
        show(preview)
        terminal.say_if_cut(preview.total)
    else:
        terminal.show(terminal.first_records(run.tables()))
    if page:
        molgauge.report(preview := run.preview(), page)
        if len(preview) < preview.total:
            terminal.say(f"The report holds the first {len(preview):,} rows.")
    terminal.say(run.tally)
