"""Rebuilds the unrooted graph machine for polymers.

A first network learns what the liquids' model says of long chains, and how simulated polymers
differ from that. The measurements, which are few and rough, then correct it in two ways that err
differently, and the model averages them: in its last layer alone, and in all its weights.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from molgauge import ZERO_CELSIUS, Model, Molecules, State
from molgauge_estimators.unrooted import UnrootedGraphMachine
from molgauge_estimators.unrooted.ensemble import Ensemble, stored
from molgauge_estimators.unrooted.fitting import TrainingSet
from molgauge_estimators.unrooted.liquid import ROOM_KELVIN
from molgauge_estimators.unrooted.readout import Readout
from molgauge_estimators.unrooted.rehearsal import everyday_structures
from molgauge_estimators.unrooted.transforms import ESTIMATED
from molgauge_gm.unrooted import Network, Observations, Schedule
from molgauge_structures import Floats
from recipes import unrooted_adapted as adapted
from recipes.last_layer import LastLayer
from recipes.shipping import POLYMER_SOURCES, arguments, canonical_or_empty, ship
from recipes.unrooted_adapted import COLUMNS, READOUT
from recipes.unrooted_rows import Data

NAME = f"{UnrootedGraphMachine.id}-polymers"
_SOURCES = (
    f"{POLYMER_SOURCES} refractiveindex.info (Polyanskiy, Sci. Data 2024; CC0); "
    "jordanwmckee/polymer-selector; Afzal et al. 2020. It goes on from the model of liquids. "
    "Its thermal expansion is assumed, not learnt."
)
_MEASURED = "polymers", "polymers_more", "polymer_densities"
_SIMULATED = frozendict(refractive_index="refractive_index_sim", density="density_sim_g_cm3")
_SIDE_TASKS = [ESTIMATED + name for name in _SIMULATED]
_FIRST_READOUT = Readout(dict.fromkeys([*COLUMNS, "refractive_index_slope", *_SIDE_TASKS]))
_PRETRAINING = Schedule(epochs=30, rate=0.003, decay=0.1, batch=96)
_ADAPTING = Schedule(epochs=30, rate=0.004, decay=0.3, batch=40, gross=3)
_MADE_UP, _FOLDS, _MOST_WEIGHT = 2000, 4, 20
_WITH_SLOPE = Readout(dict.fromkeys([*COLUMNS, "refractive_index_slope"]))
_IMPLAUSIBLE = 0.1
"""The share by which a density may differ from the first network's. Some are off by a third."""

CELSIUS_RANGE = 0.0, 60.0
EXPANSION, EXPANSION_DOUBT = 4.5e-4, 3e-4
"""Of the volume, in 1/K. A glass has about 2e-4 and a rubber about 7e-4, and we know not which."""


def pretrained(data: Data) -> State:
    """It sees no measured polymer, even as simulated, so every fold can start from it."""
    data = data.without(pd.concat(data.read(f"reference/{name}")["smiles"] for name in _MEASURED))
    simulated, random = data.read("reference/polymers_simulated"), np.random.default_rng(0)
    made_up = map(canonical_or_empty, everyday_structures(_MADE_UP, True, random))
    molecules = Molecules([*simulated["smiles"], *filter(None, dict.fromkeys(made_up))])
    teacher, count = Ensemble(adapted.liquids().parts[0].state), len(molecules)
    room, hottest = np.full(count, ROOM_KELVIN), np.full(count, CELSIUS_RANGE[1] + ZERO_CELSIUS)
    assert isinstance(teacher.readout, Readout)
    liquid = teacher.readout.liquid(
        teacher.outputs(teacher.featurised(molecules))[0], molecules, room
    )
    slope = -EXPANSION * _index_by_log_density(liquid.refractive_index)
    lessons = [(name, room, getattr(liquid, name), 0.5) for name in COLUMNS]
    lessons += [("refractive_index_slope", kelvin, slope, 0.1) for kelvin in (room, hottest)]
    for name, column in _SIMULATED.items():
        values = np.r_[simulated[column], np.full(count - len(simulated), np.nan)]
        lessons.append((ESTIMATED + name, room, values, 1.5))
    observations = Observations.joined(
        [
            _FIRST_READOUT.observations(
                _FIRST_READOUT.names.index(name),
                np.arange(count),
                kelvin,
                values,
                np.full(count, weight),
            )
            for name, kelvin, values, weight in lessons
        ]
    )
    visits = np.where(np.arange(count) < len(simulated), 1, 0.4)
    learnt = TrainingSet(_FIRST_READOUT, molecules, observations, visits)
    start = teacher.network_for(0, _FIRST_READOUT)
    trainer = learnt.trainer(start.rounds)
    network = trainer.fit(start, _PRETRAINING, random)
    return learnt.state([stored(network, _FIRST_READOUT, trainer.molecules, observations)])


def measured_rows(data: Data, first: Ensemble) -> pd.DataFrame:
    """One value of each target for each polymer: its sources' mean, by their precision."""
    rows = pd.concat(_opinions(data, first)).dropna()
    # What a unit's drawing cannot tell, such as tacticity, is not averaged away by more sources.
    rows = rows.assign(precision=rows["doubt"] ** -2, sum=rows["value"] / rows["doubt"] ** 2)
    sums = rows.groupby(["smiles", "target"], as_index=False)[["sum", "precision"]].sum()
    weight = _MOST_WEIGHT / (1 + (_MOST_WEIGHT - 1) / sums["precision"])
    return sums.assign(value=sums["sum"] / sums["precision"], weight=weight, kelvin=ROOM_KELVIN)


