"""Rebuild the shipped PLS model and PLS consensus for the refractive index of polymers."""

from typing import Any

import pandas as pd

import molgauge
from molgauge import Model
from recipes.shipping import POLYMER_SOURCES, arguments, ship

OPTIONS: dict[str, dict[str, Any]] = {
    "pls": {"published": 1, "log": True},
    "pls-consensus": {"published": True, "log": True},
}


def train(frame: pd.DataFrame, estimator: str, jobs: int | None = None) -> Model:
    """`estimator` is a key of `OPTIONS`."""
    options = OPTIONS[estimator]
    return molgauge.train(frame, estimator, "refractive_index", options=options, jobs=jobs)


if __name__ == "__main__":
    given = arguments(__doc__)
    polymers = pd.read_csv(given.data / "reference" / "polymers.csv")
    for name in OPTIONS:
        ship(train(polymers, name, given.jobs), f"{name}-polymers", POLYMER_SOURCES)
