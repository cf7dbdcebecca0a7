"""Rebuild the shipped group methods: fit the trained two, and calibrate the published two."""

from pathlib import Path

import pandas as pd

import molgauge
from molgauge import STANDARD_CELSIUS, Model
from recipes.mlr import critical_tables, has_carbon
from recipes.shipping import CRITPROP_SOURCES, LIQUID_SOURCES, arguments, rows_where, ship
from recipes.unrooted_rows import THERMAL, with_refractions

TRAINED = {
    "geometrical-fragments": ["refractive_index", "density_g_cm3", "molar_refraction_cm3_mol"],
    "group-additive": ["refractive_index"],
}
STEMS = list(THERMAL.values())
PUBLISHED = {"joback": STEMS[:3], "constantinou-gani": STEMS}
_SHARED = ["melting_point_K", "critical_volume_cm3_mol", "vaporization_enthalpy_kJ_mol"]
SHEET = {"joback": [*_SHARED, "viscosity_mPa_s"], "constantinou-gani": [*_SHARED, "density_g_cm3"]}
SHEET_SOURCES = (
    "The NIST TRC ThermoML Archive; the Open Melting Point Dataset of Bradley, Williams and Lang; "
    "OCHEM; Ferraz-Caetano and others, 2024 (MIT); and the handbooks in the chemicals package."
)


def sheet_rows(data: Path) -> pd.DataFrame:
    """One organic compound and one measurement a row, with its `celsius` and its `split`."""

    def read(name: str) -> pd.DataFrame:
        return pd.read_csv(data / "reference" / f"{name}.csv")

    curves = pd.concat(map(read, ["vaporization_enthalpy", "viscosity", "density_by_temperature"]))
    rows = pd.concat(
        [
            read("melting_points").query("confirmed == 1"),
            read("critical_volume"),
            curves.query("suspect == 0").assign(
                celsius=lambda rows: rows["temperature_K"] - 273.15
            ),
            # These lie at 20 or 25 °C, which matters less than the method's own error.
            read("liquids")[["smiles", "density_g_cm3"]].dropna(),
        ],
        ignore_index=True,
    ).rename(columns={"enthalpy_kJ_mol": "vaporization_enthalpy_kJ_mol"})
    return rows_where(rows.fillna({"celsius": STANDARD_CELSIUS}), has_carbon)


def calibrate(rows: pd.DataFrame, estimator: str, targets: list[str]) -> Model:
    """A published method with the domain and the intervals of these rows."""
    rows = rows[["smiles", "celsius", *targets]].dropna(subset=targets, how="all")
    return molgauge.train(rows, estimator, targets, temperature="celsius", jobs=1)


if __name__ == "__main__":
    given = arguments(__doc__)
    liquids = with_refractions(pd.read_csv(given.data / "reference" / "liquids.csv"))
    public = with_refractions(pd.read_csv(given.data / "may_ship" / "liquids_crc.csv"))
    for estimator, targets in TRAINED.items():
        model = molgauge.train(liquids, estimator, targets, jobs=given.jobs)
        ship(model, f"{estimator}-liquids", LIQUID_SOURCES, public)
    reference, public = critical_tables(given.data)
    organic = rows_where(reference, has_carbon).assign(celsius=STANDARD_CELSIUS)
    rows = pd.concat([organic, sheet_rows(given.data)], ignore_index=True)
    sources = f"{CRITPROP_SOURCES} {LIQUID_SOURCES} {SHEET_SOURCES}"
    for estimator, targets in PUBLISHED.items():
        model = calibrate(rows, estimator, [*targets, *SHEET[estimator]])
        ship(model, f"{estimator}-calibrated", sources, public)
