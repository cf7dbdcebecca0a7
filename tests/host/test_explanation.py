import io
import json
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

import molgauge
from molgauge.cli import main, terminal
from molgauge.commands.explain import Explainer, explain
from molgauge.commands.explanation import Explanation
from molgauge.reports.explanation import explanation_report

TRAINING = ["C" * length + end for length in range(1, 13) for end in ("O", "N")] + ["*CO*", "*CN*"]


class Opaque(molgauge.Estimator):
    id = "opaque"
    polymers = True

    def fit(self, training):
        return {}

    def predict(self, molecules):
        graphs = molecules.graphs
        total = np.bincount(graphs.molecule, graphs.element)
        return molgauge.Estimates(100 + total, details={"<i>size": graphs.sizes})


class Electrons(Opaque):
    id = "electrons"

    def contributions(self, molecules):
        return molecules.graphs.element[:, None]

    def blend(self, units, fractions):
        return fractions @ self.predict(units).values


class Faulty(Opaque):
    id = "faulty"

    def contributions(self, molecules):
        return np.ones(99)


@pytest.fixture(scope="module")
def by():
    plugin = SimpleNamespace(
        molgauge_estimators=molgauge.hookimpl(lambda: [Opaque, Electrons, Faulty])
    )
    registry = molgauge.Registry({"toys": plugin})
    table = {"smiles": TRAINING, "y": 100.0 + 3 * np.arange(len(TRAINING))}
    return lambda estimator: {
        "model": molgauge.train(table, estimator, "y", jobs=1, registry=registry),
        "registry": registry,
    }


def test_contributions_belong_to_their_atoms_however_it_is_written(by):
    found = explain("[H]OC([H])([H])[CH2:7]N", **by("electrons"))
    assert (found.smiles, found.value, found.baseline) == ("NCCO", 127, 100)
    assert list(found.atoms) == [("NH2", 7, 7), ("CH2", 6, 6), ("CH2", 6, 3), ("OH", 8, 2)]
    assert found.details == {"<i>size": 4}


def test_it_agrees_with_predict_and_finds_the_nearest_measurement(by):
    how = by("electrons")
    found = explain("OCCC", neighbours=2, **how)
    row = molgauge.predict("OCCC", **how).iloc[0]
    assert [found.value, found.low, found.high, found.domain, found.in_training] == [
        row[f"y_{end}"] for end in ("pred", "low", "high", "domain", "in_training")
    ]
    assert (len(found.neighbours), found.neighbours[0][:4]) == (2, ("CCCO", 1, 112, 126))


@pytest.mark.parametrize(("estimator", "why"), [("opaque", "does not"), ("faulty", "failed")])
def test_without_contributions_the_rest_is_given(by, estimator, why):
    found = explain("CCO", **by(estimator))
    assert (found.value, found.atoms, len(found.neighbours)) == (120, (), 4)
    assert f"{estimator} {why}" in explanation_report([found])


def test_a_repeat_unit_and_a_copolymer(by):
    found = explain("*OCOC*.*CN*", fractions="75;25", **by("electrons"))
    assert found.value == 0.75 * 114 + 0.25 * 113
    assert [(share, sorted(atom[:2] for atom in unit.atoms)) for share, unit in found.units] == [
        (0.25, [("CH2", 6), ("NH", 7)]),
        (0.75, [("CH2", 6), ("O", 8)]),
    ]
    assert json.loads(json.dumps(found.as_dict()))["units"][1]["baseline"] == 100


def test_a_table_keeps_its_rows_and_its_page_keeps_text_as_text(by):
    explainer = Explainer(**by("electrons"), neighbours=1)
    _, result = explainer.whole(["CCS", "<script>", "CO"])
    found, columns = result.explanations, result.columns()
    assert list(columns["y_domain"][:2]) == [each.domain for each in found[:2]] == ["refused"] * 2
    atoms = Explanation.contributions(found)
    assert (list(atoms["row"]), atoms["contribution"].sum()) == ([3, 3, 3], found[2].value)
    empty = Explanation.contributions([])
    assert {n: c.dtype for n, c in atoms.items()} == {n: c.dtype for n, c in empty.items()}
    page = explanation_report(found)
    assert ("<i>" in page, "<script" in page, "element S" in page) == (False, False, True)
    assert page.count("<img") == 4


@pytest.mark.parametrize("smiles", ["BrCCCC", "*CC(*)Br"])
def test_by_default_bromine_raises_the_index_most(smiles):
    assert max(explain(smiles).atoms, key=lambda atom: atom.contribution).group == "Br"


def test_a_model_of_several_properties_needs_one_named():
    with pytest.raises(molgauge.MolgaugeError, match="say which property"):
        explain("CCO", model="joback")


def test_the_command(tmp_path, monkeypatch):
    def run(*arguments):
        return CliRunner().invoke(main, ["explain", "CCCO", "-p", "boiling_point", *arguments])

    value = json.loads(run("--json").stdout)["value"]
    piped = pd.read_csv(io.StringIO(run().stdout))
    assert piped["contribution"].sum() == pytest.approx(value, abs=1e-3)
    run("-o", str(tmp_path / "page.html"))
    assert (tmp_path / "page.html").read_text("utf-8").count("<img") == 5
    assert run("-o", str(tmp_path / "data.csv")).exit_code == 2
    monkeypatch.setattr(terminal, "is_shown", lambda output: True)
    for text in ("95 % interval", "nearest measured", "OH", "baseline"):
        assert text in run().stdout


def test_a_molecule_with_nothing_in_common_is_no_neighbour(by):
    found = explain("S=C=S", **by("electrons"))
    assert not found.neighbours
    assert "no measurement of a similar molecule" in molgauge.report(found)


def test_faulty_contributions_do_not_cost_a_validation_its_report(by):
    table = {"smiles": ["CO", "CCO", "CCCO"], "y": [1, 2, 3]}
    for estimator, is_drawn in (("electrons", True), ("faulty", False)):
        result = molgauge.evaluate(table, "y", jobs=1, **by(estimator))
        result.prediction.verdicts[:] = molgauge.Verdict.INSIDE
        assert ("Each atom's share" in molgauge.report(result)) == is_drawn


def test_the_components_of_a_blend_keep_the_users_numbers():
    found = explain("OCCBr.OCC", fractions="50;50")
    numbers = {unit.smiles: sorted(atom.number for atom in unit.atoms) for _, unit in found.units}
    assert numbers == {"OCCBr": [1, 2, 3, 4], "CCO": [5, 6, 7]}
    assert [atom.number for atom in explain("OCC.CCCO", fractions="1;0").atoms] == [3, 2, 1]
