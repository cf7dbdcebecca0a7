"""What the commands that append columns share: from INPUT to a file or to the screen."""

from collections.abc import Callable, Sequence
from typing import Any

from molgauge import Calculator, Results, input_tables
from molgauge.cli import options, terminal
from molgauge.tables import write_batches


def append(
    calculator: Calculator[Any],
    inputs: Sequence[str],
    output: str | None,
    sheet: str | None,
    show: Callable[[list[str], Results], None] | None = None,
    **query: Any,
) -> None:
    """On a screen, `show` gets the first rows' cells as they were typed, and their result."""
    options.check_output(output, inputs)
    run = calculator.run(input_tables(inputs, query["column"], sheet=sheet), **query)
    for note in run.query.notes:
        terminal.say(note)
    if not terminal.is_shown(output):
        write_batches(run.tables(), output, run.query.column)
    elif show:
        (table, result), rest = next(batches := iter(run)), sum(len(each) for _, each in batches)
        cells = table[run.query.column][: terminal.MOST_ROWS_SHOWN].to_pylist()
        terminal.say_if_cut(len(table) + rest)
        show([str(cell).partition("\n")[0] for cell in cells], result)
    else:
        terminal.show(terminal.first_records(run.tables()))
    terminal.say(run.tally)
