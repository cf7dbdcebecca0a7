"""The Index Matching node."""

from typing import Any

from molgauge_knime.controls.conditions import conditions, fixed_conditions
from molgauge_knime.controls.structures import STRUCTURES, pick_structures, structures
from molgauge_knime.kit import (
    Call,
    Category,
    Connected,
    Dialog,
    Node,
    Port,
    Table,
    Value,
    only_when,
)
lazy from molgauge import IndexMatcher

_SHELF = Port("Shelf", "Your own liquids, in place of the common solvents.", optional=True)


class IndexMatching(Node):
    """Lists the liquids and the miscible pairs that reach a refractive index.

    It searches the common solvents or, if you add the port, your own shelf. Each pair comes with
    the fractions to weigh or to measure out, and with the uncertainty of its index.
    """

    id, name = "index-matching", "Index Matching"
    role, category, icon = "Source", Category.PREDICT, "matching"
    keywords = ("refractive index", "immersion", "blend")
    inputs = (_SHELF,)
    outputs = (
        Port(
            "Matches",
            "The best first: one liquid or two (`name_1`, `smiles_1`, `name_2`, `smiles_2`), the "
            "first one's `mass_fraction_1` and `volume_fraction_1`, and the columns of the "
            "refractive index.",
            structures=r"smiles_\d",
        ),
    )

    def dialog(self) -> Dialog:
        target = "At the conditions below. Fused silica has 1.4585 at 20 °C and 589 nm."
        return {
            "Target": {
                "target": Value("Refractive index to match", target, 1.4585, 1.0, 3.0),
                **fixed_conditions(["temperature", "wavelength"]),
                "top": Value(
                    "Most matches to list (0 for all)", "The best come first.", 20, minimum=0
                ),
                **only_when(STRUCTURES, Connected(_SHELF.name)),
            }
        }

    def configure(self, call: Call, shelf: Table | None = None) -> list[Any]:
        if shelf:
            pick_structures(call, shelf)
        return [self._matcher(call).empty().columns()]

    def execute(self, call: Call, shelf: Table | None = None) -> list[Any]:
        arguments: dict[str, Any] = conditions(call)
        if shelf:
            arguments |= {"shelf": shelf.whole(), "column": structures(call, shelf, self.registry)}
        found = self._matcher(call)(call["target"], **arguments)
        call.warnings += [*found.notes, *[str(found)] * (not len(found))]
        call.variables["matches"] = len(found)
        return [found.columns()]

    def _matcher(self, call: Call) -> IndexMatcher:
        return IndexMatcher(call["top"] or None, self.registry)
