"""Rebuild the shipped group methods: fit the trained two, and calibrate the published two."""

import pandas as pd

import molgauge
from recipes.mlr import critical_tables, has_carbon
from recipes.shipping import CRITPROP_SOURCES, LIQUID_SOURCES, arguments, rows_where, ship
from recipes.unrooted_rows import THERMAL, with_refractions

TRAINED = {
    "geometrical-fragments": ["refractive_index", "density_g_cm3", "molar_refraction_cm3_mol"],
    "group-additive": ["refractive_index"],
}
PUBLISHED = {"joback": THERMAL[:3], "constantinou-gani": THERMAL}

if __name__ == "__main__":
    given = arguments(__doc__)
    liquids = with_refractions(pd.read_csv(given.data / "reference" / "liquids.csv"))
    public = with_refractions(pd.read_csv(given.data / "may_ship" / "liquids_crc.csv"))
    for estimator, targets in TRAINED.items():
        model = molgauge.train(liquids, estimator, targets, jobs=given.jobs)
        ship(model, f"{estimator}-liquids", LIQUID_SOURCES, public)
    reference, public = critical_tables(given.data)
    organic = rows_where(reference, has_carbon)
    for estimator, targets in PUBLISHED.items():
        model = molgauge.train(organic, estimator, targets, jobs=given.jobs)
        ship(model, f"{estimator}-calibrated", CRITPROP_SOURCES, public)
