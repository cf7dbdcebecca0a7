"""The liquids among which a match is sought."""

import csv
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np

from molgauge.contract import Conditions, MolgaugeError, Prediction, Verdict
from molgauge.contract.prediction import Objects
from molgauge.inputs import InputTable, Substances
from molgauge.prediction import PureComponents
from molgauge.registry import DEFAULT_PROPERTY, Registry
from molgauge.tables import row_faults
from molgauge.tables.column_search import names_substances

MOST_LIQUIDS = 1000


def common_solvents() -> dict[str, list[str]]:
    with Path(__file__).with_name("solvents.csv").open(encoding="utf-8", newline="") as lines:
        return {name: cells for name, *cells in zip(*csv.reader(lines), strict=True)}


@dataclass(frozen=True)
class Shelf:
    """Distinct pure liquids at one set of conditions."""

    names: Objects
    smiles: Objects
    components: PureComponents
    left_out: dict[int, str]
    """The reason for each row that is not among them."""

    @classmethod
    def read(
        cls, table: InputTable, column: str | None, stated: Mapping[str, float], registry: Registry
    ) -> Self:
        if len(table) > MOST_LIQUIDS:
            raise MolgaugeError(f"a shelf may hold {MOST_LIQUIDS:,} liquids, not {len(table):,}")
        cells = table.cells(table.structure_column(column, registry))
        found = Substances.read(cells, registry.resolvers, faults=row_faults(table.table))
        conditions = Conditions(len(found.row)).changed(**stated)
        components = PureComponents(found.components, conditions, registry, found.mass_ratio)
        left_out = found.refusals | {
            int(found.row[each]): reason for each, reason in _unusable(components)
        }
        first = {
            smiles: each
            for each, smiles in reversed(list(enumerate(found.labelled)))
            if found.row[each] not in left_out
        }
        kept = np.array(sorted(first.values()), int)
        labels = _labels(table)
        names = [labels[found.row[each]] or components.names[each] for each in kept]
        smiles = np.array(found.labelled, object)[kept]
        return cls(np.array(names, object), smiles, components.take(kept), left_out)


def _unusable(components: PureComponents) -> Iterator[tuple[int, str]]:
    if not len(components.molecules):
        return
    index, density = map(components.best_known, (DEFAULT_PROPERTY, "density"))
    phase = components.checked(
        components.registry.property(DEFAULT_PROPERTY), Prediction.of(index.values)
    )
    for prediction, worst in (
        (phase, Verdict.INSIDE),
        (density, Verdict.OUTSIDE),
        (index, Verdict.BORDERLINE),
    ):
        for each in np.flatnonzero(prediction.verdicts > worst).tolist():
            yield each, prediction.reasons[each][0].partition(";")[0]
    for each in np.flatnonzero(components.molecules.is_polymer).tolist():
        yield each, "a polymer"


def _labels(table: InputTable) -> list[Any]:
    """What the user calls each bottle."""
    headings = [str(name) for name in table.names if names_substances(str(name))]
    headings.sort(key=lambda heading: "cas" in heading.lower())
    cells = table.cells(headings[0]) if headings else [None] * len(table)
    return [cell.strip() if isinstance(cell, str) else None for cell in cells]
