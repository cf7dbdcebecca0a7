"""Rebuild the shipped 3-6-1 network for the boiling points of aldehydes and ketones."""

import pandas as pd

import molgauge
from molgauge import Model, Molecules
from molgauge_estimators.qspr.mlp import is_saturated_carbonyl
from recipes.mlr import critical_tables
from recipes.shipping import CRITPROP_SOURCES, arguments, rows_where, ship

TARGET = "boiling_point_K"
OPTIONS = {
    "descriptors": ("carbonyl",),
    "family": "aldehydes-and-ketones",
    "hidden": 6,
    "decay": (0, 0.001, 0.01, 0.1),
    "starts": 3,
    "patience": 20,
}
_MOST_BELOW_KELVIN = 40


def family(frame: pd.DataFrame) -> pd.DataFrame:
    """The saturated acyclic aldehydes and ketones that have a boiling point."""
    return rows_where(frame.dropna(subset=TARGET), is_saturated_carbonyl)


def at_one_atmosphere(rows: pd.DataFrame) -> pd.DataFrame:
    """Without the values that were evidently taken under reduced pressure.

    Those lie over 40 K below the median of the compounds within one carbon atom of their own.
    """
    sizes = Molecules.parse(rows["smiles"]).graphs.sizes
    usual = [rows[TARGET][abs(sizes - size) <= 1].median() for size in sizes]
    # The first members rise by 35 K a carbon, and none of them needs a vacuum.
    return rows[(usual - rows[TARGET] <= _MOST_BELOW_KELVIN) | (sizes < 6)]


def train(frame: pd.DataFrame, jobs: int | None = None) -> Model:
    rows = at_one_atmosphere(family(frame))
    return molgauge.train(rows, "mlp", TARGET, options=OPTIONS, jobs=jobs)


if __name__ == "__main__":
    given = arguments(__doc__)
    reference, public = critical_tables(given.data)
    model = train(reference, given.jobs)
    ship(model, "mlp-carbonyls", CRITPROP_SOURCES, at_one_atmosphere(family(public)))
