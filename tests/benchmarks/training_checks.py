"""False alarms and catches in training: python -m tests.benchmarks.training_checks DATA_FOLDER"""

import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

import molgauge
from molgauge.training.outliers import without_outliers

SIZES = 15, 40, 150
COLUMNS = [
    ("liquids", "refractive_index", "refractive_index"),
    ("liquids", "density_g_cm3", "density"),
    ("polymers", "refractive_index", "refractive_index"),
    ("viscosity", "viscosity_mPa_s", "viscosity"),
    ("vapour_pressure", "pressure_Pa", "vapour_pressure"),
    ("surface_tension", "surface_tension_mN_m", "surface_tension"),
    ("melting_points", "melting_point_K", "melting_point"),
    ("critprop_benchmark", "critical_pressure_bar", "critical_pressure"),
    ("critprop_benchmark", "boiling_point_K", "boiling_point"),
]


def trial(table, column, name, registry):
    """What becomes of a table as it is, and with one value made ten times as large."""
    try:
        data = molgauge.read_measurements(table, column, name)
    except molgauge.MolgaugeError as error:
        print(error, file=sys.stderr)
        return {"stopped": 1}
    values, entry = data.values.copy(), len(data) // 2
    values[entry] *= 10
    spoilt = without_outliers(replace(data, values=values), registry)
    found = {"rows": len(data), "left out": len(data) - len(without_outliers(data, registry))}
    scale = "logarithmic" if data.properties[0].logarithmic else "linear"
    return found | {f"planted, {scale}": 1, f"caught, {scale}": data.rows[entry] not in spoilt.rows}


def main(folder):
    registry, records = molgauge.Registry.installed(), []
    for file, column, name in COLUMNS:
        whole = pd.read_csv(Path(folder, "reference", f"{file}.csv")).dropna(subset=column)
        whole = whole.filter(["smiles", "temperature_K", column])
        for size in SIZES:
            chosen = np.random.default_rng(size + 1).permutation(whole.smiles.unique())[:size]
            table = whole[whole.smiles.isin(chosen)]
            for taken_as, called in (("built-in", name), ("own", "own")):
                outcome = trial(table, column, called, registry)
                records.append({"as": taken_as, "tables": 1, "stopped": 0} | outcome)
    print(pd.DataFrame(records).groupby("as").sum().astype(int).to_string())


if __name__ == "__main__":
    main(*sys.argv[1:])
