"""The Descriptor Calculator."""

from collections.abc import Iterator
from typing import Any

from molgauge.description import Describer, Gaps, stream_descriptors
from molgauge_knime.controls.conditions import FRACTIONS, batches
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
        return [Appended(table, [self._describer(call, table).empty_columns()])]

    def execute(self, call: Call, table: Table) -> list[Any]:
        return [Appended(table, _stream(call, table, self._describer(call, table)))]

    def _describer(self, call: Call, table: Table) -> Describer:
        names = [*call["groups"], *call["descriptors"]]
        return Describer(names, taken=table.kinds, registry=self.registry)


def _stream(call: Call, table: Table, describer: Describer) -> Iterator[Columns]:
    gaps = Gaps()
    work = ((None, batch) for batch in batches(call, table))
    for _, columns in stream_descriptors(describer, work, call.workers, gaps, table.rows):
        yield columns
    call.variables["incomplete"] = gaps.incomplete
    if gaps.incomplete:
        call.warnings.append(str(gaps))
