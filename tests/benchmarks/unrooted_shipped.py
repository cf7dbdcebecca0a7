"""The shipped unrooted graph machines: the n-alkanes, CPU time, and the size of all models."""

import sys
import time
import timeit
from pathlib import Path

import numpy as np
import pandas as pd
from molgauge_estimators.phase import check_liquid
from tests.benchmarks.unrooted_scores import show

import molgauge
from recipes.shipping import MODELS


def alkanes():
    carbons = range(5, 101)
    values = molgauge.predict(["C" * n for n in carbons], "all").filter(like="_pred")
    values.index = carbons
    show("n-Alkanes", values.loc[[5, 10, 20, 30, 50, 100]].T)
    steps = np.sign(values.diff().dropna())
    show("Steps up and down", pd.DataFrame({"up": (steps > 0).sum(), "down": (steps < 0).sum()}))


def speed(folder):
    smiles = pd.read_csv(folder / "may_ship" / "liquids_crc.csv")["smiles"]
    optical, thermal = (_estimator(name) for name in ("optical", "thermal"))

    def refractive_index(molecules):
        batch = molgauge.Molecules(molecules.smiles)  # nothing cached but the graphs
        batch.graphs = molecules.graphs
        optical.predict(batch)
        check_liquid(batch, np.full(len(batch), 20.0))

    def all_eight(molecules):
        refractive_index(molecules)
        thermal.predict(molecules)

    for count in (2000, 1):
        molecules = molgauge.Molecules.parse(smiles.sample(count, random_state=0))
        for work in (refractive_index, all_eight):
            runs = timeit.repeat(lambda: work(molecules), timer=time.process_time, number=3)  # noqa: B023
            print(f"{work.__name__}, {count} at once: {min(runs) / 3 / count * 1e6:.1f} µs each")


def _estimator(name):
    model = molgauge.load_model(MODELS / f"unrooted-graph-machine-{name}.molgauge")
    return molgauge.Registry.installed().instantiate(model.card, model.parts[0])


if __name__ == "__main__":
    alkanes()
    speed(Path(sys.argv[1]))
    print(f"all shipped models: {sum(p.stat().st_size for p in MODELS.rglob('*.*')) / 1e6:.1f} MB")
