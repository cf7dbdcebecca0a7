"""What the methods with published coefficients share."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping
from typing import ClassVar, NamedTuple

import numpy as np

from molgauge import STANDARD_CELSIUS, Estimates, Estimator, Flag, Molecules, Verdict
from molgauge_estimators.groups import assignment
from molgauge_estimators.groups.assignment import Groups
from molgauge_estimators.groups.patterns import Matcher
from molgauge_estimators.groups.table import GroupTable
from molgauge_structures import Floats, Graphs, Ints

TB, TC, PC, OMEGA = "boiling_point", "critical_temperature", "critical_pressure", "acentric_factor"
TM, VC, ENTHALPY = "melting_point", "critical_volume", "vaporization_enthalpy"
VISCOSITY, DENSITY = "viscosity", "density"

_ZERO_CELSIUS = 273.15
_WEAK_SPREAD = 4
"""Any number above 1 would do: calibration finds how much wider those intervals must be."""


class Curve(NamedTuple):
    """What a property that varies with temperature rests on, and where its formula holds."""

    columns: tuple[str, ...]
    lowest: float
    highest: float
    """Both limits are fractions of the method's own critical temperature."""


class WeakSpot(NamedTuple):
    """A class of compounds that a method's groups cover, but far from measurement."""

    name: str
    smarts: str
    properties: tuple[str, ...]


CYCLIC_ESTERS = WeakSpot(
    "lactones, cyclic carbonates and cyclic anhydrides",
    "O=[C;R][O;R]",
    (TB, TC, PC, OMEGA, TM, ENTHALPY, VISCOSITY),
)


def watson(kelvin: Floats, known_at: Floats | float, critical: Floats) -> Floats:
    """Watson's factor, which takes an enthalpy of vaporization from one temperature to another.

    >>> round(float(watson(400.0, 300.0, 500.0)), 4)
    0.7684
    """
    return np.asarray(((critical - kelvin) / (critical - known_at)) ** 0.38)


class PublishedMethod(Estimator):
    """Properties as fixed functions of sums over groups that cover the molecule exactly."""

    multi_target = True
    table: GroupTable
    curves: ClassVar[Mapping[str, Curve]]
    weak_spots: ClassVar[tuple[WeakSpot, ...]]

    @abstractmethod
    def formulas(
        self, sums: Mapping[str, Floats], molecules: Molecules, kelvin: Floats
    ) -> dict[str, Floats]:
        """Each property in `predicts` from the sums; NaN where the formula has no meaning."""

    def corrections(self, molecules: Molecules, matcher: Matcher) -> dict[GroupTable, Groups]:
        """Further groups, which may overlap the others."""
        return {}

    def limits(self, sums: Mapping[str, Floats]) -> list[Flag]:
        """Where the formulas are known to go astray."""
        return []

    def predict(self, molecules: Molecules) -> Estimates:
        return self.predict_at(molecules, np.full(len(molecules), STANDARD_CELSIUS))

    def predict_at(self, molecules: Molecules, celsius: Floats) -> Estimates:
        graphs, matcher = molecules.graphs, Matcher(molecules.graphs)
        groups, left = assignment.partition(graphs, assignment.find(matcher, self.table.patterns))
        found = {self.table: groups, **self.corrections(molecules, matcher)}
        parts = [table.sums(graphs, each) for table, each in found.items()]
        sums = {column: np.sum([part[column] for part in parts], axis=0) for column in parts[0]}
        kelvin = celsius + _ZERO_CELSIUS
        with np.errstate(all="ignore"):
            results = self.formulas(sums, molecules, kelvin)
        flags = list(self._uncovered(graphs, np.flatnonzero(left)))
        weak = {
            spot: np.unique(graphs.molecule[matcher.matches(spot.smarts)[:, 0]])
            for spot in self.weak_spots
        }
        names = [target.name for target in self.targets]
        spread = np.ones((len(molecules), len(names)))
        for column, name in enumerate(names):
            flags += self._gaps(name, graphs, found)
            flags += self._beyond_range(name, results, kelvin)
            for spot, rows in weak.items():
                if name in spot.properties:
                    reason = f"the {self.title} method is poor for {spot.name}"
                    flags.append(Flag(rows, Verdict.OUTSIDE, reason, name))
                    spread[rows, column] = _WEAK_SPREAD
        values = np.column_stack([results[name] for name in names])
        return Estimates(values, spread, flags + self.limits(sums))

    def _gaps(
        self, name: str, graphs: Graphs, found: Mapping[GroupTable, Groups]
    ) -> Iterator[Flag]:
        for column in self.curves[name].columns if name in self.curves else [name]:
            reason = f"no {column} value was published for the group {{}}"
            for table, groups in found.items():
                yield from assignment.refusals(graphs, groups, table.values(column), reason, name)

    def _beyond_range(
        self, name: str, results: Mapping[str, Floats], kelvin: Floats
    ) -> Iterator[Flag]:
        if name in (TB, TC, *self.curves):
            reason = "the estimated boiling point is not below the estimated critical temperature"
            yield Flag(results[TB] >= results[TC], Verdict.REFUSED, reason, name)
        if curve := self.curves.get(name):
            low, high = curve.lowest * results[TC], curve.highest * results[TC]
            reason = (
                f"the {self.title} method gives {name} only from {curve.lowest} to {curve.highest} "
                "times its estimate of the critical temperature, in kelvin"
            )
            yield Flag((kelvin < low) | (kelvin > high), Verdict.REFUSED, reason, name)
            reason = f"{name} needs the critical temperature, whose formula fails for this sum"
            yield Flag(np.isnan(results[TC]), Verdict.REFUSED, reason, name)
        reason = f"the group sum lies beyond the range of the formula for {name}"
        yield Flag(~np.isfinite(results[name]), Verdict.REFUSED, reason, name)

    def _uncovered(self, graphs: Graphs, atoms: Ints) -> Iterator[Flag]:
        """A molecule's heaviest such atom is named, since a carbon is seldom the cause."""
        atoms = atoms[np.argsort(-graphs.element[atoms], kind="stable")]
        atoms = atoms[np.unique(graphs.molecule[atoms], return_index=True)[1]]
        named = assignment.by_name(
            atoms,
            graphs.environments[1, atoms],
            lambda atom: assignment.atom_name(graphs, atom, neighbours=True),
        )
        return assignment.refusals(graphs, named, (), f"no {self.title} group covers the atom {{}}")
