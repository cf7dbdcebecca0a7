"""The Name to Structure node."""

from collections.abc import Iterator
from typing import Any

from molgauge import StructureFinder, Verdict
from molgauge_knime.controls.options import JOBS
from molgauge_knime.controls.running import run
from molgauge_knime.controls.structures import APPENDED_SMILES, pick_structures
from molgauge_knime.kit import (
    Appended,
    Call,
    Category,
    Column,
    Columns,
    Dialog,
    Kind,
    Node,
    Port,
    Table,
)


class NameToStructure(Node):
    """Finds the structure of each name, abbreviation or CAS number, offline.

    Nothing is guessed: an ambiguous name such as *xylene* gets no structure, and a note that
    lists the candidates. The other molgauge nodes read names themselves, so use this one to check
    what was understood, or to hand structures to other chemistry nodes.
    """

    id, name = "name-to-structure", "Name to Structure"
    role, category, icon = "Manipulator", Category.STRUCTURES, "names"
    keywords = ("CAS", "SMILES", "resolve")
    inputs = (Port("Names", "A table with a column of names or CAS numbers."),)
    outputs = (
        Port(
            "Structures",
            "The same rows and columns, with `structure_used` and, where there is something "
            "to say, `structure_note`.",
            structures=APPENDED_SMILES,
        ),
    )

    def dialog(self) -> Dialog:
        how = "Left empty, it is picked by its heading, or else by what it holds."
        return {"Input": {"column": Column("Name column", how, kinds=(Kind.TEXT,)), **JOBS}}

    def configure(self, call: Call, table: Table) -> list[Any]:
        pick_structures(call, table.only(Kind.TEXT))
        return [Appended(table, [StructureFinder(self.registry).empty().columns(table.kinds)])]

    def execute(self, call: Call, table: Table) -> list[Any]:
        return [Appended(table, self._stream(call, table))]

    def _stream(self, call: Call, table: Table) -> Iterator[Columns]:
        started = run(call, table.only(Kind.TEXT), StructureFinder(self.registry))
        yield from (result.columns(table.kinds) for _, result in started)
        refused = started.tally.verdicts[Verdict.REFUSED]
        call.variables |= {"found": table.rows - refused, "refused": refused}
        if refused:
            call.warnings.append(str(started.tally))
