"""The estimator as the host sees it."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np

from molgauge import (
    STANDARD_CELSIUS,
    ZERO_CELSIUS,
    Estimates,
    Estimator,
    Fit,
    Flag,
    Molecules,
    Training,
    Verdict,
)
from molgauge_estimators.unrooted.ensemble import Ensemble
from molgauge_estimators.unrooted.fitting import UnrootedOptions, fit
from molgauge_estimators.unrooted.released import ReleasedReadout
from molgauge_structures import Floats

_SLOPE_HOLDS = (0.0, 60.0)
"""The °C over which a model answers that has learnt dn/dT and no other temperatures."""


class UnrootedGraphMachine(Estimator):
    """A graph network in which every atom is a root and no ring is cut. It is the default.

    Built-in properties come from one physical readout, so they agree with one another: the
    refractive index follows the density, and the vapour pressure passes through the boiling point
    and the critical point. Any other property gets a general readout.

    It learns several targets at once, with gaps and at many temperatures, and is little moved by
    wrong values. It tells E from Z and cis from trans, takes repeat units and ionic liquids, and
    can go on from an earlier model.
    """

    id = "unrooted-graph-machine"
    Options = UnrootedOptions
    polymers = True
    salts = True
    multi_target = True
    learns_temperature = True
    transforms_targets = True

    def fit(self, training: Training) -> Fit:
        outcome = fit(self.options, self.targets, training)
        names = {target.name for target in self.targets}
        if "refractive_index_slope" in names and np.ptp(training.celsius) == 0:
            return replace(outcome, celsius_range=_SLOPE_HOLDS)
        return outcome

    adapt = fit

    def predict(self, molecules: Molecules) -> Estimates:
        return self.predict_at(molecules, np.full(len(molecules), STANDARD_CELSIUS))

    def predict_at(self, molecules: Molecules, celsius: Floats) -> Estimates:
        answer = self._ensemble.answer(molecules, celsius + ZERO_CELSIUS)
        return replace(answer, flags=[*answer.flags, *self._out_of_reach(celsius)])

    def contributions(self, molecules: Molecules) -> Floats:
        return self._ensemble.shares(molecules)

    def _out_of_reach(self, celsius: Floats) -> Iterator[Flag]:
        """Files from molgauge 0.2 do not tell the host their temperatures."""
        if not isinstance(readout := self._ensemble.readout, ReleasedReadout):
            return
        coldest, hottest = (round(each - ZERO_CELSIUS) for each in readout.kelvin_range)
        span = f"from {coldest} to {hottest}" if coldest < hottest else f"at {coldest}"
        rows, reason = (
            (celsius < coldest) | (celsius > hottest),
            f"this model predicts {span} °C only",
        )
        for target in self.targets:
            if target.varies_with_temperature:
                yield Flag(rows, Verdict.REFUSED, reason, target.name)

    @cached_property
    def _ensemble(self) -> Ensemble:
        return Ensemble(self.state)
