"""What a prediction depends on besides the structure: temperature, and a copolymer's fractions."""

from collections.abc import Iterator

from molgauge import STANDARD_CELSIUS
from molgauge.contract import Verdict
from molgauge.prediction import Batch, Tally
from molgauge_knime.controls.structures import structures
from molgauge_knime.kit import Call, Column, Kind, Section, Table, Value

_KINDS = (Kind.NUMBER, Kind.TEXT)

CONDITIONS: Section = {
    "temperature": Value(
        "Temperature (°C)", "For the properties that vary with it.", STANDARD_CELSIUS
    ),
    "temperature_column": Column(
        "Temperature column",
        "A temperature in °C for each row, in place of the one above.",
        kinds=_KINDS,
        optional=True,
    ),
    "fractions": Column(
        "Fractions column",
        "The weight fractions of a copolymer's repeat units, such as `0.72;0.28`.",
        kinds=_KINDS,
        optional=True,
    ),
}


def batches(call: Call, table: Table) -> Iterator[Batch]:
    column, temperatures = structures(call, table), call.settings.get("temperature_column")
    temperature = temperatures or call.settings.get("temperature")
    for sheet in table.sheets(column, temperatures, call["fractions"]):
        yield Batch.of(sheet, column, temperature, call["fractions"])


def report_tally(call: Call, tally: Tally) -> None:
    call.variables |= {verdict.name.lower(): tally.verdicts[verdict] for verdict in Verdict}
    if tally.verdicts[Verdict.REFUSED]:
        call.warnings.append(str(tally))
