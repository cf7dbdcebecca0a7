"""The Descriptor Calculator."""

from collections.abc import Iterator
from typing import Any

from molgauge import Describer, Verdict
from molgauge_knime.controls.conditions import FRACTIONS, run
from molgauge_knime.controls.options import JOBS
from molgauge_knime.controls.structures import MOLECULES, STRUCTURES, pick_structures
from molgauge_knime.kit import Appended, Call, Category, Columns, Dialog, Node, Port, Table, Ticks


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
        descriptors = self.registry.descriptors
        groups = dict.fromkeys(group for each in descriptors.values() for group in each.groups)
        sizes = {group: f"{len(descriptors.expand([group]))} descriptors" for group in groups}
        singles = {name: each.description for name, each in descriptors.items()}
        return {
            "Input": STRUCTURES | FRACTIONS,
            "Descriptors": {
                "groups": Ticks("Groups", "Whole groups of descriptors.", ["fast"], choices=sizes),
                "descriptors": Ticks("Descriptors", "Single ones, as well.", [], choices=singles),
                **JOBS,
            },
        }

    def configure(self, call: Call, table: Table) -> list[Any]:
        pick_structures(call, table)
        return [Appended(table, [self._describer(call).empty().columns(table.kinds)])]

    def execute(self, call: Call, table: Table) -> list[Any]:
        return [Appended(table, _stream(call, table, self._describer(call)))]

    def _describer(self, call: Call) -> Describer:
        return Describer([*call["groups"], *call["descriptors"]], registry=self.registry)


def _stream(call: Call, table: Table, describer: Describer) -> Iterator[Columns]:
    started = run(call, table, describer)
    yield from (result.columns(table.kinds) for _, result in started)
    call.variables["incomplete"] = started.tally.verdicts[Verdict.REFUSED]
    if started.tally.refusals:
        call.warnings.append(str(started.tally))
