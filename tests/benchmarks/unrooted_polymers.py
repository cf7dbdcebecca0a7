"""The shipped recipe for polymers, on the five folds of the measured ones."""

import pandas as pd
from tests.benchmarks.unrooted_scores import by_verdict, scored, show, summary

from recipes.shipping import arguments
from recipes.unrooted_graph_machine import polymer_model, polymer_start
from recipes.unrooted_rows import Data

if __name__ == "__main__":
    given = arguments(__doc__)
    data = Data(given.data)
    start = polymer_start(data, given.jobs)
    folds = pd.read_csv(given.data / "reference" / "polymers.csv").groupby("fold")
    scores = pd.concat(
        scored(test, polymer_model(data.without(test["smiles"]), start, given.jobs))
        for _, test in folds
    )
    show("Five folds", summary(scores))
    show("By verdict", by_verdict(scores))
