"""Rebuilds the unrooted graph machines: for liquids, polymers, boiling points and the phase."""

import warnings
from typing import Any

import pandas as pd

import molgauge
from molgauge import Model
from molgauge_estimators import phase
from molgauge_estimators.unrooted import UnrootedGraphMachine
from recipes.shipping import LIQUID_SOURCES, arguments, ship
from recipes.unrooted_rows import Data, with_refractions

_ID = UnrootedGraphMachine.id
_OPTICAL = ["refractive_index", "density", "molar_refraction", "polarizability"]
_THERMAL = ["boiling_point", "critical_temperature", "critical_pressure", "acentric_factor"]
_THERMAL_SOURCES = (
    "CritProp, by Biswas, Chung, Ramirez, Wu and Green, J. Chem. Inf. Model. 2023 (CC BY 4.0); "
    "the CRC Handbook, IUPAC critical reviews and the PSRK appendix through the chemicals package "
    "1.5.2 (Caleb Bell, MIT). As side tasks, the liquids of the refractive-index model."
)
_POLYMER_SOURCES = (
    "polymerdatabase.com through matthart97/MatSciCuration_TBV; s-nanjo/Spacier (BSD-3); "
    "Article-HRIP/HRIP-article-SI (MIT); KanHatakeyama/RefractiveIndexGPT (MIT); simulations from "
    f"RadonPy/RadonPy (BSD-3). Adapted from a model of liquids: {LIQUID_SOURCES}"
)


def optical_model(data: Data, jobs: int | None) -> Model:
    return _train(data.optical(), jobs, networks=4, distilled_width=64).only(_OPTICAL)


def thermal_model(data: Data, jobs: int | None) -> Model:
    return _train(data.thermal(), jobs, networks=4, epochs=50, distilled_width=64).only(_THERMAL)


def polymer_start(data: Data, jobs: int | None) -> Model:
    return _train(data.optical(), jobs, networks=4)


def polymer_model(data: Data, start: Model, jobs: int | None) -> Model:
    return _train(data.polymers(), jobs, start, networks=8, epochs=30).only(_OPTICAL[:2])


def phase_model(data: Data, jobs: int | None) -> Model:
    return _train(data.phase(), jobs, networks=3, rounds=2, width=48, distilled_width=32)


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
    phase_model(data, jobs).only(()).save(phase.MODEL_FILE)
    public = with_refractions(data.read("may_ship/liquids_crc"))
    ship(optical_model(data, jobs), f"{_ID}-optical", LIQUID_SOURCES, public)
    public = data.read("may_ship/boiling_critical")
    ship(thermal_model(data, jobs), f"{_ID}-thermal", _THERMAL_SOURCES, public)
    ship(polymer_model(data, polymer_start(data, jobs), jobs), f"{_ID}-polymers", _POLYMER_SOURCES)


if __name__ == "__main__":
    main()
