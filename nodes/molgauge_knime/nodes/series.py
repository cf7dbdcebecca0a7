"""The Homologous Series node."""

from typing import Any

from molgauge import MolgaugeError, SeriesFit, series, unknown
from molgauge_knime.controls.targets import MEASURED_KINDS, named_after
from molgauge_knime.kit import (
    Appended,
    Call,
    Category,
    Choice,
    Column,
    Dialog,
    Is,
    Node,
    Port,
    Table,
    Value,
    view_of,
)

_OWN, _SHARED, _GIVEN = "fitted to each series", "fitted to all series", "given"
_LIMITS = {
    _OWN: ("Fitted to each series", "Each series tends to a limit of its own."),
    _SHARED: ("Fitted to all series", "They tend to one limit, as with a shared repeating unit."),
    _GIVEN: ("Given", "You know it, from the polymer."),
}


class HomologousSeries(Node):
    """Fits the refractive index along a homologous series, and gives that of the infinite chain.

    The law is n² = (limit² N + B) / (N + C), for N repeating units. It needs no structures.
    A row without a measurement gets the curve's value.
    """

    id, name = "homologous-series", "Homologous Series"
    role, category, icon = "Other", Category.VALIDATE, "series"
    inputs = (Port("Members", "A table of refractive indices and numbers of repeating units."),)
    outputs = (
        Port("Rows", "The same rows and columns, with the curve's value, the residual and a note."),
        Port("Series", "For each series: the limit with its 95 % interval, B, C and the RMSE."),
    )
    view = Port("Curves", "Each series' curve and residuals.")

    def dialog(self) -> Dialog:
        kinds, how = MEASURED_KINDS, "Where the infinite chain's refractive index comes from."
        several = "Each row's series, if there are several."
        return {
            "Input": {
                "target": Column("Refractive index column", "The measurements.", kinds=kinds),
                "repeats": Column("Repeats column", "The number of repeating units.", kinds=kinds),
                "group": Column("Series column", several, kinds=kinds, optional=True),
            },
            "Fit": {
                "limit_from": Choice("Limit of the infinite chain", how, _OWN, choices=_LIMITS),
                "limit": Value(
                    "Given limit",
                    "The refractive index of the infinite chain.",
                    1.5,
                    *SeriesFit.POSSIBLE,
                    when=(Is("limit_from", [_GIVEN]),),
                ),
            },
        }

    def configure(self, call: Call, table: Table) -> list[Any]:
        named = named_after(["refractive_index"], table, self.registry)
        call.settings["target"] = call["target"] or next(iter(named), "")
        for key in ("target", "repeats"):
            if not call[key]:
                raise MolgaugeError(f"choose the {self.settings[key].label.lower()}")
        if call["limit_from"] not in _LIMITS:
            raise unknown("limit", call["limit_from"], _LIMITS)
        columns = SeriesFit.empty_columns(call["target"], table.kinds)
        return [Appended(table, [columns]), SeriesFit.empty_summary()]

    def execute(self, call: Call, table: Table) -> list[Any]:
        fit = series(
            table.whole(),
            call["target"],
            call["repeats"],
            group=call["group"] or None,
            limit=call["limit"] if call["limit_from"] == _GIVEN else None,
            shared_limit=call["limit_from"] == _SHARED,
            registry=self.registry,
        )
        call.warnings += fit.notes
        if noted := sum(bool(each.notes) for each in fit.series):
            call.warnings.append(f"The second output has a note on {noted:,} series.")
        return [Appended.whole(table, fit.columns), fit.summary, view_of(fit)]
