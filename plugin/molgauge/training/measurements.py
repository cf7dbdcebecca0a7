"""A user's measurements, with an account of every row that cannot be used."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from molgauge.contract import MolgaugeError, Property
from molgauge.inputs import Sheet, one_or_many
from molgauge.prediction.rows import NO_FRACTIONS, Rows
from molgauge.registry import Registry
from molgauge.tables import numbers
from molgauge.training.units import check_plausible, conversion
from molgauge_structures import Floats, Ints, Molecules


@dataclass(frozen=True)
class Measurements:
    molecules: Molecules
    values: Floats
    """Shape (molecules, properties), in the properties' units; NaN for a gap."""
    properties: tuple[Property, ...]
    rows: Ints
    """Where each molecule stood in the user's table, counting from 0."""
    unused: Mapping[str, Mapping[int, str]] = field(default_factory=dict)
    """For each property, the table's rows that give no value of it, with the reason."""

    @classmethod
    def read(
        cls,
        data: Any,
        target: str | Sequence[str],
        properties: str | Sequence[str] | None = None,
        *,
        unit: str | Sequence[str] | None = None,
        column: str | None = None,
        registry: Registry | None = None,
    ) -> Measurements:
        registry = registry or Registry.installed()
        sheet = Sheet.of(data, column)
        columns = [sheet.name(name) for name in one_or_many(target)]
        targets = target_properties(columns, one_or_many(properties), one_or_many(unit), registry)
        rows = Rows.parse(sheet.structures(column))
        bad = {
            row: "a copolymer" if why == NO_FRACTIONS else why for row, why in rows.refusals.items()
        }
        values = np.full((len(rows.molecules), len(targets)), np.nan)
        unused = {}
        for index, (name, (wanted, (factor, offset))) in enumerate(
            zip(columns, targets, strict=True)
        ):
            cells, not_numbers = numbers(sheet.cells(name), name)
            measured = cells[rows.row_of] * factor + offset
            unused[wanted.name] = reasons = not_numbers | bad
            if not wanted.polymers:
                reason = f"a polymer has no {wanted.name}"
                reasons |= dict.fromkeys(rows.row_of[rows.molecules.is_polymer].tolist(), reason)
                measured[rows.molecules.is_polymer] = np.nan
            known = np.isfinite(measured)
            if not known.any():
                raise MolgaugeError(f"column '{name}' has no usable row: {account(reasons)}")
            check_plausible(wanted, name, rows.molecules.take(known), measured[known], registry)
            possible = (wanted.possible[0] < measured) & (measured < wanted.possible[1])
            reasons |= dict.fromkeys(rows.row_of[known & ~possible].tolist(), "an impossible value")
            values[possible, index] = measured[possible]
        usable = np.isfinite(values).any(axis=1)
        molecules = Molecules(rows.molecules.take(usable).smiles)
        wanted_properties = tuple(wanted for wanted, _ in targets)
        return cls(molecules, values[usable], wanted_properties, rows.row_of[usable], unused)

    def __len__(self) -> int:
        return len(self.molecules)

    def take(self, positions: ArrayLike) -> Measurements:
        """Some of the molecules, by position or under a mask, as a set of their own."""
        index = np.asarray(positions)
        return Measurements(
            self.molecules.take(index), self.values[index], self.properties, self.rows[index]
        )

    def of(self, name: str) -> Measurements:
        """The molecules that have a value of one property, with that property alone."""
        column = [each.name for each in self.properties].index(name)
        known = self.take(np.isfinite(self.values[:, column]))
        unused = {name: self.unused.get(name, {})}
        return Measurements(
            known.molecules,
            known.values[:, [column]],
            (self.properties[column],),
            known.rows,
            unused,
        )

    def without(self, reasons: Mapping[int, str]) -> Measurements:
        """The same, less the molecules at some positions, which join `unused`."""
        dropped = {int(self.rows[position]): reason for position, reason in reasons.items()}
        unused = {p.name: {**dropped, **self.unused.get(p.name, {})} for p in self.properties}
        return replace(self.take(~np.isin(np.arange(len(self)), list(reasons))), unused=unused)

    def notes(self) -> list[str]:
        """What a user should know of how their rows were used."""
        notes = []
        for name in (each.name for each in self.properties):
            if unused := self.unused.get(name):
                notes.append(f"{name}: left out {account(unused)}")
            smiles = self.of(name).molecules.smiles
            if repeats := len(smiles) - len(set(smiles)):
                notes.append(f"{name}: kept {_rows(repeats)} repeating an earlier molecule")
        return notes


def account(reasons: Mapping[int, str]) -> str:
    """Such as `3 rows: empty (2, first in row 7); a salt (row 9)`."""
    first = {reason: row + 1 for row, reason in sorted(reasons.items(), reverse=True)}
    counts = Counter(reasons.values())
    causes = [
        f"{reason} ({f'{count:,}, first in ' if count > 1 else ''}row {first[reason]})"
        for reason, count in counts.most_common(5)
    ]
    more = ["others"] * (len(counts) > len(causes))
    return f"{_rows(len(reasons))}: {'; '.join(causes + more)}" if reasons else "the table is empty"


def _rows(count: int) -> str:
    return f"{count:,} row{'' if count == 1 else 's'}"


def target_properties(
    columns: list[str], names: list[str], units: list[str], registry: Registry
) -> list[tuple[Property, tuple[float, float]]]:
    """Each column's property, and the (factor, offset) that bring it to that property's unit."""
    if not columns:
        raise MolgaugeError("name the target column")
    if len(names) not in (0, len(columns)) or len(units) not in (0, 1, len(columns)):
        raise MolgaugeError("give one property, and one unit, for each target column")
    targets = []
    for name, unit in zip(names or columns, (units or [""]) * len(columns), strict=False):
        if not name.strip():
            raise MolgaugeError("a property needs a name")
        wanted = registry.property(name, or_new=True)
        if wanted.name not in registry.properties:
            wanted = replace(wanted, unit=unit)
        found = conversion(wanted, unit or wanted.unit)
        if found is None:
            known = ", ".join([wanted.unit or "no unit", *wanted.other_units])
            raise MolgaugeError(f"{wanted.name} takes {known}; not '{unit}'")
        targets.append((wanted, found))
    if len({wanted.name for wanted, _ in targets}) < len(targets):
        raise MolgaugeError("two target columns hold the same property")
    return targets
