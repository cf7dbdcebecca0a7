"""The estimator as the host sees it."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np

from molgauge import (
    STANDARD_CELSIUS,
    Estimates,
    Estimator,
    Fit,
    Flag,
    Molecules,
    Training,
    Verdict,
)
from molgauge_estimators.unrooted.committee import Committee
from molgauge_estimators.unrooted.familiar import Familiar
from molgauge_estimators.unrooted.fitting import UnrootedOptions, fit
from molgauge_estimators.unrooted.laws import SLOPE, index_of, lorentz_lorenz
from molgauge_structures import Floats

COLDEST, HOTTEST = 0, 60


class UnrootedGraphMachine(Estimator):
    """A graph network with physical readouts: the most accurate estimator, and the default.

    Every atom is a root and no ring is cut. Refractive index, density, molar refraction and
    polarizability come from sums of atomic refractions and volumes, so Lorentz-Lorenz holds
    exactly. The critical temperature always lies above the boiling point. Any other property
    gets a general readout.

    It learns several targets at once, with gaps, and is little moved by wrong values. It tells
    E from Z and cis from trans, takes repeat units, and can go on from an earlier model.
    """

    id = "unrooted-graph-machine"
    Options = UnrootedOptions
    polymers = True
    multi_target = True

    def fit(self, training: Training) -> Fit:
        return fit(self.options, self._names, training)

    adapt = fit

    def predict(self, molecules: Molecules) -> Estimates:
        answer = self._committee.answer(molecules)
        return Familiar(**self.state["familiar"]).narrowed(molecules, answer)

    def predict_at(self, molecules: Molecules, celsius: Floats) -> Estimates:
        """n is linear in temperature. The molar refraction stays, so the density follows n."""
        answer = self.predict(molecules)
        columns = dict(zip(self._names, answer.values.T, strict=True))
        has_slope = SLOPE in columns and "refractive_index" in columns
        if has_slope:
            index = columns["refractive_index"]
            before = lorentz_lorenz(index)
            index += columns[SLOPE] * (celsius - STANDARD_CELSIUS)
            if "density" in columns:
                columns["density"] *= lorentz_lorenz(index) / before
        return replace(answer, flags=[*answer.flags, *self._out_of_reach(celsius, has_slope)])

    def contributions(self, molecules: Molecules) -> Floats:
        return self._committee.shares(molecules)

    def blend(self, units: Molecules, fractions: Floats) -> Floats:
        """Volumes and refractions add up. Any other property is a mean by weight."""
        values = self.predict(units).values
        blended = fractions @ values
        # Without densities, the units count as equally dense.
        volumes = fractions
        if "density" in self._names:
            column = self._names.index("density")
            volumes = fractions / values[:, column]
            blended[column] = 1 / volumes.sum()
        if "refractive_index" in self._names:
            column = self._names.index("refractive_index")
            blended[column] = index_of(volumes @ lorentz_lorenz(values[:, column]) / volumes.sum())
        return np.asarray(blended)

    def _out_of_reach(self, celsius: Floats, has_slope: bool) -> Iterator[Flag]:
        if has_slope:
            rows = (celsius < COLDEST) | (celsius > HOTTEST)
            reason = f"this model predicts from {COLDEST} to {HOTTEST} °C only"
        else:
            rows = celsius != STANDARD_CELSIUS
            reason = f"this model predicts at {STANDARD_CELSIUS:g} °C only"
        for target in self.targets:
            if target.varies_with_temperature:
                yield Flag(rows, Verdict.REFUSED, reason, target.name)

    @cached_property
    def _names(self) -> list[str]:
        return [target.name for target in self.targets]

    @cached_property
    def _committee(self) -> Committee:
        return Committee(self.state)
