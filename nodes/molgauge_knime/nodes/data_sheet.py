"""The Data Sheet node."""

from collections.abc import Sequence
from typing import Any

from molgauge import CONDITIONS, Model, Predictor
from molgauge_knime.controls.conditions import BLENDS, conditions, fixed_conditions, fractions
from molgauge_knime.controls.models import (
    OWN_MODEL,
    chosen_shipped,
    property_entries,
    shipped_choice,
    shipped_properties,
)
from molgauge_knime.controls.options import listed
from molgauge_knime.controls.results import UNITS
from molgauge_knime.controls.structures import MOLECULES, STRUCTURES, pick_structures, structures
from molgauge_knime.kit import (
    Call,
    Category,
    Connected,
    Dialog,
    ModelSpec,
    Node,
    Port,
    Table,
    Ticks,
    only_when,
    view_of,
)
lazy from molgauge import DataSheet, data_sheet


class DataSheets(Node):
    """Gives each substance's page: its structure, values, intervals, curves and measured points.

    The curves run against temperature and wavelength. For values alone, and for large tables,
    the Property Predictor is much quicker.
    """

    id, name = "data-sheet", "Data Sheet"
    role, category, icon = "Visualizer", Category.PREDICT, "sheet"
    inputs = (MOLECULES, OWN_MODEL)
    outputs = (
        Port("Values", "A row for each property of each substance. `row_id` names the input row."),
        Port("Curves", "A row for each point of each curve, and for each measurement beside it."),
    )
    view = Port("Data sheets", "The pages of the first ten substances.")

    def dialog(self) -> Dialog:
        entries = property_entries(shipped_properties(self.registry))
        shipped = {
            "properties": Ticks(
                "Properties (all, if none is included)",
                "What the sheet gives.",
                [],
                choices=entries,
            ),
            "estimator": shipped_choice(self.registry),
        }
        return {
            "Input": STRUCTURES,
            "Sheet": only_when(shipped, Connected(OWN_MODEL.name, wanted=False)) | UNITS,
            "Conditions": fixed_conditions(CONDITIONS) | BLENDS,
        }

    def configure(self, call: Call, table: Table, model: ModelSpec | None = None) -> list[Any]:
        pick_structures(call, table)
        Predictor(**self._choice(call, model.stand_in() if model else None))
        return _tables(table, [])

    def execute(self, call: Call, table: Table, model: Model | None = None) -> list[Any]:
        read, sheets = table.whole(), []
        arguments: dict[str, Any] = self._choice(call, model) | fractions(call) | conditions(call)
        shares = read.cells(call["fractions"]) if call["fractions"] else []
        for row, substance in enumerate(read.cells(structures(call, table, self.registry))):
            call.progress("Data sheets", row, table.rows)
            own: dict[str, Any] = (
                {"fractions": "" if shares[row] is None else str(shares[row])} if shares else {}
            )
            sheets.append(data_sheet(substance, **arguments | own))
        if len(sheets) > DataSheet.MOST_ON_A_PAGE:
            call.warnings.append(f"The view shows the first {DataSheet.MOST_ON_A_PAGE} substances.")
        return [*_tables(table, sheets), view_of(sheets)]

    def _choice(self, call: Call, model: Model | None) -> dict[str, Any]:
        return {
            "properties": call["properties"] or "all",
            "model": model or chosen_shipped(call, self.registry),
            "unit": listed(call["units"]),
            "registry": self.registry,
        }


def _tables(table: Table, sheets: Sequence[DataSheet]) -> list[Any]:
    return [table.with_row_ids(each(sheets)) for each in (DataSheet.values, DataSheet.points)]
