"""A plugin's property, names and measurements need no change to the host."""

import io
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from tests.plugins import toy_property

import molgauge
from molgauge import Prediction, Refusal

TABLE = {"smiles": ["CCO", "CCO", "CCO + O"], "T (K)": [293.15, 373.15, 293.15]}
EXPECTED = pytest.approx([28, 20, np.sqrt(28 * 8)])


def registry_of(**hooks):
    hooks = {
        f"molgauge_{n}": molgauge.hookimpl(lambda each=each: each) for n, each in hooks.items()
    }
    return molgauge.Registry({"more": SimpleNamespace(**hooks), "toy": toy_property})


def predict(data, registry=None, **arguments):
    registry = registry or molgauge.Registry({"toy": toy_property})
    frame = molgauge.predict(data, "stickiness", registry=registry, jobs=1, **arguments)
    return frame.rename(columns=lambda name: name.removeprefix("stickiness_St_"))


def changed(**rules):
    return registry_of(properties=[replace(toy_property.molgauge_properties()[0], **rules)])


def test_it_reaches_python():
    rows = predict(TABLE, fractions="50;50", basis="mole")
    assert rows["pred"].tolist() == EXPECTED
    assert "neither validated nor calibrated" in rows["note"][2]


def test_it_reaches_the_command_line(install_plugin):
    install_plugin("toy_property", Path(toy_property.__file__).read_text())
    command = [sys.executable, "-m", "molgauge", "predict", "-", "-m", "sticky"]
    command += ["--fractions", "0.5;0.5", "--basis", "mole"]
    text = pd.DataFrame(TABLE).to_csv(index=False)
    done = subprocess.run(command, input=text, capture_output=True, text=True, check=True)
    assert pd.read_csv(io.StringIO(done.stdout))["stickiness_St_pred"].tolist() == EXPECTED
    assert "column 'T (K)', in K" in done.stderr


def test_a_blend_does_not_depend_on_how_it_is_written():
    ethanol = 46.069 / (46.069 + 18.015)
    cells = ["CCO + O", "O.OCC", "O + CCO + O"]
    fractions = [
        f"{ethanol};{1 - ethanol}",
        f"{1 - ethanol};{ethanol}",
        f"0.1;{ethanol};{0.9 - ethanol}",
    ]
    rows = predict({"smiles": cells, "w": fractions}, fractions="w")
    assert rows["pred"].tolist() == pytest.approx([np.sqrt(28 * 8)] * 3, rel=1e-5)
    assert rows["structure_used"].tolist() == ["CCO.O", "O.CCO", "O.CCO.O"]


def test_a_blend_is_refused_without_fractions_or_a_rule():
    assert "needs its fractions" in predict("CCO + O")["note"][0]
    assert "no mixing rule" in predict("CCO + O", changed(mixing=None), fractions="1;99")["note"][0]


def test_a_relation_serves_a_condition_and_its_absence_refuses_it():
    def doubled(prediction, components):
        return prediction.converted(components.conditions["pressure"] / 1.01325)

    registry = changed(relations={"pressure": doubled, "wavelength": None})
    assert predict("CCO", registry, pressure="2 atm")["pred"].tolist() == [56]
    assert "589.3 nm only" in predict("CCO", registry, wavelength=400)["note"][0]
    assert predict("CCO", wavelength=400)["pred"].tolist() == [28]


def failing(components, result):
    if "N" in "".join(components.molecules.smiles):
        raise RuntimeError("no licence")
    return result


@pytest.mark.parametrize(
    ("rules", "note"),
    [
        ({"check": lambda _, components: failing(components, [])}, "no licence"),
        ({"mixing": lambda blends: failing(blends.components, np.ones(len(blends)))}, "no licence"),
        ({"relations": {"pressure": lambda same, parts: failing(parts, same)}}, "no licence"),
        (
            {"mixing": lambda b: np.ones(len(b) + ("CN" in b.components.molecules.smiles))},
            "2 values",
        ),
        (
            {
                "relations": {
                    "pressure": lambda p, c: (
                        p if "CN" not in c.molecules.smiles else Prediction.of([])
                    )
                }
            },
            "0 values",
        ),
    ],
)
def test_a_faulty_rule_costs_only_its_own_rows(rules, note):
    rows = predict(["CC + O", "CN + O", "CO + O"], changed(**rules), fractions="1;99", pressure=2)
    assert rows["pred"].notna().tolist() == [True, False, True]
    assert note in rows["note"][1]


