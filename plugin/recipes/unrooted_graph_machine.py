"""Rebuilds the unrooted graph machine for molecules, which gives the whole property sheet."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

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
    Workers,
)
from molgauge.training.fitting import fit_model, held_out_scores
from molgauge_estimators.unrooted import UnrootedGraphMachine
from molgauge_estimators.unrooted.ensemble import Ensemble
from molgauge_estimators.unrooted.fitting import TrainingSet
from molgauge_estimators.unrooted.liquid import ROOM_KELVIN
from molgauge_estimators.unrooted.readout import Readout
from molgauge_structures import Bools, Floats, Ints
from recipes import unrooted_networks as networks
from recipes.shipping import CRITPROP_SOURCES, LIQUID_SOURCES, arguments, ship
from recipes.unrooted_rows import CATALOGUE_KELVIN, THERMAL, Data, with_refractions

NAME = f"{UnrootedGraphMachine.id}-liquids"
_SOURCES = (
    f"{LIQUID_SOURCES} {CRITPROP_SOURCES} Melting points: Bradley, Williams and Lang's Open "
    "Melting Point Dataset; OCHEM. Curves: the ThermoML Archive; through the chemicals package, "
    "the NIST WebBook, Landolt-Börnstein, Poling, McGarry, Perry, Viswanath and Natarajan, Jasper "
    "and Gharagheizi; Ferraz-Caetano et al. 2024 (MIT). As side tasks: Yaws's estimates, and the "
    "NIST ThermoData Engine through sungroup-sjtu/AIMS_ML."
)
_SCORED_ON = (
    "The errors are those of this network on the test molecules, with all their values, before a "
    "last short training added them."
)
_FAR_TOO_LOW_K = 50
_READOUT = Readout(dict.fromkeys(networks.PROPERTIES))


@dataclass(frozen=True)
class Distilled:
    """Networks that have learnt from some rows."""

    rows: pd.DataFrame
    teachers: Sequence[State]
    answers: TrainingSet
    student: State

    @classmethod
    def of(cls, rows: pd.DataFrame, jobs: int | None) -> Distilled:
        data, folds = networks.training_set(rows), range(networks.TEACHERS)
        teachers = Workers.of(jobs).map(partial(networks.teacher, data), folds, "Teachers")
        answers = networks.imitation_set(data.state([t["members"][0] for t in teachers]), data)
        student = networks.student(teachers[0], data, answers, networks.DISTILLING)
        return cls(rows, teachers, answers, student)

    def completed(self, rows: pd.DataFrame) -> State:
        """The student, once it has learnt further rows too."""
        data = networks.favouring_tiny(networks.training_set(rows))
        return networks.student(self.student, data, self.answers, networks.COMPLETING)

    def model(self, rows: pd.DataFrame, network: State) -> Model:
        """A network with its evidence. A teacher has held out each row, or else the student."""
        data = _measurements(rows)
        judge = np.where(self.has_seen(data.molecules.smiles), networks.folds(data.molecules), -1)
        held_out = _answers([*self.teachers, self.student], judge, data)
        is_tiny = data.molecules.graphs.sizes <= networks.TINY
        held_out.values[is_tiny] = np.nan
        state = _for_users(network)
        fitted = Ensemble(state).answer(data.molecules, data.conditions.kelvin).values
        held_out.values[_catalogue_densities(data)] = np.nan

        class Trained(UnrootedGraphMachine):
            def fit(self, training: Training) -> Fit:
                return Fit(state, held_out, fitted=fitted)

        registry = Registry()
        registry.estimators[Trained.id] = Trained
        options = {"width": networks.SIZE.width, "distilled_width": networks.SIZE.width}
        options |= {"networks": networks.TEACHERS}
        return fit_model(data, Trained.id, options, keep_outliers=True, registry=registry)

    def has_seen(self, smiles: Sequence[str]) -> Bools:
        return np.asarray(pd.Series(smiles).isin(self.rows["smiles"]))


def _measurements(rows: pd.DataFrame) -> Measurements:
    """A row for each value, with the molar refractions that n and the density imply."""
    rows = pd.concat([rows, *_refractions(rows)]).query("target in @networks.PROPERTIES")
    rows = rows.sort_values("kelvin", key=lambda each: abs(each - ROOM_KELVIN), kind="stable")
    is_column = rows["target"].to_numpy()[:, None] == networks.PROPERTIES
    return Measurements(
        Molecules(list(rows["smiles"])),
        np.where(is_column, rows[["value"]], np.nan),
        tuple(Registry.installed().property(name) for name in networks.PROPERTIES),
        Conditions(len(rows), {"temperature": rows["kelvin"].to_numpy() - ZERO_CELSIUS}),
        np.arange(len(rows)),
    )


def _catalogue_densities(data: Measurements) -> Bools:
    """These rows play no part in the calibration.

    They outnumber the measured ones, and their misprints would set the intervals.
    """
    is_catalogue = np.isclose(data.conditions.kelvin, CATALOGUE_KELVIN, rtol=0, atol=1e-6)
    is_density = np.isfinite(data.values[:, data.names.index("density")])
    return np.asarray(is_catalogue & is_density)


def _refractions(rows: pd.DataFrame) -> list[pd.DataFrame]:
    near = rows[abs(rows["kelvin"] - ROOM_KELVIN) < 3]
    both = near.pivot_table("value", "smiles", "target")[["refractive_index", "density"]].dropna()
    both = with_refractions(both.rename(columns={"density": "density_g_cm3"}).reset_index())
    return [
        both[["smiles"]].assign(target=name, kelvin=ROOM_KELVIN, value=both[stem])
        for name, stem in (
            ("molar_refraction", "molar_refraction_cm3_mol"),
            ("polarizability", "polarizability_A3"),
        )
    ]


def _for_users(network: State) -> State:
    """With the built-in properties as its targets, in place of the side tasks."""
    weights = Ensemble(network).network_for(0, _READOUT).weights
    ranges = {
        name: network["kelvin_ranges"].get(name, [ROOM_KELVIN] * 2) for name in _READOUT.names
    }
    members = [{**network["members"][0], "weights": weights}]
    return {"scales": _READOUT.scales, "kelvin_ranges": ranges, "members": members}


def _answers(states: Sequence[State], judge: Ints, data: Measurements) -> Estimates:
    """For each row, the answer of the network at the position `judge`."""
    values: Floats = np.empty_like(data.values)
    spread = np.empty_like(values)
    for position, state in enumerate(states):
        rows = np.flatnonzero(judge % len(states) == position)
        if len(rows):
            ensemble = Ensemble(_for_users(state))
            answer = ensemble.answer(data.molecules.take(rows), data.conditions.kelvin[rows])
            values[rows], spread[rows] = answer.values, answer.spread
    return Estimates(values, spread)


def ship_sheet(data: Data, checked: Distilled, rows: pd.DataFrame, network: State) -> None:
    """The card gives the errors of the student, and not those of its teachers."""
    model = checked.model(rows, network)
    scores, evidence = {}, {}
    for target in model.card.properties:
        known = model.evidence[target.name]
        examples = known.examples
        is_new = ~checked.has_seen(examples.smiles) & np.isfinite(examples.held_out)
        scores[target.name] = held_out_scores(target, examples.take(np.flatnonzero(is_new)))
        scores[target.name]["rows"] = len(examples.smiles)
        if examples.celsius is not None:  # the public values are for 20 °C
            examples = examples.take(np.flatnonzero(abs(examples.celsius - 20) < 0.01))
        evidence[target.name] = replace(known, examples=examples)
    model = Model(replace(model.card, scores=scores), model.parts, evidence)
    ship(model, NAME, f"{_SOURCES} {_SCORED_ON}", _public(data, model))


def _public(data: Data, model: Model) -> pd.DataFrame:
    """The measurements that the model may show. Their densities have no temperature, so not those.

    Handbooks give some boiling points at reduced pressure, or give a point of decomposition.
    """
    liquids = data.read("may_ship/liquids_crc")[["smiles", "refractive_index"]]
    handbook = data.read("may_ship/boiling_critical")[["smiles", *THERMAL.values()]]
    ensemble, stem = Ensemble(model.parts[0].state), THERMAL["boiling_point"]
    answer = ensemble.answer(Molecules(list(handbook["smiles"])), np.array(ROOM_KELVIN))
    expected = answer.values[:, _READOUT.names.index("boiling_point")]
    return pd.concat([liquids, handbook[~(handbook[stem] < expected - _FAR_TOO_LOW_K)]])


def main() -> None:
    given = arguments(__doc__)
    data = Data(given.data)
    checked = Distilled.of(data.without(data.test_molecules()).measurements(), given.jobs)
    rows = data.measurements()
    ship_sheet(data, checked, rows, checked.completed(rows))


if __name__ == "__main__":
    main()
