"""A shuffled target through every estimator: python -m tests.benchmarks.leaks DATA_FOLDER [JOBS]

Every row is there twice, so that a split which parted repeats would show as well as a selection
that saw the held-out rows. A correlation r or a Q² clearly above 0 is a leak.
"""

import sys
import warnings
from pathlib import Path

import numpy as np
import pandas as pd

import molgauge
from molgauge.validation import statistics

MOLECULES = 150
# The estimators that take no refractive index of ordinary liquids.
OTHER_DATA = {
    "zep": ("zep_acids.csv", "molar_refraction_cm3_mol"),
    "joback": ("boiling_critical.csv", "boiling_point_K"),
    "constantinou-gani": ("boiling_critical.csv", "boiling_point_K"),
}


def shuffled(path, target):
    table = pd.read_csv(path)[["smiles", target]].dropna().drop_duplicates("smiles")
    table = table.sample(min(MOLECULES, len(table)), random_state=0)
    table[target] = np.random.default_rng(0).permutation(table[target])
    return pd.concat([table, table])


def main(folder, jobs=None):
    warnings.simplefilter("ignore", molgauge.DataWarning)
    jobs = jobs and int(jobs)
    print("| Estimator | r | Q² | Q² in the model's card | Answered |\n|---|---|---|---|---|")
    for estimator in molgauge.Registry.installed().estimators:
        name, target = OTHER_DATA.get(estimator, ("liquids_crc.csv", "refractive_index"))
        table = shuffled(Path(folder, "may_ship", name), target)
        result = molgauge.compare(table, target, estimators=estimator, jobs=jobs)
        r = pd.Series(result.predictions[estimator]).corr(pd.Series(result.dataset.values))
        [evidence] = molgauge.train(table, estimator, target, jobs=jobs).evidence.values()
        own = statistics(evidence.examples.measured, evidence.examples.held_out)["R2"]
        [line] = result.ranking
        print(f"| `{estimator}` | {r:.2f} | {line.Q2:.2f} | {own:.2f} | {line.answered:.0%} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