def test_a_company_resolves_its_own_numbers():
    known = {"LAB-1": "OCC", "LAB-2": Refusal("withdrawn", final=True), "LAB-3": "C(C"}
    resolver = molgauge.Resolver("registry", lambda texts: map(known.get, texts), frozenset({"CO"}))
    registry = registry_of(resolvers=[resolver])
    table = {"batch": ["a", "b", "c", "d"], "number": ["LAB-1", "LAB-2", "LAB-1", "CO"]}
    rows = molgauge.resolve(table, registry=registry)
    assert rows["structure_used"].fillna("").tolist() == ["CCO", "", "CCO", "CO"]
    assert rows["structure_note"][1] == "withdrawn"
    assert "read as SMILES" in rows["structure_note"][3]
    assert predict(["LAB-1", "LAB-3"], registry)["domain"].tolist() == ["borderline", "refused"]


def test_a_company_shows_its_own_measurements_and_blends_start_from_them():
    table = {"smiles": ["CCO", "CCO"], "T": [20, 30], "stickiness": [32, 30], "ref": ["A", "B"]}
    own = molgauge.Registry({"toy": toy_property})
    registry = registry_of(
        measurements=[molgauge.read_measurements(table, "stickiness", source="ref", registry=own)]
    )
    asked = {"smiles": ["OCC"] * 3 + ["CCO + O"], "T": [20, 25, 40, 20]}
    rows = predict(asked, registry, fractions="0.5;0.5", basis="mole")
    np.testing.assert_equal(rows["measured"].tolist(), [32, 31, np.nan, np.nan])
    assert rows["source"][:2].tolist() == ["A", "interpolated between 20 and 30 °C: A; B"]
    assert rows["pred"].tolist() == pytest.approx([28, 27.5, 26, 16])


def test_a_plugins_property_keeps_its_unit_beside_a_built_in_namesake():
    class Melting(molgauge.Estimator):
        id, predicts = "melting", ("melting_point",)

        def predict(self, molecules):
            return [80.0] * len(molecules)

    own = molgauge.Property("melting_point", "°C", "melting_point_C")
    registry = registry_of(estimators=[Melting], properties=[own])
    frame = molgauge.predict("CCO", "melting_point", "melting", registry=registry)
    assert frame["melting_point_C_pred"].tolist() == [80]


def test_a_warmer_row_does_not_change_which_method_answers():
    class Careless(toy_property.Stickiness):
        id = "careless"

        def predict(self, molecules):
            return np.ones(len(molecules))

    table, registry = {"smiles": ["CCO"] * 2, "T": [20, 30]}, registry_of(estimators=[Careless])
    assert predict(table, registry, model="careless")["pred"].tolist() == [1, 27]


def test_a_derived_property_keeps_the_doubts_of_its_base_and_has_relations_of_its_own():
    squared = molgauge.Property(
        "squared",
        derived=("refractive_index", lambda index, _: Prediction.of(index.values**2)),
        relations={"pressure": lambda same, _: same.converted(10)},
    )
    arguments = {
        "data": ["CCO", "C" * 80, "F[U](F)(F)(F)(F)F"],
        "registry": registry_of(properties=[squared]),
    }
    index = molgauge.predict(**arguments)
    rows = molgauge.predict(properties="squared", pressure=3, temperature=50, **arguments)
    np.testing.assert_allclose(
        rows["squared_pred"], 10 * index["refractive_index_pred"] ** 2, rtol=1e-5
    )
    assert rows["squared_domain"].tolist() == ["inside", "outside", "refused"]
    assert "never saw the element" in rows["squared_note"][2]
