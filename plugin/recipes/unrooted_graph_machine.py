"""Rebuilds the unrooted graph machines: for liquids, polymers, boiling points and the phase."""

import warnings
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

import molgauge
from molgauge import Model, Molecules
from molgauge_estimators import phase
from molgauge_estimators.unrooted import UnrootedGraphMachine
from molgauge_estimators.unrooted.committee import Committee
from recipes.shipping import CRITPROP_SOURCES, LIQUID_SOURCES, POLYMER_SOURCES, arguments, ship
from recipes.unrooted_rows import BOILING, MELTING, THERMAL, Data, with_refractions

_ID = UnrootedGraphMachine.id
_OPTICAL = ["refractive_index", "density", "molar_refraction", "polarizability"]
_THERMAL = ["boiling_point", "critical_temperature", "critical_pressure", "acentric_factor"]
_ROUGH: dict[str, Any] = {"networks": 3, "epochs": 25}
_FAR_TOO_LOW_K = 50
_LIQUID_MELTS_BY_K = 280


def optical_model(data: Data, jobs: int | None) -> Model:
    return _train(data.optical(), jobs, networks=16, epochs=80, distilled_width=96).only(_OPTICAL)


def thermal_model(data: Data, jobs: int | None) -> Model:
    rows = data.thermal(screened_handbook(data, jobs))
    return _train(rows, jobs, networks=8, distilled_width=64).only(_THERMAL)


def polymer_start(data: Data, jobs: int | None) -> Model:
    return _train(data.optical(), jobs, networks=8)


def polymer_model(data: Data, start: Model, jobs: int | None) -> Model:
    return _train(data.polymers(), jobs, start, networks=8, epochs=20)


def phase_model(data: Data, jobs: int | None) -> Model:
    """A known liquid without a melting point gets a first guess, lowered if that is too high."""
    rows, liquids = data.phase(screened_handbook(data, jobs)), data.optical()[["smiles"]]
    guess = _predicted(liquids, _train(rows, jobs, **_ROUGH), MELTING)
    guessed = liquids.assign(**{MELTING: np.minimum(guess, _LIQUID_MELTS_BY_K)}).dropna()
    rows = rows.set_index("smiles").combine_first(guessed.set_index("smiles"))[[BOILING, MELTING]]
    model = _train(rows.reset_index(), jobs, networks=4, rounds=2, epochs=40, distilled_width=48)
    return _with_residuals(model, rows)


def _with_residuals(model: Model, rows: pd.DataFrame) -> Model:
    [part], molecules = model.parts, Molecules(list(rows.index))
    residuals = rows.to_numpy() - Committee(part.state).answer(molecules).values
    keys, first = np.unique(molecules.graphs.key, return_index=True)
    known = {"keys": keys, "residuals": np.nan_to_num(residuals[first]).round().astype(np.int16)}
    return Model(model.only(()).card, (replace(part, state={**part.state, **known}),))


def screened_handbook(data: Data, jobs: int | None) -> pd.DataFrame:
    """Handbooks give some boiling points at reduced pressure, or give a point of decomposition.

    Left out are those far below what CritProp alone leads one to expect.
    """
    rows = data.handbook()
    judge = _train(data.critprop()[["smiles", BOILING]].dropna(), jobs, **_ROUGH)
    too_low = rows[BOILING] < _predicted(rows, judge, BOILING) - _FAR_TOO_LOW_K
    # A substance whose critical point was measured is too well studied for that.
    return rows[~too_low | rows[THERMAL[1]].notna()]


def _predicted(rows: pd.DataFrame, model: Model, stem: str) -> pd.Series:
    return molgauge.predict(rows[["smiles"]], model=model, jobs=1)[f"{stem}_pred"]


def _train(
    rows: pd.DataFrame, jobs: int | None, start: Model | None = None, **options: Any
) -> Model:
    targets = list(rows.columns[1:])
    with warnings.catch_warnings(action="ignore", category=molgauge.DataWarning):
        return molgauge.train(rows, _ID, targets, options=options, start_from=start, jobs=jobs)


def main() -> None:
    given = arguments(__doc__)
    data, jobs = Data(given.data), given.jobs
    phase.MODEL_FILE.parent.mkdir(exist_ok=True)
    phase_model(data, jobs).save(phase.MODEL_FILE)
    public = with_refractions(data.read("may_ship/liquids_crc"))
    ship(optical_model(data, jobs), f"{_ID}-optical", LIQUID_SOURCES, public)
    public = screened_handbook(data, jobs)
    sources = f"{CRITPROP_SOURCES} As side tasks, liquids: {LIQUID_SOURCES}"
    ship(thermal_model(data, jobs), f"{_ID}-thermal", sources, public)
    sources = f"{POLYMER_SOURCES} Adapted from a model of liquids: {LIQUID_SOURCES}"
    ship(polymer_model(data, polymer_start(data, jobs), jobs), f"{_ID}-polymers", sources)


if __name__ == "__main__":
    main()
