"""A faulty plugin is named, and costs only its own rows."""

import sys

import numpy as np
import pandas as pd
import pytest
from tests.plugins.toys import plugins

import molgauge
from molgauge import Descriptor
from molgauge.testing import LIQUIDS

SMILES = ["CCO", "CCCCN", "CCCO", "CCCCO"]


def fail(error):
    raise error


FAULTS = {
    "ZeroDivisionError": lambda: [1 / 0],
    "too big": lambda: fail(molgauge.MolgaugeError("too big")),
    "SystemExit": sys.exit,
    "it returned 0 values": list,
    "it returned 2 values": lambda: [400, 400],
    "gave no number": lambda: [np.nan],
    "could not convert": lambda: ["high"],
    "impossible value": lambda: [-1],
}


@pytest.mark.parametrize("fault", FAULTS)
def test_an_estimator_loses_only_the_row_that_it_fails_on(fault):
    class Faulty(molgauge.Estimator):
        id = "faulty"
        predicts = ("boiling_point",)

        def predict(self, molecules):
            return [v for s in molecules.smiles for v in (FAULTS[fault]() if "N" in s else [400])]

    registry = molgauge.Registry(plugins(Faulty))
    rows = molgauge.predict(SMILES, "boiling_point", ["faulty", "joback"], registry=registry)
    np.testing.assert_equal(rows["boiling_point_K_pred"].tolist(), [400, np.nan, 400, 400])
    assert rows["boiling_point_K_note"][1].startswith("faulty ")
    assert fault in rows["boiling_point_K_note"][1]
    assert rows["boiling_point_K_joback_pred"].notna().all()


@pytest.mark.parametrize(
    ("form", "expected"),
    [
        (lambda values: dict(enumerate(values)), [np.nan] * 4),
        (pd.DataFrame, [3, 5, 4, 5]),
        (lambda values: np.ma.masked_equal(values, 4), [3, 5, np.nan, 5]),
    ],
    ids=["dictionary", "frame", "masked"],
)
def test_labels_and_masked_values_never_pass_for_answers(form, expected):
    class Sizes(molgauge.Estimator):
        id = "sizes"
        predicts = ("size",)

        def predict(self, molecules):
            return form(molecules.graphs.sizes)

    rows = molgauge.predict(SMILES, model="sizes", registry=molgauge.Registry(plugins(Sizes)))
    np.testing.assert_equal(rows["size_pred"].tolist(), expected)


def test_an_objection_to_any_input_stops_the_run():
    class Needy(molgauge.Estimator):
        id = "needy"
        predicts = ("density",)

        def predict(self, molecules):
            return self.descriptors.matrix(molecules, ["NotInstalled"])

    with pytest.raises(molgauge.MolgaugeError, match="no descriptor 'NotInstalled'"):
        molgauge.predict(SMILES, model="needy", registry=molgauge.Registry(plugins(Needy)))


@pytest.mark.parametrize("fault", ["ZeroDivisionError", "it returned 0 values"])
def test_a_descriptor_loses_only_the_rows_that_it_fails_on(fault, caplog):
    def mass(molecules):
        pairs = zip(molecules.smiles, molecules.molar_mass, strict=True)
        return [v for smiles, mass in pairs for v in (FAULTS[fault]() if "N" in smiles else [mass])]

    settings = {"registry": molgauge.Registry(plugins(descriptors=[Descriptor("M", "", mass)]))}
    with pytest.warns(molgauge.DataWarning, match=f"M failed: .*{fault}"):
        described = molgauge.describe(SMILES, "M", **settings)
    assert described["M"].isna().tolist() == [False, True, False, False]
    options = {"descriptors": "M,nO"}
    with pytest.warns(molgauge.DataWarning, match="left out"):
        model = molgauge.train(LIQUIDS, "mlr", "density_g_cm3", options=options, jobs=1, **settings)
    assert "descriptor M failed on" in caplog.text
    rows = molgauge.predict(SMILES, model=model, **settings)
    assert rows["density_g_cm3_pred"].isna().tolist() == [False, True, False, False]
