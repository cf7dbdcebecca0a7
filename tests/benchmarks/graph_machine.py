"""The graph machine on the liquids: trained on their `train` rows, scored on their `test` rows."""

import argparse
import itertools
import time
from pathlib import Path

import numpy as np
import pandas as pd

import molgauge
from molgauge.training import fit_model, read_measurements
from recipes.graph_machine import OPTIONS

TARGET = "refractive_index"
PAPER_SIZES = range(6, 27, 2)


def accuracy(liquids, options, jobs):
    train, test = (liquids[liquids["split"] == side] for side in ("train", "test"))
    start = time.perf_counter()
    model = molgauge.train(train, "graph-machine", TARGET, options=options, jobs=jobs)
    seconds = time.perf_counter() - start
    rows = molgauge.predict(test, model=model)
    answered = rows.dropna(subset=f"{TARGET}_pred").assign(
        error=lambda rows: rows[f"{TARGET}_pred"] - rows[TARGET],
        covered=lambda rows: rows[TARGET].between(rows[f"{TARGET}_low"], rows[f"{TARGET}_high"]),
    )
    print(f"training {seconds:.0f} s, answered {len(answered) / len(rows):.1%}")
    groups = [("all", answered), ("confirmed", answered[answered["confirmed"] == "yes"])]
    for name, group in [*groups, *answered.groupby(f"{TARGET}_domain")]:
        print(
            f"{name:>10}: {len(group):4} rows, MAE {group['error'].abs().mean():.4f}, "
            f"RMSE {rmse(group['error']):.4f}, coverage {group['covered'].mean():.1%}"
        )
    print("test rows alone:")
    stereoisomers(answered["smiles"], *answered[[TARGET, f"{TARGET}_pred"]].to_numpy(float).T)
    print("with the training rows, each held out:")
    # The calibration's folds keep stereoisomers together, as the split does.
    examples = model.evidence[TARGET].examples
    stereoisomers(
        [*examples.smiles, *answered["smiles"]],
        np.r_[examples.measured, answered[TARGET]],
        np.r_[examples.held_out, answered[f"{TARGET}_pred"]],
    )


def stereoisomers(smiles, measured, predicted):
    graphs = molgauge.Molecules.parse(smiles).graphs
    labelled = np.flatnonzero((graphs.key != graphs.skeleton_key) & np.isfinite(predicted))
    pairs = np.array(
        [
            (one, other)
            for one, other in itertools.combinations(labelled, 2)
            if graphs.skeleton_key[one] == graphs.skeleton_key[other]
            and measured[one] != measured[other]
        ]
    )
    gaps = np.diff(measured[pairs]).ravel()
    right = gaps * np.diff(predicted[pairs]).ravel() > 0
    wide = np.abs(gaps) >= 0.003
    print(
        f"stereoisomers: {len(labelled)} rows, RMSE {rmse((predicted - measured)[labelled]):.4f}; "
        f"in order {right.mean():.0%} of {len(pairs)} pairs, "
        f"{right[wide].mean():.0%} of the {wide.sum()} that differ by 0.003 or more"
    )


def hidden_sizes(liquids, jobs):
    """The paper's Table 1, with its atom features, and the best 2 of 3 starts for its 10 of 100."""
    options = {"hidden": tuple(PAPER_SIZES), "starts": 3, "keep": 2}
    options |= {"bonding_labels": False, "stereo_increments": False}
    measurements = read_measurements(liquids[liquids["split"] == "train"], TARGET)
    workers = molgauge.Workers.of(jobs)
    model = fit_model(measurements, "graph-machine", options, workers=workers, calibrate=False)
    print(pd.DataFrame(model.tables["hidden sizes"]).round(4).to_string(index=False))


def rmse(errors):
    return np.sqrt(np.mean(errors**2))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("what", choices=["default", "recipe", "sizes"])
    parser.add_argument("--jobs", type=int)
    given = parser.parse_args()
    liquids = pd.read_csv(given.data / "reference" / "liquids.csv")
    if given.what == "sizes":
        hidden_sizes(liquids, given.jobs)
    else:
        accuracy(liquids, OPTIONS if given.what == "recipe" else {}, given.jobs)
