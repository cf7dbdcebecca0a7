from pathlib import Path

import numpy as np
import pytest

import molgauge

KNOWN = ["*CC(*)c1ccccc1", "*CC(*)(C)C(=O)OC", "*O[Si](*)(C)C", "*CC(*)Cl", "*CCO*", "*C(*)(F)F"]


@pytest.mark.filterwarnings("ignore::molgauge.DataWarning")
def test_ten_rows_move_neither_the_values_nor_the_domain_of_what_the_model_knew():
    rows, start = (
        Path(__file__).parents[1] / "data" / "ten_polymers.csv",
        "unrooted-graph-machine-polymers",
    )
    adapted = molgauge.train(rows, None, "n_ref", "n", start_from=start, jobs=1)
    before, after = (
        molgauge.Predictor("n", each).whole(KNOWN)[1]["n"] for each in (start, adapted)
    )
    np.testing.assert_allclose(after.values, before.values, atol=0.005)
    assert (after.verdicts <= before.verdicts).all()