def _opinions(data: Data, first: Ensemble) -> Iterator[pd.DataFrame]:
    """Each file's values at 20 °C, with a `doubt` that is 1 for an ordinary one."""
    n, density = COLUMNS.values()

    def values(rows: pd.DataFrame, target: str, doubt: object) -> pd.DataFrame:
        return rows[["smiles"]].assign(target=target, value=rows[COLUMNS[target]], doubt=doubt)

    rows = data.read("reference/polymers")
    disputed = (rows["reported_max"] - rows["reported_min"]).fillna(0).clip(upper=0.06) / 0.03
    # Films of conjugated polymers are birefringent and absorb, so a high index is a rough one.
    yield values(rows, n, np.hypot(1, disputed) + (rows[n] - 1.65).clip(lower=0) / 0.07)
    yield values(rows, "density", 1.0)
    more = data.read("reference/polymers_more").query("source != 'spacier'")  # those are repeats
    warmth = (more["temperature_K"] - ROOM_KELVIN).fillna(0)
    more = more.assign(
        refractive_index=more[n] + EXPANSION * _index_by_log_density(more[n]) * warmth,
        doubt=np.where(
            more["note"].str.contains("doubtful|birefringent|cycl|cross|printed"), 3, 0.7
        ),
    )
    more = more[more["doubt"] == more.groupby("smiles")["doubt"].transform("min")]
    more["doubt"] /= np.sqrt(more.groupby("smiles")[n].transform("size"))
    more = more.groupby("smiles", as_index=False)[[n, "doubt"]].median()
    yield values(more, n, more["doubt"])
    more = data.read("reference/polymer_densities")
    more = more[~more["smiles"].isin(rows.dropna(subset=density)["smiles"])]
    answer = first.answer(Molecules(list(more["smiles"])), np.array(ROOM_KELVIN))
    expected = answer.values[:, _FIRST_READOUT.names.index("density")]
    more = more[abs(more[density] / expected - 1) < _IMPLAUSIBLE]
    doubt = np.where(more["source"] == "mafa-exp", 3, 1) + more["density_spread_g_cm3"] / 0.03
    yield values(more, "density", doubt)


def polymer_model(data: Data, start: State) -> Model:
    first = Ensemble(start)
    measured = adapted.measurements(measured_rows(data, first))
    training = adapted.training_of(measured)
    learnt, molecule = TrainingSet.of(READOUT, training)
    population = Molecules(list(data.read("reference/polymers_simulated")["smiles"]))
    hints = first.networks[0].weights["out"][:, [*map(_FIRST_READOUT.outputs.index, _SIDE_TASKS)]]
    columns = [READOUT.outputs.index(name) for name in ("refraction", "volume")]
    layer = LastLayer.of(
        first.network_for(0, READOUT), columns, hints, first.featurised(population)
    )
    fold_of = training.folds(_FOLDS)
    parts = [learnt, *(learnt.without(molecule[fold_of == fold]) for fold in range(_FOLDS))]
    state, *judges = (
        adapted.state_of([layer.fitted(each), _adapted(layer.network, each)], each)
        for each in parts
    )
    # With this, a model that is adapted from it rehearses its expansion too.
    kelvin = [each + ZERO_CELSIUS for each in CELSIUS_RANGE]
    state = {**state, "kelvin_ranges": dict.fromkeys(COLUMNS, kelvin)}
    return _with_unknown_expansion(
        adapted.model_of(measured, state, judges, fold_of, CELSIUS_RANGE)
    )


def _adapted(start: Network, data: TrainingSet) -> Network:
    """The expansion is learnt again beside the measurements, or it would drift."""
    index = data.observations.take(data.observations.target == 0)
    slope = -EXPANSION * _index_by_log_density(index.value * READOUT.transforms[0].tolerance)
    weights = np.full(len(slope), 0.1)
    slopes = _WITH_SLOPE.observations(len(COLUMNS), index.molecule, index.kelvin, slope, weights)
    both = Observations.joined([data.observations, slopes])
    trainer = replace(data, readout=_WITH_SLOPE, observations=both).trainer(start.rounds)
    return trainer.fit(start, _ADAPTING, np.random.default_rng(0))


def _with_unknown_expansion(model: Model) -> Model:
    """All rows are at 20 °C, so their errors cannot show how the interval must widen from there."""
    evidence = dict(model.evidence)
    for name, known in model.evidence.items():
        calibration = known.calibration
        assert calibration
        usual = np.asarray(np.median(known.examples.measured))
        change = float(usual if name == "density" else _index_by_log_density(usual))
        warmth = CELSIUS_RANGE[1] + ZERO_CELSIUS - ROOM_KELVIN
        narrow = calibration.typical * min(calibration.known_ratio or 1, 1)
        widened = calibration.widened(warmth, 1 + EXPANSION_DOUBT * warmth * change / narrow)
        evidence[name] = replace(known, calibration=widened)
    return replace(model, evidence=evidence)


def _index_by_log_density(n: Floats) -> Floats:
    """dn / d ln(density), by Lorentz and Lorenz."""
    return (n**2 - 1) * (n**2 + 2) / (6 * n)


def main() -> None:
    data = Data(arguments(__doc__).data)
    ship(polymer_model(data, pretrained(data)), NAME, _SOURCES)


if __name__ == "__main__":
    main()
