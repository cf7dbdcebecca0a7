"""The phase check at 20 °C, trained without the test liquids and CritProp's first test split."""

import numpy as np
import pandas as pd

from molgauge import Molecules
from molgauge_estimators.phase import PhaseCheck
from recipes.shipping import arguments
from recipes.unrooted_graph_machine import phase_model
from recipes.unrooted_rows import BOILING, MELTING, Data

KELVIN = 293.15

if __name__ == "__main__":
    given = arguments(__doc__)
    data = Data(given.data)
    liquids = data.read("reference/liquids").query("split == 'test'")
    critprop = data.read("reference/critprop_benchmark").query("split_random0 == 'test'")
    seen = data.without(pd.concat([liquids, critprop])["smiles"])
    check = PhaseCheck(phase_model(seen, given.jobs))
    for name, rows in {
        "liquids with a refractive index": liquids,
        "liquids of CritProp": critprop[
            (critprop[MELTING] < KELVIN) & (critprop[BOILING] > KELVIN)
        ],
        "solids": critprop[critprop[MELTING] > KELVIN],
        "solids that melt above 50 °C": critprop[critprop[MELTING] > KELVIN + 30],
        "gases": critprop[critprop[BOILING] < KELVIN],
    }.items():
        flags = check.flags(Molecules(list(rows["smiles"])), np.full(len(rows), 20.0))
        flagged = np.any([flag.rows for flag in flags], axis=0)
        print(f"{name}: {flagged.sum()} of {len(rows)} flagged ({flagged.mean():.1%})")
