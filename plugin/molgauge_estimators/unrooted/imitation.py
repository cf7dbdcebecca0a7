"""An ensemble's answers as values to learn: to distil it, or to keep it in mind while adapting."""

from collections.abc import Sequence

import numpy as np

from molgauge import Molecules
from molgauge_estimators.unrooted.ensemble import Ensemble
from molgauge_estimators.unrooted.liquid import ROOM_KELVIN
from molgauge_estimators.unrooted.readout import Readout
from molgauge_estimators.unrooted.released import ReleasedReadout
from molgauge_gm.unrooted import Observations
from molgauge_structures import Floats

_FAMILIAR_SPREAD = 2.0
"""Beyond it, an answer is a guess, and must not stand in the way of a measurement."""


def imitated(
    teacher: Ensemble, molecules: Molecules, readout: Readout, random: np.random.Generator
) -> Observations:
    """The teacher's values of the targets that `readout` shares with it.

    A curve is asked near 20 °C, and at a random one of the temperatures that the teacher knows.
    """
    theirs = teacher.readout
    outputs, spread = teacher.outputs(teacher.featurised(molecules))
    shared = [
        name
        for name in readout.names
        if name in theirs.names and (theirs.scales[name] is None) == (readout.scales[name] is None)
    ]
    everyone, found = np.arange(len(molecules)), []
    for name in shared:
        column, source = readout.names.index(name), theirs.names.index(name)
        coldest, hottest = _kelvin_range(teacher, name, outputs, molecules)
        temperatures = [np.clip(ROOM_KELVIN, coldest, hottest)]
        if readout.transforms[column].is_curve:
            temperatures.append(random.uniform(coldest, hottest))
        trust = np.minimum(_FAMILIAR_SPREAD / spread[:, source], 1) ** 2 / len(temperatures)
        for kelvin in temperatures:
            values = theirs.values(outputs, molecules, kelvin)[:, source]
            found.append(readout.observations(column, everyone, kelvin, values, trust))
    return Observations.joined(found)


def _kelvin_range(
    teacher: Ensemble, name: str, outputs: Floats, molecules: Molecules
) -> Sequence[Floats]:
    """For each molecule: the teacher's temperatures, as far as they lie in its liquid range."""
    theirs, ones = teacher.readout, np.ones(len(molecules))
    if isinstance(theirs, ReleasedReadout):
        return [ones * each for each in theirs.kelvin_range]
    known = teacher.state["kelvin_ranges"][name]
    if theirs.names.index(name) not in theirs.of_the_liquid or "liquid range" not in theirs.outputs:
        return [ones * each for each in known]
    critical = theirs.liquid(outputs, molecules, ones).critical_temperature
    return [np.clip(share * critical, *known) for share in (0.35, 0.85)]
