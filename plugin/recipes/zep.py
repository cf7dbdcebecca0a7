"""Rebuild the shipped ZEP lines: on the paper's acids, and on measured refractive indices."""

import pandas as pd

import molgauge
from molgauge import Model
from molgauge_estimators.zep import families
from recipes.shipping import LIQUID_SOURCES, arguments, rows_where, ship

REPORTED = ["molar_refraction_cm3_mol", "polarizability_A3"]
_PAPER = (
    "The tables of 'QSPR Models for the Molar Refraction, Polarizability and Refractive Index of "
    "Aliphatic Carboxylic Acids Using the ZEP Topological Index', with ZEP recomputed. The values "
    "are as reported there, and look computed rather than measured."
)


def train(frame: pd.DataFrame, targets: str | list[str], jobs: int | None = None) -> Model:
    acids = rows_where(frame, lambda molecules: families(molecules)[0] != "")
    return molgauge.train(acids, "zep", targets, jobs=jobs)


if __name__ == "__main__":
    given = arguments(__doc__)
    printed = pd.read_csv(given.data / "may_ship" / "zep_acids.csv")
    # Four acids have their polarizability in a table of its own.
    printed = printed.groupby("smiles", as_index=False)[REPORTED].first()
    ship(train(printed, REPORTED, given.jobs), "zep-acids", _PAPER, printed)
    # The paper's refractive indices lie 0.011 above measurement.
    liquids = pd.read_csv(given.data / "reference" / "liquids.csv")
    public = pd.read_csv(given.data / "may_ship" / "liquids_crc.csv")
    ship(train(liquids, "refractive_index", given.jobs), "zep-liquids", LIQUID_SOURCES, public)
