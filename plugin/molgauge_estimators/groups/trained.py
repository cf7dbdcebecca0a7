"""What the estimators share that fit their groups' values by least squares."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from molgauge import Estimates, Estimator, Fit, Flag, Molecules, MolgaugeError, Training, Verdict
from molgauge_estimators.groups import assignment
from molgauge_estimators.groups.assignment import Groups
from molgauge_estimators.groups.forms import FORMS, GROUPS, MASS, RECIPROCAL, VOLUME, Form
from molgauge_estimators.groups.table import GroupTable
from molgauge_estimators.linear import Equation, least_squares
from molgauge_structures import Floats

VOLUMES = GroupTable("fragment_volumes")

_NO_POLYMERS = "a sum that grows with the molecule has no value for a polymer"


@dataclass(frozen=True)
class _Batch:
    """Some molecules with their groups, under one form."""

    molecules: Molecules
    groups: Groups
    form: Form

    @cached_property
    def atom_sizes(self) -> Floats:
        """Each atom's share of what the sum is divided by."""
        graphs = self.molecules.graphs
        if self.form.size == MASS:
            return self.molecules.atom_masses
        if self.form.size == GROUPS:
            return assignment.shared_out(graphs, self.groups, dict.fromkeys(self.groups, 1.0))
        if self.form.size == VOLUME:
            return assignment.shared_out(graphs, self.groups, VOLUMES.values("volume"))
        return np.zeros(len(graphs.element))

    @cached_property
    def sizes(self) -> Floats:
        total = np.bincount(self.molecules.graphs.molecule, self.atom_sizes).astype(float)
        return np.where(total > 0, total, np.nan) if self.form.size else total + 1

    def terms(self, names: list[str]) -> Floats:
        return assignment.counts(self.molecules.graphs, self.groups, names) / self.sizes[:, None]

    def refusals(self) -> Iterator[Flag]:
        """Of the molecules that the form cannot take, whatever the training."""
        if self.form.size == VOLUME:
            reason = "no volume was published for the fragment {}"
            known = VOLUMES.values("volume")
            yield from assignment.refusals(self.molecules.graphs, self.groups, known, reason)
            reason = "the volumes of its fragments do not add up to a positive one"
            yield Flag(np.flatnonzero(np.isnan(self.sizes)), Verdict.REFUSED, reason)
        if not self.form.size:
            yield Flag(np.flatnonzero(self.molecules.is_polymer), Verdict.REFUSED, _NO_POLYMERS)


class TrainedGroups(Estimator):
    polymers = True

    @abstractmethod
    def groups(self, molecules: Molecules) -> Groups:
        """Between them, the groups must hold every atom."""

    @abstractmethod
    def form_name(self, training: Training) -> str:
        """The key in `FORMS`."""

    def fit(self, training: Training) -> Fit:
        name, molecules = self.form_name(training), training.molecules
        form, measured = FORMS[name], training.values[:, 0]
        if form.link is RECIPROCAL and measured.min() <= 0:
            raise MolgaugeError(f"the form {form.text} needs values above 0")
        batch = _Batch(molecules, self.groups(molecules), form)
        flags = reversed(list(batch.refusals()))
        left_out = {int(row): flag.reason for flag in flags for row in flag.rows}
        used = ~np.isin(np.arange(len(molecules)), list(left_out))
        if not used.any():
            raise MolgaugeError(f"{self.id} can use none of the rows: {left_out[0]}")
        terms = batch.terms(sorted(batch.groups))[used]
        holding = np.count_nonzero(terms, axis=0)
        names = [each for each, count in zip(sorted(batch.groups), holding, strict=True) if count]
        linked = form.link.forward(measured[used])
        regression = least_squares(terms[:, holding > 0], linked, intercept=form.intercept)
        leverage = np.full(len(molecules), np.nan)
        leverage[used] = regression.leverage
        support = [len(linked)] * form.intercept + holding[holding > 0].tolist()
        state = {"form": name, "groups": names, "typical": float(np.median(linked))}
        return Fit(
            state | {"equation": regression.equation._asdict()},
            tables={
                "equation": {**regression.table(names), "molecules": support},
                "statistics": {"form": [form.text], **regression.statistics()},
            },
            rows={"leverage": leverage},
            left_out=left_out,
        )

    def predict(self, molecules: Molecules) -> Estimates:
        batch, names, equation = self._batch(molecules), self.state["groups"], self._equation
        terms, inverse = batch.terms(names), batch.form.link.inverse
        linked, spread = equation.predict(terms), equation.spread(terms)
        unseen = "no training molecule has the group {}"
        tied = "the training molecules do not fix the value of this combination of groups"
        flags = [
            *batch.refusals(),
            *assignment.refusals(molecules.graphs, batch.groups, names, unseen),
            Flag(equation.undetermined(terms), Verdict.REFUSED, tied),
        ]
        if batch.form.link is RECIPROCAL:
            flags.append(Flag(linked <= 0, Verdict.REFUSED, "the sum of its groups is not above 0"))
        return Estimates(
            inverse(linked),
            spread * self._slope(linked, linked),
            flags,
            {"leverage": equation.leverage(terms)},
        )

    def contributions(self, molecules: Molecules) -> Floats:
        """A sum is shared out as it is; of a ratio, its distance from the training median is."""
        batch, molecule = self._batch(molecules), molecules.graphs.molecule
        values = dict(zip(self.state["groups"], self._equation.coefficients, strict=True))
        typical = self.state["typical"]
        of_atoms = assignment.shared_out(molecules.graphs, batch.groups, values)
        shares = (of_atoms - typical * batch.atom_sizes) / batch.sizes[molecule]
        linked = np.bincount(molecule, of_atoms) / batch.sizes
        return np.asarray(shares * self._slope(typical, linked)[molecule])[:, None]

    def blend(self, units: Molecules, fractions: Floats) -> Floats:
        """The sums and the sizes of the units add up by mole."""
        batch = self._batch(units)
        linked = self._equation.predict(batch.terms(self.state["groups"]))
        weights = fractions / units.molar_mass * batch.sizes
        return batch.form.link.inverse(np.array([np.average(linked, weights=weights)]))

    @cached_property
    def _equation(self) -> Equation:
        return Equation(**self.state["equation"])

    def _batch(self, molecules: Molecules) -> _Batch:
        return _Batch(molecules, self.groups(molecules), FORMS[self.state["form"]])

    def _slope(self, start: Floats, end: Floats) -> Floats:
        """Of the property against its linked value: the chord, or the tangent where both meet."""
        inverse, step = FORMS[self.state["form"]].link.inverse, end - start
        least = 1e-7 * (np.abs(start) + np.abs(self.state["typical"])) + 1e-100
        step = np.where(np.abs(step) > least, step, least)
        return np.asarray((inverse(start + step) - inverse(np.asarray(start))) / step)
