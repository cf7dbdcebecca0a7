"""Rebuilds the unrooted graph machine for ionic liquids, which goes on from that for liquids."""

from functools import partial

import numpy as np
import pandas as pd

from molgauge import Model, Workers
from molgauge_estimators.unrooted import UnrootedGraphMachine
from molgauge_estimators.unrooted.ensemble import Ensemble
from molgauge_estimators.unrooted.fitting import TrainingSet
from molgauge_estimators.unrooted.rehearsal import everyday_structures
from molgauge_gm.unrooted import Network, Schedule
from recipes import unrooted_adapted as adapted
from recipes.shipping import arguments, ship
from recipes.unrooted_adapted import COLUMNS, READOUT
from recipes.unrooted_rows import Data

NAME = f"{UnrootedGraphMachine.id}-ionic-liquids"
_SOURCES = "NIST ILThermo and the NIST TRC ThermoML Archive. It goes on from the model of liquids."
_ADAPTING = Schedule(epochs=30, rate=0.002, decay=0.3, batch=96)
_COMPLETING = _ADAPTING._replace(epochs=12, rate=0.001)
_FOLDS, _REHEARSED, _REHEARSED_IN_EPOCH = 4, 3000, 300
SODIUM_D = "abs(wavelength_nm - 589.3) < 1"


def measured_rows(data: Data) -> pd.DataFrame:
    """A salt's median at 25 °C counts once, and so do all its points against temperature."""
    medians = data.read("reference/ionic_liquids")
    points = data.read("reference/ionic_liquids_by_temperature").query(SODIUM_D)
    by_kelvin = points.groupby(["smiles", points["temperature_K"].round()])
    points = by_kelvin[["temperature_K", *COLUMNS.values()]].median().reset_index("smiles")
    tables = []
    for rows in (medians, points):
        for target, column in COLUMNS.items():
            known = rows.dropna(subset=column)
            weight = 1 / known.groupby("smiles")[column].transform("size")
            values = {"kelvin": known["temperature_K"], "value": known[column], "weight": weight}
            tables.append(known[["smiles"]].assign(target=target, **values))
    return pd.concat(tables, ignore_index=True)


def salt_model(data: Data, jobs: int | None) -> Model:
    """Each of a few networks leaves out a fold. Their mean then learns all rows, and is kept."""
    measured, teacher = (
        adapted.measurements(measured_rows(data)),
        Ensemble(adapted.liquids().parts[0].state),
    )
    training, random = adapted.training_of(measured), np.random.default_rng(0)
    learnt, molecule = TrainingSet.of(READOUT, training)
    # Rehearsing neutral molecules keeps what is known of groups that few ions have.
    neutral = everyday_structures(_REHEARSED, False, random)
    both = learnt.imitating(teacher, neutral, _REHEARSED_IN_EPOCH / len(neutral), random)
    fold_of = training.folds(_FOLDS)
    folds = [molecule[fold_of == fold] for fold in range(_FOLDS)]
    work = partial(_trained, teacher.network_for(0, READOUT), _ADAPTING)
    networks = Workers.of(jobs).map(work, [both.without(each) for each in folds], "Folds")
    judges = [
        adapted.state_of([n], learnt.without(f)) for n, f in zip(networks, folds, strict=True)
    ]
    mean = {name: np.mean([n.weights[name] for n in networks], 0) for name in networks[0].weights}
    network = _trained(Network(mean, READOUT.growth), _COMPLETING, both)
    return adapted.model_of(measured, adapted.state_of([network], learnt), judges, fold_of)


def _trained(start: Network, schedule: Schedule, data: TrainingSet) -> Network:
    random = np.random.default_rng(len(data.observations.target))
    return data.trainer(start.rounds).fit(start, schedule, random)


def main() -> None:
    given = arguments(__doc__)
    ship(salt_model(Data(given.data), given.jobs), NAME, _SOURCES)


if __name__ == "__main__":
    main()
