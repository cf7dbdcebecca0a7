import numpy as np
import pandas as pd
import pytest
from rdkit import Chem

import molgauge
from molgauge import MolgaugeError, calculator

SUFFIXES = ["pred", "low", "high", "domain", "model", "in_training", "note", "measured", "source"]


class Length(molgauge.Estimator):
    id = "length"
    predicts = ("boiling_point",)

    def predict(self, molecules):
        return [100.0 * mol.GetNumAtoms() for mol in molecules]


def test_the_users_frame_comes_back_untouched(model, registry):
    frame = pd.DataFrame({"id": ["007", None], 3: [1, 2], "SMILES": ["CCO", "?"]}, index=["a", "a"])
    before = frame.copy()
    result = molgauge.predict(frame, model=model, registry=registry)
    pd.testing.assert_frame_equal(result[list(frame)], before)
    pd.testing.assert_frame_equal(frame, before)
    assert list(result)[3:] == ["structure_used", *(f"refractive_index_{end}" for end in SUFFIXES)]


@pytest.mark.parametrize(
    "data",
    ["CCO", ["CCO"], Chem.MolFromSmiles("CCO"), pd.Series(["CCO"]), {"x": [1], "smiles": ["CCO"]}],
)
def test_any_form_of_input(data, registry_with):
    result = molgauge.predict(data, model="length", registry=registry_with(Length))
    assert result["boiling_point_K_pred"].tolist() == [300]


def test_no_rows_give_all_the_columns(model, registry):
    assert molgauge.predict([], model=model, registry=registry).shape == (0, 11)


def test_chained_predictors_overwrite_nothing(model, registry):
    frame = ["CCO"]
    for _ in range(3):
        frame = molgauge.predict(frame, model=model, registry=registry)
    assert list(frame.filter(like="_pred")) == [
        "refractive_index_pred",
        "refractive_index_composition_pred",
        "refractive_index_composition_2_pred",
    ]


def test_a_model_without_measurements_has_no_interval_and_is_not_inside(registry_with):
    row = molgauge.predict("CCO", model="length", registry=registry_with(Length)).iloc[0]
    assert row[["boiling_point_K_low", "boiling_point_K_in_training"]].isna().all()
    assert row["boiling_point_K_domain"] == "borderline"


@pytest.mark.parametrize(
    ("on_ethane", "note"),
    [
        (lambda: 1 / 0, "faulty failed: ZeroDivisionError"),
        (list, "faulty failed: ValueError: it returned 0 values"),
        (lambda: [np.nan], "faulty gave no number"),
        (lambda: [-5.0], "faulty gave an impossible value"),
        (lambda: [molgauge.Refusal("too short")], "too short"),
    ],
)
def test_an_estimators_fault_costs_only_its_own_rows(on_ethane, note, registry_with):
    class Faulty(Length):
        id = "faulty"

        def predict(self, molecules):
            answers = [on_ethane() if s == "CC" else [100.0 * len(s)] for s in molecules.smiles]
            return [value for answer in answers for value in answer]

    rows = molgauge.predict(
        ["C", "CCC", "CC", "CCCC"], model="faulty", registry=registry_with(Faulty)
    )
    np.testing.assert_array_equal(rows["boiling_point_K_pred"], [100, 300, np.nan, 400])
    assert rows["boiling_point_K_note"][2].startswith(note)


def test_workers_and_batches_change_nothing(model, registry, liquids, monkeypatch):
    smiles = ["", *liquids["smiles"]]
    whole = molgauge.predict(smiles, model=model, registry=registry, jobs=1)
    monkeypatch.setattr(calculator.Calculator, "batch_rows", 20)
    monkeypatch.setattr(calculator, "_ROWS_WORTH_A_POOL", 100)
    spread = molgauge.predict(smiles, model=model, registry=registry, jobs=2)
    pd.testing.assert_frame_equal(whole, spread)


def test_a_model_is_not_passed_off_as_valid_at_another_temperature(model, registry):
    frame = {"smiles": ["CCO"] * 3, "t": ["20", "25", ""]}
    rows = molgauge.predict(frame, model=model, temperature="t", registry=registry)
    assert rows["refractive_index_pred"].notna().tolist() == [True, False, False]
    assert "20 °C only" in rows["refractive_index_note"][1]
    assert "missing" in rows["refractive_index_note"][2]


@pytest.mark.filterwarnings("ignore:.*too few held-out rows")
def test_copolymers_are_blended_by_weight_and_say_so(train, registry):
    units = ["*C*", "*CCO*", "*CC(*)C", "*CC(*)Cl", "*CC(*)O", "*CCCO*"]
    model = train({"smiles": units, "y": [1.0, 2.0, 1.0, 3.0, 2.0, 1.7]}, "y")
    cases = {
        "0.75;0.25": None,
        "75 ; 25": None,
        "": "needs its fractions",
        "0.5": "1 fractions",
        "1;1": "add up",
    }
    frame = {"smiles": ["*CC*.*CC(*)Cl"] * len(cases), "w": list(cases)}
    rows = molgauge.predict(frame, model=model, fractions="w", registry=registry)
    pure = molgauge.predict(["*CC*", "*CC(*)Cl"], model=model, registry=registry)["y_pred"]
    np.testing.assert_allclose(rows["y_pred"][:2], pure @ [0.75, 0.25], rtol=1e-6)
    assert rows["y_low"].isna().all()
    for note, cause in zip(rows["y_note"], cases.values(), strict=True):
        assert (cause or "neither validated nor calibrated") in note


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"properties": "colour"}, "no property 'colour'"),
        ({"model": "oracle"}, "no estimator or model 'oracle'"),
        ({"model": "gone.molgauge"}, "no such file"),
        ({"model": "composition"}, "ships no model"),
        ({"model": "graph-machine", "properties": "density"}, "predicts refractive_index, not"),
        ({"model": "graph-machine", "options": {"hidden": 3}}, "only in training"),
        ({"model": "graph-machine", "neighbours": -1}, "neighbours"),
    ],
)
def test_a_wrong_request_is_a_clear_error(arguments, message, registry):
    with pytest.raises(MolgaugeError, match=message):
        molgauge.predict("CCO", registry=registry, **arguments)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [({"properties": ["all", "densty"]}, "no property"), ({"options": {"a": 1}}, "no option")],
)
def test_no_part_of_a_request_goes_unchecked(arguments, message):
    with pytest.raises(MolgaugeError, match=message):
        molgauge.predict([], **arguments)


def test_a_lone_structure_in_a_dictionary_is_one_row():
    assert molgauge.predict({"smiles": "CCO"})["smiles"].tolist() == ["CCO"]


def test_a_path_without_an_ending_is_a_missing_file():
    with pytest.raises(molgauge.MolgaugeError, match="no such file"):
        molgauge.predict("data/liquids")
