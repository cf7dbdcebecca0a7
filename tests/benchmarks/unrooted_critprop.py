"""The shipped recipe for boiling and critical properties, on CritProp's own eight splits."""

from dataclasses import dataclass
from functools import partial

import pandas as pd
from tests.benchmarks.unrooted_scores import by_verdict, scored, show, summary

import molgauge
from recipes.shipping import arguments
from recipes.unrooted_graph_machine import thermal_model
from recipes.unrooted_rows import THERMAL, Data

BENCHMARK = "reference/critprop_benchmark"
SPLITS = {"random": 5, "scaffold": 3}


@dataclass(frozen=True)
class Split(Data):
    """The authors' training rows as they are, stereoisomers of test molecules included."""

    column: str = ""

    def read(self, name):
        if name != BENCHMARK:
            return super().read(name)
        rows = Data(self.folder).read(name)
        return rows[rows[self.column] == "train"]


def scores_of(folder, split):
    column = f"split_{split}"
    test = Data(folder).read(BENCHMARK).query(f"{column} == 'test'")
    model = thermal_model(Split(folder, column=column).without(test["smiles"]), jobs=1)
    # From the file itself, so that rows that cannot be parsed count as unanswered.
    test = pd.read_csv(folder / f"{BENCHMARK}.csv").query(f"{column} == 'test'")
    scores = scored(test, model).assign(split=split)
    show(split, summary(scores))
    return scores


def report(folder, scores):
    published = pd.read_csv(folder / "reference" / "critprop_published_scores.csv")
    for kind in SPLITS:
        ours, theirs = (each[each["split"].str.startswith(kind)] for each in (scores, published))
        means = summary(ours, ["property", "split"]).groupby(level=0).mean()
        means["published MAE"] = theirs.groupby("property")["MAE"].mean()
        show(f"Means over the {kind} splits", means.loc[THERMAL])
        show(f"The {kind} splits pooled, by verdict", by_verdict(ours))


if __name__ == "__main__":
    given = arguments(__doc__)
    splits = [f"{kind}{number}" for kind, count in SPLITS.items() for number in range(count)]
    workers = molgauge.Workers.of(given.jobs)
    report(given.data, pd.concat(workers.map(partial(scores_of, given.data), splits, "Splits")))
