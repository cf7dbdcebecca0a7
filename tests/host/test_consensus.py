import io
from dataclasses import dataclass, replace
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

import molgauge
from molgauge import calculator
from molgauge.cli import main, terminal
from molgauge.commands.consensus import Consensus, consensus

ALCOHOLS = ["C" * length + "O" for length in range(2, 24)]
AMINES = ["N" + "C(N)" * length + "N" for length in range(1, 23)]
ALCOHOL, AMINE = ALCOHOLS[10], AMINES[5]


@dataclass(frozen=True)
class Errors:
    alcohols: float = molgauge.option(0.0, "Its error on them.")
    amines: float = molgauge.option(0.0, "Its error on them.")


class Biased(molgauge.Estimator):
    """The truth is the number of heavy atoms."""

    id = "biased"
    Options = Errors

    def fit(self, training):
        return {}

    def predict(self, molecules):
        is_amine = ["N" in smiles for smiles in molecules.smiles]
        return molecules.graphs.sizes + np.where(
            is_amine, self.options.amines, self.options.alcohols
        )


REGISTRY = molgauge.Registry(
    {"toys": SimpleNamespace(molgauge_estimators=molgauge.hookimpl(lambda: [Biased]))}
)


def biased(alcohols, amines, smiles=ALCOHOLS + AMINES, **how):
    table = {"smiles": smiles, "y": molgauge.Molecules.parse(smiles).graphs.sizes}
    options = {"alcohols": alcohols, "amines": amines}
    return molgauge.train(table, "biased", "y", options=options, jobs=1, registry=REGISTRY, **how)


def combined(smiles, *models, rule="CM2"):
    return consensus(smiles, models, rule=rule, jobs=1, registry=REGISTRY)


@pytest.mark.parametrize(
    ("rule", "error"), [("CM0", 0.25), ("CM1", 0.25), ("CM2", 0.16), ("cm3", 0.1)]
)
def test_each_molecule_trusts_the_model_that_did_best_near_it(rule, error):
    frame = combined([ALCOHOL, AMINE], biased(0.1, 0.4), biased(0.4, 0.1), rule=rule)
    assert list(frame["y_pred"]) == pytest.approx([13 + error, 14 + error])
    assert list(frame["y_high"] - frame["y_pred"]) == pytest.approx([0.4, 0.4], abs=0.2)
    assert list(frame["y_biased_share"] + frame["y_biased_2_share"]) == pytest.approx([1, 1])


def test_the_interval_is_the_mean_of_the_models_own_or_none():
    models = biased(0.1, 0.1), biased(0.3, 0.3)
    apart = [molgauge.predict(ALCOHOL, model=each, registry=REGISTRY) for each in models]
    row = combined(ALCOHOL, *models).iloc[0]
    for end in ("y_low", "y_high"):
        assert row[end] == pytest.approx(0.75 * apart[0][end][0] + 0.25 * apart[1][end][0])
    uncalibrated = biased(0.3, 0.3, ALCOHOLS[6:14])
    assert np.isnan(combined(ALCOHOL, models[0], uncalibrated)["y_low"][0])


def test_a_model_outside_its_domain_counts_only_in_the_plain_mean():
    models = biased(0.4, 0.4), biased(0.1, 0.1, ALCOHOLS[:6])
    row = combined(ALCOHOL, *models, rule="CM1").iloc[0]
    assert (row["y_pred"], row["y_domain"]) == (13.4, "inside")
    row = combined(ALCOHOL, *models, rule="CM0").iloc[0]
    assert (row["y_pred"], row["y_domain"]) == (13.25, "outside")
    assert "biased_2: the training molecules have 3 to 8" in row["y_note"]


def test_a_row_is_refused_only_if_every_model_refuses():
    frame = combined([AMINE, "CCS", "C(", "C" * 60], biased(0.1, 0.1), biased(0.2, 0.2, ALCOHOLS))
    assert list(frame["y_domain"]) == ["inside", "refused", "refused", "outside"]
    np.testing.assert_allclose(frame["y_pred"], [14.1, np.nan, np.nan, 60.15])
    assert list(frame["y_note"][:3]) == [
        "biased_2: the model never saw the element N (nitrogen): train one on such compounds",
        "the model never saw the element S (sulfur): train one on such compounds",
        "not valid SMILES",
    ]
    assert "plain mean" in frame["y_note"][3]


def test_models_that_contradict_each_other_are_not_inside():
    model = biased(0.1, 0.1)
    shifted = replace(model, card=replace(model.card, options={"alcohols": 5.0}))
    row = combined(ALCOHOL, model, shifted).iloc[0]
    assert row["y_domain"] == "borderline"
    assert "disagree" in row["y_note"]


def test_what_cannot_be_combined_is_an_error():
    model = biased(0.1, 0.1, unit="K")
    for models, message in (
        ([model], "two or more"),
        ([model, model], "each named once"),
        ([model, biased(0.1, 0.1, unit="°C")], "differ in their unit"),
    ):
        with pytest.raises(molgauge.MolgaugeError, match=message):
            combined("CCO", *models)
    for models, name, message in (
        (["joback", "graph-machine"], None, "no property in common"),
        (["joback", "constantinou-gani"], None, "say which"),
        (["joback", "graph-machine"], "boiling_point", "not boiling_point"),
    ):
        with pytest.raises(molgauge.MolgaugeError, match=message):
            Consensus(models, name)


def test_the_empty_columns():
    made = Consensus([biased(0.1, 0.1), biased(0.3, 0.3)], registry=REGISTRY)
    columns, empty = (
        made.whole([ALCOHOL, "x"])[1].columns(["y_pred"]),
        made.empty().columns(["y_pred"]),
    )
    assert {n: c.dtype for n, c in columns.items()} == {n: c.dtype for n, c in empty.items()}
    assert "y_consensus_pred" in columns


def test_the_command_takes_molecules_polymers_and_copolymers(monkeypatch):
    arguments = ["consensus", "-", "-m", "pls", "-m", "unrooted-graph-machine", "--rule", "CM0"]
    arguments += ["--fractions", "w"]
    text = "smiles,w\nCCCO,\n*CC(*)C,\n*CC(*)C.*CC(*)c1ccccc1,0.5;0.5\n"
    frame = pd.read_csv(io.StringIO(CliRunner().invoke(main, arguments, text).stdout))
    np.testing.assert_allclose(
        frame["refractive_index_pred"], frame.filter(like="_value").mean(axis=1), rtol=1e-6
    )
    assert list(frame["refractive_index_pls_share"]) == [0, 0.5, 0.5]
    assert list(frame["refractive_index_low"].isna()) == [False, False, True]
    monkeypatch.setattr(terminal, "is_shown", lambda output: True)
    assert "(50%)" in CliRunner().invoke(main, arguments, text).stdout


def test_worker_processes_give_the_same_consensus(monkeypatch):
    monkeypatch.setattr(calculator.Calculator, "batch_rows", 2)
    monkeypatch.setattr(calculator, "_ROWS_WORTH_A_POOL", 4)
    smiles, models = ["CCCO", "CCCBr", "C(", "CCCCN"], ["group-additive", "geometrical-fragments"]
    here, spread = (molgauge.consensus(smiles, models, rule="CM3", jobs=n) for n in (1, 2))
    assert set(spread["refractive_index_model"]) == {"consensus CM3"}
    assert spread.equals(here)
