"""Rebuild the shipped linear equations: the critical constants, and the refractive index."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import molgauge
from molgauge import Model, Molecules
from molgauge_structures import Bools
from recipes.shipping import CRITPROP_SOURCES, LIQUID_SOURCES, arguments, rows_where, ship

# Critical pressure falls off with size much as 1/N, which a line follows only in the logarithm.
CRITICAL_OPTIONS: dict[str, dict[str, Any]] = {
    "critical_temperature_K": {"descriptors": ("fast", "3d")},
    "critical_pressure_bar": {"descriptors": ("fast", "3d"), "log": True},
    "acentric_factor": {"descriptors": ("fast", "3d")},
}
REDMOND_THOMPSON = ("Polarizability", "Unsaturation", "MolWt")
OPTIONS = CRITICAL_OPTIONS | {
    # Their terms alone suit only C, H and O. The other three are the best that selection finds.
    "refractive_index": {"descriptors": (*REDMOND_THOMPSON, "MLFER_E", "Mi", "nF")},
}


def has_carbon(molecules: Molecules) -> Bools:
    graphs = molecules.graphs
    return np.isin(np.arange(len(molecules)), graphs.molecule[graphs.element == 6])


def usable(frame: pd.DataFrame, target: str) -> pd.DataFrame:
    """The organic compounds that have a value."""
    return rows_where(frame.dropna(subset=target), has_carbon)


def train(frame: pd.DataFrame, target: str, jobs: int | None = None) -> Model:
    """`target` is a key of `OPTIONS`, and a column of the frame."""
    return molgauge.train(usable(frame, target), "mlr", target, options=OPTIONS[target], jobs=jobs)


def critical_tables(data: Path) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The rows to train on, and those that a model may show."""
    names = "reference/critprop_benchmark.csv", "may_ship/boiling_critical.csv"
    return pd.read_csv(data / names[0]), pd.read_csv(data / names[1])


if __name__ == "__main__":
    given = arguments(__doc__)
    reference, public = critical_tables(given.data)
    for stem in CRITICAL_OPTIONS:
        ship(train(reference, stem, given.jobs), f"mlr-{stem}", CRITPROP_SOURCES, public)
    liquids = pd.read_csv(given.data / "reference" / "liquids.csv")
    public = pd.read_csv(given.data / "may_ship" / "liquids_crc.csv")
    ship(train(liquids, "refractive_index", given.jobs), "mlr-liquids", LIQUID_SOURCES, public)
