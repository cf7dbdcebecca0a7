"""How the network for the whole property sheet is trained: five teachers, then one student."""

from dataclasses import replace

import numpy as np
import pandas as pd

from molgauge import Molecules, State
from molgauge_estimators.unrooted.ensemble import Ensemble, stored
from molgauge_estimators.unrooted.fitting import TrainingSet
from molgauge_estimators.unrooted.imitation import imitated
from molgauge_estimators.unrooted.readout import Readout
from molgauge_estimators.unrooted.recombining import recombined
from molgauge_estimators.unrooted.transforms import ESTIMATED, PHYSICAL
from molgauge_gm.unrooted import Network, Observations, Schedule, Size
from molgauge_structures import Ints
from recipes.unrooted_rows import BEST_MEASURED, THERMAL

SIZE = Size(width=104, rounds=3, channels=52, hidden=128, deeper=1)
TEACHERS = 5
PROPERTIES = [name for name in PHYSICAL if name != "refractive_index_slope"]

_SIDE_TASKS = [ESTIMATED + name for name in (*THERMAL, "critical_volume")]
_LEARNT = [name for name in PROPERTIES if name not in ("molar_refraction", "polarizability")]
_READOUT = Readout(dict.fromkeys(_LEARNT + _SIDE_TASKS))
_IMPORTANCE = frozendict(
    melting_point=2.5, boiling_point=1.5, vapour_pressure=1.8, critical_volume=1.5
)

# Dropout keeps the melting points from being memorised, but blurs the precise properties.
_PRETRAINING = Schedule(epochs=44, rate=0.012, decay=0.01, batch=256, dropout=0.08)
_FINISHING = Schedule(epochs=22, rate=0.006, decay=0.01, batch=256)
DISTILLING = Schedule(epochs=26, rate=0.007, decay=0.005, batch=256)
COMPLETING = DISTILLING._replace(epochs=16, rate=0.004)
_MADE_UP, _SOLID_KELVIN = 100_000, np.array(350.0)
_IMITATED = frozendict(
    dict.fromkeys(_LEARNT, 0.25),
    melting_point=1.0,
    refractive_index=1.0,
    vapour_pressure=0.6,
    boiling_point=0.6,
)
"""The share of the teachers' answers that the student learns."""
TINY = 4
"""Heavy atoms. Water is like no other molecule, so those this small are never held out."""


def training_set(rows: pd.DataFrame) -> TrainingSet:
    """From `Data.measurements`. Liquids are met in each epoch, everyday ones several times."""
    molecule, smiles = pd.factorize(rows["smiles"])
    molecules, found = Molecules(list(smiles)), []
    for column, name in enumerate(_READOUT.names):
        values, weights = rows["value"].where(rows["target"] == name), rows["weight"]
        columns = (each.to_numpy() for each in (rows["kelvin"], values, weights))
        found.append(_READOUT.observations(column, molecule, *columns))
    visits, minor = np.zeros(len(smiles)), rows["target"].isin(["melting_point", *_SIDE_TASKS])
    visits[molecule] = 0.45
    visits[molecule[~minor]] = 1
    visits[molecules.graphs.sizes <= TINY] *= 2
    visits[molecule[rows["trust"] == BEST_MEASURED]] = 3
    return TrainingSet(_READOUT, molecules, Observations.joined(found), visits)


def favouring_tiny(data: TrainingSet) -> TrainingSet:
    """Carbon disulfide and its like have no relatives, so their own values count more."""
    is_tiny = data.molecules.graphs.sizes <= TINY
    # A doubtful critical volume would otherwise bend the density's curve, which ends in it.
    factor = np.where(data.observations.target == _READOUT.names.index("density"), 12, 3)
    weight = data.observations.weight * np.where(is_tiny[data.observations.molecule], factor, 1)
    visits = np.where(is_tiny, 1.5, 1) * data.visits
    return replace(data, observations=data.observations._replace(weight=weight), visits=visits)


