"""The Descriptor Calculator."""

from collections.abc import Iterator
from typing import Any

from molgauge import Describer, Verdict
from molgauge_knime.controls.conditions import FRACTIONS
from molgauge_knime.controls.options import JOBS
from molgauge_knime.controls.running import run
from molgauge_knime.controls.structures import MOLECULES, STRUCTURES, pick_structures
from molgauge_knime.kit import (
    Appended,
    Call,
    Category,
    Columns,
    Dialog,
    Entries,
    Node,
    Port,
    Table,
    Ticks,
    titled,
)

_SPELLED = {"2d": "2D", "3d": "3D", "rdkit": "RDKit"}


class DescriptorCalculator(Node):
    """Appends molecular descriptors.

    A bad structure or an undefined value gives a missing cell, and one warning counts the causes.
    A copolymer gets the mean over its units, by weight.
    """

    id, name = "descriptor-calculator", "Descriptor Calculator"
    role, category, icon = "Manipulator", Category.STRUCTURES, "descriptors"
    inputs = (MOLECULES,)
    outputs = (Port("Descriptors", "The same rows and columns, and one for each descriptor."),)

    def dialog(self) -> Dialog:
        singles = {name: (name, d.description) for name, d in self.registry.descriptors.items()}
        return {
            "Input": STRUCTURES | FRACTIONS,
            "Descriptors": {
                "groups": Ticks(
                    "Groups of descriptors",
                    "Each is appended whole.",
                    ["fast"],
                    choices=self._groups(),
                ),
                "descriptors": Ticks(
                    "Single descriptors", "Besides the groups.", [], choices=singles
                ),
                **JOBS,
            },
        }

    def configure(self, call: Call, table: Table) -> list[Any]:
        pick_structures(call, table)
        return [Appended(table, [self._describer(call).empty().columns(table.kinds)])]

    def execute(self, call: Call, table: Table) -> list[Any]:
        return [Appended(table, _stream(call, table, self._describer(call)))]

    def _groups(self) -> Entries:
        descriptors, entries = self.registry.descriptors, {}
        for group in dict.fromkeys([*each.groups for each in descriptors.values()]):
            names = descriptors.expand([group])
            examples = ", ".join(f"`{name}`" for name in names[:3])
            entries[group] = (
                f"{_SPELLED.get(group) or titled(group)} ({len(names)})",
                f"Such as {examples}.",
            )
        return entries

    def _describer(self, call: Call) -> Describer:
        return Describer([*call["groups"], *call["descriptors"]], registry=self.registry)


def _stream(call: Call, table: Table, describer: Describer) -> Iterator[Columns]:
    started = run(call, table, describer)
    yield from (result.columns(table.kinds) for _, result in started)
    call.variables["incomplete"] = started.tally.verdicts[Verdict.REFUSED]
    if started.tally.refusals:
        call.warnings.append(str(started.tally))
