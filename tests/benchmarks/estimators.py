"""Estimators side by side, on the same held-out rows of liquids, polymers and CritProp.

Each is trained with its recipe's options where it ships a model, and with its defaults elsewhere.
"""

import argparse
import sys
import time
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd

from molgauge import Measurements, MolgaugeError, Prediction, Predictor
from molgauge.training import fit_model, read_measurements
from recipes import groups, mlr, pls, rbf_network

INDEX = "refractive_index"
SPLITS = {"random": 5, "scaffold": 3}
CHEAP = (
    *("mlr", "rbf-network", "mlp", "pls", "pls-consensus", "zep"),
    *("geometrical-fragments", "group-additive", "joback", "constantinou-gani"),
)


@dataclass
class Task:
    name: str
    frame: pd.DataFrame
    target: str
    splits: list
    """Each is a list of (train, test) masks of the frame's rows, whose test rows are pooled."""
    shipped: dict
    """The options of each estimator that ships a model for it."""
    data: Measurements = field(init=False)

    def __post_init__(self):
        self.data = read_measurements(self.frame, self.target)


def tasks(folder, kind):
    if kind == "random":
        rows = pd.read_csv(folder / "reference" / "liquids.csv")
        shipped = {"mlr": mlr.OPTIONS[INDEX], "zep": {}} | {name: {} for name in groups.TRAINED}
        splits = [[(rows["split"] == "train", rows["split"] == "test")]]
        yield Task("Liquids, n", rows, INDEX, splits, shipped)
        rows = pd.read_csv(folder / "reference" / "polymers.csv")
        splits = [[(rows["fold"] != fold, rows["fold"] == fold) for fold in range(5)]]
        yield Task("Polymers, n", rows, INDEX, splits, pls.OPTIONS)
    critprop = mlr.critical_tables(folder)[0]
    for stem in groups.PUBLISHED["constantinou-gani"]:
        rows = critprop.dropna(subset=stem)
        sides = [rows[f"split_{kind}{number}"] for number in range(SPLITS[kind])]
        # As in the recipes, only compounds of carbon are learnt from. Every test row is scored.
        organic = rows.index.isin(mlr.usable(rows, stem).index)
        splits = [[((side != "test") & organic, side == "test")] for side in sides]
        shipped = {name: {} for name in groups.PUBLISHED}
        if stem in rbf_network.OPTIONS:
            shipped |= {"mlr": mlr.OPTIONS[stem], "rbf-network": rbf_network.OPTIONS[stem]}
        yield Task(stem, rows, stem, splits, shipped)


def held_out(data, folds, estimator, options, calibrate):
    """For (train, test) masks of the measurements: each test row's value, interval and verdict."""
    pieces = []
    for train, test in folds:
        model = fit_model(data.take(train), estimator, options, calibrate=calibrate)
        held = data.take(test)
        answer = Predictor(model=model).assess(held.molecules, held.conditions)
        pieces.append((np.flatnonzero(test), answer))
    measured, result = data.values[:, 0], Prediction.assembled(len(data), pieces)
    columns = {
        "measured": measured,
        "error": result.values - measured,
        "covered": (result.low <= measured) & (measured <= result.high),
        "verdict": result.domains,
    }
    return pd.DataFrame(columns, data.rows).dropna()


def rmse(errors):
    return np.sqrt(np.mean(errors**2))


def trust(rows):
    """The share within the 95 % intervals, and how the error grows with the verdict."""
    by_verdict = rows["error"].abs().groupby(rows["verdict"]).agg(["mean", "size"])
    errors = ", ".join(f"{name} {mae:.3g} ({size})" for name, mae, size in by_verdict.itertuples())
    return f"covered {rows['covered'].mean():.1%}; MAE {errors}"


def cell(task, estimator):
    """MAE / RMSE and the share answered, as means over the splits. Details go to standard error."""
    is_shipped, scores, answers, start = estimator in task.shipped, [], [], time.process_time()
    for split in task.splits:
        folds = [[mask.to_numpy()[task.data.rows] for mask in fold] for fold in split]
        try:
            rows = held_out(task.data, folds, estimator, task.shipped.get(estimator), is_shipped)
        except MolgaugeError as error:
            print(f"{task.name}, {estimator}: {error}", file=sys.stderr)
            return ""
        asked = sum(test.sum() for _, test in split)  # unreadable structures count as unanswered
        scores.append([rows["error"].abs().mean(), rmse(rows["error"]), len(rows) / asked])
        answers.append(rows)
    rows = pd.concat(answers)
    details = [f"{time.process_time() - start:.1f} s", *[trust(rows)] * is_shipped]
    if "confirmed" in task.frame:
        confirmed = task.frame["confirmed"].to_numpy()[rows.index] == "yes"
        details.append(f"RMSE {rmse(rows['error'][confirmed]):.3g} on {confirmed.sum()} confirmed")
    print(f"{task.name}, {estimator}: {'; '.join(details)}", file=sys.stderr, flush=True)
    text = "{:.3g} / {:.3g}, {:.1%}".format(*np.nanmean(scores, axis=0))
    return f"**{text}**" if is_shipped else text


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("estimators", nargs="*", default=CHEAP, help="all but the graph machines")
    parser.add_argument("--splits", choices=SPLITS, default="random", help="of CritProp")
    given = parser.parse_args()
    table = {
        task.name: [cell(task, estimator) for estimator in given.estimators]
        for task in tasks(given.data, given.splits)
    }
    print("| Estimator |", " | ".join(table), "|\n" + "|---" * (len(table) + 1) + "|")
    for estimator, *cells in zip(given.estimators, *table.values(), strict=True):
        print(f"| `{estimator}` |", " | ".join(cells), "|")