def folds(molecules: Molecules) -> Ints:
    """The teacher that does not see each molecule, or -1."""
    fold = (molecules.graphs.skeleton_key >> np.uint64(32)).astype(int) % TEACHERS
    return np.where(molecules.graphs.sizes <= TINY, -1, fold)


def pretrained(data: TrainingSet, seed: int) -> Network:
    random, trainer = np.random.default_rng([seed, 0]), _weighted(data).trainer(SIZE.rounds)
    return trainer.fit(_READOUT.untrained(SIZE, trainer.molecules, random), _PRETRAINING, random)


def finished(start: Network, data: TrainingSet, seed: int) -> State:
    """With fewer visits to the molecules that have only a melting point or a side task."""
    data = replace(data, visits=np.where(data.visits < 1, 0.7, 1) * data.visits)
    return _trained(start, data, data, _FINISHING, seed)


def teacher(data: TrainingSet, fold: int) -> State:
    data = data.without(np.flatnonzero(folds(data.molecules) == fold))
    return finished(pretrained(data, fold), data, fold)


def imitation_set(teachers: State, data: TrainingSet) -> TrainingSet:
    """The teachers' answers for the molecules of `data`, and for made-up ones like them."""
    random, ensemble = np.random.default_rng(0), Ensemble(teachers)
    liquids = Molecules(
        [s for s, n in zip(data.molecules.smiles, data.visits, strict=True) if n >= 1]
    )
    made_up = [recombined(each, _MADE_UP // 2, random) for each in (liquids, data.molecules)]
    molecules = Molecules(list(dict.fromkeys(data.molecules.smiles + made_up[0] + made_up[1])))
    answers = imitated(ensemble, molecules, _READOUT, random)
    is_melting = answers.target == _READOUT.names.index("melting_point")
    is_solid = np.zeros(len(molecules), bool)
    too_high = _READOUT.transforms[_READOUT.names.index("melting_point")].scaled(_SOLID_KELVIN)
    is_solid[answers.molecule[is_melting]] = answers.value[is_melting] > too_high
    # The liquid of a solid is seldom asked about, and a sample of the rest is as good as all.
    chance = np.array([_IMITATED.get(name, 0.0) for name in _READOUT.names])[answers.target]
    chance = np.where(is_solid[answers.molecule] & ~is_melting, 0.2, 1) * chance
    kept = answers.take(random.random(len(chance)) < chance)
    return TrainingSet(_READOUT, molecules, kept, np.full(len(molecules), 0.35))


def student(start: State, data: TrainingSet, answers: TrainingSet, schedule: Schedule) -> State:
    """Learns the measurements and the teachers' `answers`, which have the last word on melting."""
    smiles = pd.Index(dict.fromkeys(data.molecules.smiles + answers.molecules.smiles))
    position = smiles.get_indexer(answers.molecules.smiles)
    visits = np.zeros(len(smiles))
    visits[position] = answers.visits
    visits[: len(data.visits)] = data.visits
    measured, taught = data.observations, answers.observations
    say = np.where(measured.target == _READOUT.names.index("melting_point"), 0.5, 1.5)
    both = Observations.joined(
        [
            measured._replace(weight=measured.weight * say),
            taught._replace(molecule=position[taught.molecule]),
        ]
    )
    joined = TrainingSet(_READOUT, Molecules(list(smiles)), both, visits)
    return _trained(Ensemble(start).networks[0], joined, data, schedule, seed=TEACHERS)


def _trained(
    start: Network, data: TrainingSet, measured: TrainingSet, schedule: Schedule, seed: int
) -> State:
    trainer = _weighted(data).trainer(SIZE.rounds)
    network = trainer.fit(start, schedule, np.random.default_rng([seed, 1]))
    return measured.state([stored(network, _READOUT, trainer.molecules, measured.observations)])


def _weighted(data: TrainingSet) -> TrainingSet:
    factors = np.array([_IMPORTANCE.get(name, 1) for name in _READOUT.names])
    weight = data.observations.weight * factors[data.observations.target]
    return replace(data, observations=data.observations._replace(weight=weight))
