"""Rebuild the shipped radial-basis networks for the critical constants."""

import pandas as pd

import molgauge
from molgauge import Model
from recipes.mlr import CRITICAL_OPTIONS, critical_tables, usable
from recipes.shipping import CRITPROP_SOURCES, arguments, ship

# Twice the paper's ten descriptors: no one has to read a network's terms, and ten limit it.
OPTIONS = {
    stem: options | {"terms": 20, "collinear": 0.95} for stem, options in CRITICAL_OPTIONS.items()
}


def train(frame: pd.DataFrame, target: str, jobs: int | None = None) -> Model:
    """`target` is a key of `OPTIONS`, and a column of the frame."""
    rows = usable(frame, target)
    return molgauge.train(rows, "rbf-network", target, options=OPTIONS[target], jobs=jobs)


if __name__ == "__main__":
    given = arguments(__doc__)
    reference, public = critical_tables(given.data)
    for stem in OPTIONS:
        ship(train(reference, stem, given.jobs), f"rbf-network-{stem}", CRITPROP_SOURCES, public)
