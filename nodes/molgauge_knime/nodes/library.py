"""The Virtual Library node."""

from dataclasses import replace
from typing import Any

from molgauge import Library
from molgauge_knime.controls.structures import STRUCTURES, pick_structures, structures
from molgauge_knime.kit import Call, Category, Dialog, Node, Port, Table, Value, view_of


class VirtualLibrary(Node):
    """Puts substituents on a scaffold, in every distinct way.

    Connect a Predictor to it, and sort the products by their predictions.
    """

    id, name = "virtual-library", "Virtual Library"
    role, category, icon = "Manipulator", Category.STRUCTURES, "library"
    inputs = (Port("Substituents", "One a row, such as `*OC`; `[*:2]OC` for position 2 only."),)
    outputs = (
        Port(
            "Products",
            "Each as `smiles`, with its substituents as `R1`, `R2` and so on.",
            structures=r"smiles|R\d+",
        ),
    )
    view = Port(
        "First products", "The first 48, drawn, to check the scaffold and the substituents."
    )

    def dialog(self) -> Dialog:
        scaffold = Value(
            "Scaffold (SMILES)",
            "The SMILES of a molecule or a repeat unit, its positions marked `[*:1]`, `[*:2]` "
            "and so on.",
        )
        at_most = Value(
            "Most positions substituted at once (0 for all)",
            "Substitute up to so many, and leave hydrogen on the rest.",
            0,
            minimum=0,
        )
        return {
            "Input": {
                "column": replace(
                    STRUCTURES["column"],
                    label="Substituent column",
                    help="SMILES with one `*` each. Left empty, it is picked automatically.",
                )
            },
            "Library": {"scaffold": scaffold, "at_most": at_most},
        }

    def configure(self, call: Call, table: Table) -> list[Any]:
        pick_structures(call, table)
        return [Library.empty_columns(call["scaffold"])]

    def execute(self, call: Call, table: Table) -> list[Any]:
        column = structures(call, table, self.registry)
        library = Library(call["scaffold"], table.whole(), call["at_most"] or None, column=column)
        products = library.products(call.progress)
        call.warnings += library.notes
        call.variables |= {"products": library.distinct, "combinations": library.combinations}
        return [products, view_of(library)]
