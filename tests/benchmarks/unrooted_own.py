"""The unrooted graph machine on a user's own data, with default options."""

import argparse
import time
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from tests.benchmarks.unrooted_scores import scored, show, summary

import molgauge

ESTIMATOR, N = "unrooted-graph-machine", "refractive_index"
FOLDS = 5


def read(folder, name):
    rows = pd.read_csv(folder / "reference" / f"{name}.csv")
    return rows.query("suspect == 0") if "suspect" in rows else rows


def train_and_score(train, test, target, **conditions):
    start, columns = time.process_time(), ["smiles", target, *conditions.values()]
    model = molgauge.train(train[columns], ESTIMATOR, target, jobs=1, **conditions)
    print(f"{len(train)} rows took {time.process_time() - start:.0f} s of CPU time")
    return scored(test[columns], model, **conditions)


def liquids(folder):
    """n alone."""
    rows = read(folder, "liquids")
    test = rows.query("split == 'test'")
    scores = train_and_score(rows.query("split == 'train'"), test, N)
    show("By whether confirmed", summary(scores, test["confirmed"].to_numpy()))
    show("All rows", summary(scores))


def curve(folder):
    """Surface tension under a name of one's own, which gets no physics."""
    rows = read(folder, "surface_tension").rename(columns={"surface_tension_mN_m": "mine"})
    at = {"temperature": "temperature_K"}
    test = rows["split"] == "test"
    show("Test rows", summary(train_and_score(rows[~test], rows[test], "mine", **at)))
    molecule = pd.factorize(rows["smiles"].str.replace(r"[/\\@]", "", regex=True))[0]
    fold = np.random.default_rng(0).permutation(molecule.max() + 1)[molecule] % FOLDS
    folds = [train_and_score(rows[fold != k], rows[fold == k], "mine", **at) for k in range(FOLDS)]
    show("Cross-validation", summary(pd.concat(folds)))


def decades(folder):
    """Vapour pressures at 25 °C under a name of one's own."""
    rows = read(folder, "vapour_pressure").query("297.5 < temperature_K < 299")
    rows = rows.groupby(["smiles", "split"], as_index=False).agg(mine=("pressure_Pa", "median"))
    test = rows["split"] == "test"
    show("Test rows", summary(train_and_score(rows[~test], rows[test], "mine")))


def small(folder):
    """n from 200 rows, three times over."""
    rows = read(folder, "liquids")
    train, test = rows.query("split == 'train'"), rows.query("split == 'test'")
    samples = [train.sample(200, random_state=seed) for seed in range(3)]
    show("Test rows", summary(pd.concat(train_and_score(each, test, N) for each in samples)))


if __name__ == "__main__":
    jobs = {each.__name__: each for each in (liquids, curve, decades, small)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("what", choices=jobs, nargs="+")
    given = parser.parse_args()
    warnings.simplefilter("ignore", molgauge.DataWarning)
    for what in given.what:
        jobs[what](given.data)
