"""The shipped measurements beside other sources: python -m tests.benchmarks.measured_values DATA

The other sources are published fits against temperature, none of which ships.
"""

import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd

from molgauge import Conditions, Molecules, Registry
from molgauge.prediction.measured import look_up
from molgauge_estimators.measured import TABLE, shipped_measurements
from molgauge_estimators.properties import PROPERTIES
from molgauge_structures import BadStructure, canonical_smiles

FITS = {
    "density": ("density_by_temperature.csv", "density_g_cm3"),
    "vapour_pressure": ("vapour_pressure.csv", "pressure_Pa"),
    "viscosity": ("viscosity.csv", "viscosity_mPa_s"),
    "surface_tension": ("surface_tension.csv", "surface_tension_mN_m"),
}


def canonical(smiles):
    try:
        return canonical_smiles(smiles)
    except BadStructure:
        return None


def main(folder):
    start = time.process_time()
    values = sum(map(len, shipped_measurements(PROPERTIES)))
    milliseconds = 1000 * (time.process_time() - start)
    print(f"{values:,} values, {TABLE.stat().st_size / 1e6:.1f} MB, read in {milliseconds:.0f} ms")
    registry = Registry.installed()
    print("| Property | Points | Median difference | 95th percentile |\n|---|---|---|---|")
    for name, (file, column) in FITS.items():
        rows = pd.read_csv(Path(folder, "reference", file))
        rows = rows[rows["kind"].isin(["fit", "wagner"]) & (rows["suspect"] == 0)]
        rows = rows.assign(smiles=rows["smiles"].map(canonical)).dropna(subset="smiles")
        at = Conditions(len(rows), {"temperature": rows["temperature_K"].to_numpy() - 273.15})
        ours, _ = look_up(registry, registry.property(name), Molecules(list(rows["smiles"])), at)
        difference = np.abs(ours / rows[column] - 1).dropna()
        median, most = difference.quantile([0.5, 0.95])
        print(f"| {name} | {len(difference)} | {median:.2%} | {most:.1%} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
