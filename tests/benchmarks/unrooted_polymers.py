"""The shipped recipe for polymers, on the five folds of the measured ones."""

import pandas as pd
from tests.benchmarks.unrooted_scores import by_verdict, scored, show, summary

from recipes.shipping import arguments
from recipes.unrooted_polymers import polymer_model, pretrained
from recipes.unrooted_rows import Data


def five_folds(data, start):
    rows = data.read("reference/polymers")
    assert len(rows) == len(pd.read_csv(data.folder / "reference" / "polymers.csv"))
    return pd.concat(
        scored(test, polymer_model(data.without(test["smiles"]), start))
        for _, test in rows.groupby("fold")
    )


if __name__ == "__main__":
    data = Data(arguments(__doc__).data)
    scores = five_folds(data, pretrained(data))
    show("Five folds", summary(scores))
    show("By verdict", by_verdict(scores))
