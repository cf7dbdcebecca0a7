"""The consensus rules on the liquids: models trained on some `train` rows, scored on `test`."""

import argparse
import warnings
from pathlib import Path

import pandas as pd

import molgauge
from molgauge.commands.consensus import consensus

TARGET = "refractive_index"
ESTIMATORS = ("group-additive", "geometrical-fragments", "mlr")


def scores(rows):
    answered = rows.dropna(subset=f"{TARGET}_pred")
    measured, low, high = (answered[TARGET + end] for end in ("", "_low", "_high"))
    return {
        "answered": len(answered) / len(rows),
        "MAE": (answered[f"{TARGET}_pred"] - measured).abs().mean(),
        "coverage": measured.between(low, high).mean(),
        "median half-width": (high - low).median() / 2,
    }


def main(folder, estimators, size):
    liquids = pd.read_csv(folder / "reference" / "liquids.csv")
    train, test = (liquids[liquids["split"] == side] for side in ("train", "test"))
    train = train.sample(size, random_state=0)
    with warnings.catch_warnings(action="ignore", category=molgauge.DataWarning):
        models = {each: molgauge.train(train, each, TARGET, jobs=1) for each in estimators}
    answers = {name: molgauge.predict(test, model=model) for name, model in models.items()}
    for rule in molgauge.CONSENSUS_RULES:
        answers[rule] = consensus(test, list(models.values()), rule=rule)
    print(pd.DataFrame({name: scores(rows) for name, rows in answers.items()}).T.round(4))
    by_domain = answers["CM2"].groupby(f"{TARGET}_domain")
    print(pd.DataFrame({name: {"rows": len(rows), **scores(rows)} for name, rows in by_domain}).T)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--estimators", nargs="+", default=ESTIMATORS)
    parser.add_argument("--size", type=int, default=1500, help="training rows")
    arguments = parser.parse_args()
    main(arguments.folder, arguments.estimators, arguments.size)
