"""Rebuild the shipped graph machine for the refractive index of liquids."""

import pandas as pd

import molgauge
from recipes.shipping import LIQUID_SOURCES, arguments, ship

OPTIONS = {"hidden": 24, "starts": 20, "keep": 14, "iterations": 80}

if __name__ == "__main__":
    given = arguments(__doc__)
    liquids = pd.read_csv(given.data / "reference" / "liquids.csv")
    model = molgauge.train(
        liquids, "graph-machine", "refractive_index", options=OPTIONS, jobs=given.jobs
    )
    public = pd.read_csv(given.data / "may_ship" / "liquids_crc.csv")
    ship(model, "graph-machine-liquids", LIQUID_SOURCES, public)
