"""What a prediction depends on besides the structure: temperature, and a copolymer's fractions."""

from collections.abc import Iterator

from molgauge import STANDARD_CELSIUS
from molgauge.contract import Verdict
from molgauge.prediction import Batch, Predictor, Tally, stream_predictions
from molgauge_knime.controls.structures import structures
from molgauge_knime.kit import Call, Column, Columns, Kind, Section, Table, Value

_KINDS = (Kind.NUMBER, Kind.TEXT)

TEMPERATURE: Section = {
    "temperature": Value(
        "Temperature (°C)", "For the properties that vary with it.", STANDARD_CELSIUS
    ),
    "temperature_column": Column(
        "Temperature column",
        "A temperature in °C for each row, in place of the one above.",
        kinds=_KINDS,
        optional=True,
    ),
}
FRACTIONS: Section = {
    "fractions": Column(
        "Fractions column",
        "The weight fractions of a copolymer's repeat units, such as `0.72;0.28`.",
        kinds=_KINDS,
        optional=True,
    ),
}
CONDITIONS = TEMPERATURE | FRACTIONS


def batches(call: Call, table: Table) -> Iterator[Batch]:
    column = structures(call, table)
    for sheet in table.sheets():
        yield Batch.of(sheet, column, temperature(call), call["fractions"] or None)


def temperature(call: Call) -> float | str | None:
    """A column's name or a number, unless it is the usual one."""
    celsius = call.settings.get("temperature", STANDARD_CELSIUS)
    number = None if celsius == STANDARD_CELSIUS else celsius
    return call.settings.get("temperature_column") or number


def predictions(call: Call, table: Table, predictor: Predictor) -> Iterator[Columns]:
    tally = Tally()
    work = ((None, batch) for batch in batches(call, table))
    for _, columns in stream_predictions(predictor, work, call.workers, tally, table.rows):
        yield columns
    report_tally(call, tally)


def report_tally(call: Call, tally: Tally) -> None:
    call.variables |= {verdict.name.lower(): tally.verdicts[verdict] for verdict in Verdict}
    if tally.verdicts[Verdict.REFUSED]:
        call.warnings.append(str(tally))
