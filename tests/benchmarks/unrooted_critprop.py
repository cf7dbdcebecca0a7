"""Boiling points and critical constants on CritProp's own five random or three scaffold splits.

Each split is scored with one network that is trained as the shipped model's teachers are. To save
time, the splits share a pretraining from which the test molecules of all of them are hidden.
"""

import argparse
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from tests.benchmarks.unrooted_scores import show

from molgauge import Molecules
from molgauge_estimators.unrooted.ensemble import Ensemble
from molgauge_estimators.unrooted.liquid import ROOM_KELVIN
from recipes import unrooted_networks as networks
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
        return rows[rows[self.column] != "test"]


def errors_of(folder, start, column):
    test = Data(folder).read(BENCHMARK).query(f"{column} == 'test'")
    rows = Split(folder, column=column).without(test["smiles"]).measurements()
    ensemble = Ensemble(networks.finished(start, networks.training_set(rows), seed=0))
    values = ensemble.answer(Molecules(list(test["smiles"])), np.array(ROOM_KELVIN)).values
    values = pd.DataFrame(values, test.index, ensemble.readout.names)
    errors = {stem: (values[name] - test[stem]).abs().mean() for name, stem in THERMAL.items()}
    in_file = (pd.read_csv(folder / f"{BENCHMARK}.csv")[column] == "test").sum()
    errors = pd.Series(errors | {"answered": len(test) / in_file})
    show(column, errors)
    return errors


def main(folder, kind):
    columns, data = [f"split_{kind}{number}" for number in range(SPLITS[kind])], Data(folder)
    rows = data.read(BENCHMARK)
    seen = data.without(rows["smiles"][(rows[columns] == "test").any(axis=1)])
    start = networks.pretrained(networks.training_set(seen.measurements()), seed=0)
    ours = pd.DataFrame([errors_of(folder, start, column) for column in columns])
    theirs = pd.read_csv(folder / "reference" / "critprop_published_scores.csv")
    theirs = theirs[theirs["split"].str.startswith(kind)].groupby("property")["MAE"].mean()
    show(f"MAE over the {kind} splits", pd.DataFrame({"ours": ours.mean(), "published": theirs}))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("kind", choices=SPLITS)
    main(*vars(parser.parse_args()).values())
