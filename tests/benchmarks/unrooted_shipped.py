"""The shipped unrooted graph machines: everyday liquids, adapting, CPU time and size."""

import sys
import time
import timeit
import warnings
from pathlib import Path

import pandas as pd
from tests.benchmarks.unrooted_scores import scored, show

import molgauge
from recipes.shipping import MODELS

N = "refractive_index"


def everyday(folder):
    """A fit, and not a test: the model has learnt these rows."""
    rows = pd.read_csv(folder / "reference" / "best_measured.csv")
    scores = scored(rows, None, properties=[N, "density"], temperature="temperature_C")
    scores = scores.assign(error=scores["error"].abs(), inside=scores["verdict"] == "inside")
    figures = {"error": ["mean", "max"], "inside": "mean", "half_width": "median"}
    show("The best measured liquids", scores.groupby("property").agg(figures))


def known_liquids(folder):
    rows = pd.read_csv(folder / "reference" / "liquids.csv")[["smiles"]]
    inside = molgauge.predict(rows, N, jobs=1)[f"{N}_domain"] == "inside"
    print(f"liquids with a measured n, inside: {inside.mean():.1%}")


def adapting(folder):
    """How far ten new rows move the answers for what a model knew."""
    disputed = pd.read_csv(folder / "reference" / "liquids_disputed.csv").rename(columns={"crc": N})
    simulated = pd.read_csv(folder / "reference" / "polymers_simulated.csv")
    simulated[N] = simulated["refractive_index_sim"]
    for name, new, known in (
        ("liquids", disputed, "may_ship/liquids_crc"),
        ("polymers", simulated.dropna(subset=N).sample(10, random_state=0), "reference/polymers"),
    ):
        start, smiles = (
            f"unrooted-graph-machine-{name}",
            pd.read_csv(folder / f"{known}.csv").smiles,
        )
        model = molgauge.train(new[["smiles", N]][:10], target=N, start_from=start, jobs=1)
        before, after = (molgauge.predict(list(smiles), N, each, jobs=1) for each in (start, model))
        moves = (after[f"{N}_pred"] - before[f"{N}_pred"]).abs()
        show(f"Moves of the known {name}", moves.describe([0.5, 0.95]))


def speed(folder):
    smiles = pd.read_csv(folder / "may_ship" / "liquids_crc.csv")["smiles"]
    model = molgauge.load_model(MODELS / "unrooted-graph-machine-liquids.molgauge")
    estimator = molgauge.Registry.installed().instantiate(model.card, model.parts[0])
    batches = [molgauge.Molecules.parse(smiles.sample(2000, random_state=n)) for n in (0, 1)]

    def work():
        return [estimator.predict(each) for each in batches]

    runs = timeit.repeat(work, timer=time.process_time, number=1)
    print(f"the network and its readout, from graphs: {min(runs) / 4000 * 1e6:.0f} µs a liquid")


if __name__ == "__main__":
    warnings.simplefilter("ignore", molgauge.DataWarning)
    for job in (everyday, known_liquids, speed, adapting):
        job(Path(sys.argv[1]))
    print(f"all shipped models: {sum(p.stat().st_size for p in MODELS.rglob('*.*')) / 1e6:.1f} MB")
