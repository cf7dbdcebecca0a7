"""What the recipes for ionic liquids and for polymers share. Both go on from the liquids' model."""

from dataclasses import replace

import numpy as np
import pandas as pd

from molgauge import (
    ZERO_CELSIUS,
    Conditions,
    Estimates,
    Fit,
    Measurements,
    Model,
    Molecules,
    Registry,
    State,
    Training,
    load_model,
)
from molgauge.training.fitting import fit_model
from molgauge_estimators.unrooted import UnrootedGraphMachine
from molgauge_estimators.unrooted.ensemble import Ensemble, stored
from molgauge_estimators.unrooted.fitting import TrainingSet
from molgauge_estimators.unrooted.readout import Readout
from molgauge_gm.unrooted import Network
from molgauge_structures import Ints
from recipes.shipping import MODELS
from recipes.unrooted_graph_machine import NAME as LIQUIDS

COLUMNS = frozendict(refractive_index="refractive_index", density="density_g_cm3")
"""The column of each target."""
READOUT = Readout(dict.fromkeys(COLUMNS))


def liquids() -> Model:
    """The shipped model of liquids. It has seen no salt or polymer, so a benchmark may use it."""
    model = load_model(MODELS / f"{LIQUIDS}.molgauge")
    assert not model.card.salts
    assert not model.card.polymers
    return model


def measurements(rows: pd.DataFrame) -> Measurements:
    """From `smiles`, `target`, `kelvin`, `value` and `weight`, with a row for each value."""
    is_column = rows["target"].to_numpy()[:, None] == list(COLUMNS)
    return Measurements(
        Molecules(list(rows["smiles"])),
        np.where(is_column, rows[["value"]], np.nan),
        tuple(Registry.installed().property(name) for name in COLUMNS),
        Conditions(len(rows), {"temperature": rows["kelvin"].to_numpy() - ZERO_CELSIUS}),
        np.arange(len(rows)),
        weights=is_column * rows[["weight"]].to_numpy(),
    )


def training_of(data: Measurements) -> Training:
    celsius = data.conditions.celsius
    return Training(data.molecules, data.values, celsius=celsius, weights=data.shares)


def state_of(networks: list[Network], data: TrainingSet) -> State:
    molecules = data.trainer(networks[0].rounds).molecules
    return data.state([stored(each, READOUT, molecules, data.observations) for each in networks])


def model_of(
    data: Measurements,
    state: State,
    judges: list[State],
    fold_of: Ints,
    celsius_range: tuple[float, float] | None = None,
) -> Model:
    """A state with its evidence. The judge at a row's fold has not seen that row's substance.

    Its domain is that of `data` alone: a group known only in liquids is new in a salt or a chain.
    """
    kelvin = data.conditions.kelvin
    values, spread = np.empty_like(data.values), np.empty_like(data.values)
    for fold, judge in enumerate(judges):
        rows = np.flatnonzero(fold_of == fold)
        answer = Ensemble(judge).answer(data.molecules.take(rows), kelvin[rows])
        values[rows], spread[rows] = answer.values, answer.spread
    fitted = Ensemble(state).answer(data.molecules, kelvin).values
    fit = Fit(state, Estimates(values, spread), fitted=fitted, celsius_range=celsius_range)

    class Trained(UnrootedGraphMachine):
        def fit(self, training: Training) -> Fit:
            return fit

    registry, start = Registry(), liquids()
    registry.estimators[Trained.id] = Trained
    options = {"width": start.card.options["width"], "networks": len(judges)}
    model = fit_model(data, Trained.id, options, registry=registry)
    [part] = model.parts
    elements = sorted({*(part.elements or ()), *(start.parts[0].elements or ())})
    return replace(model, parts=(replace(part, elements=elements),))
