"""Dispersion, leaving one substance out: python -m tests.benchmarks.dispersion DATA"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd

from molgauge.relations.dispersion import dispersion_features
from molgauge_structures import Molecules
from recipes.dispersion import D_LINE, factor, left_out, read_differences


def scores(rows):
    miss = (rows["predicted"] - rows["difference"]).abs()
    return pd.Series(
        {
            "rows": len(rows),
            "substances": rows["smiles"].nunique(),
            "median %": 100 * (miss / rows["difference"].abs()).median(),
            "MAE": miss.mean(),
            "MAE, no shift": rows["difference"].abs().mean(),
            "covered %": 100 * np.mean(miss <= rows["limit"]),
        }
    )


def main(data):
    rows = read_differences(data)
    rows = left_out(rows, dispersion_features(Molecules(list(rows["smiles"]))), len(rows))
    factors = {smiles: factor(rows[rows["smiles"] != smiles]) for smiles in set(rows["smiles"])}
    rows["limit"] = rows["error"] * rows["smiles"].map(factors)
    rows["figure"] = np.where(rows["from_nm"] == D_LINE, "shift from 589 nm", "nF - nC")
    both = pd.concat([rows, rows.assign(kind="all")])
    print(both.groupby(["figure", "kind"]).apply(scores).round(5).to_string())
    return rows


if __name__ == "__main__":
    main(Path(sys.argv[1]))
