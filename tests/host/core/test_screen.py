"""What a person sees on a terminal of 80 columns."""

import re

import pytest
from click.testing import CliRunner

import molgauge
from molgauge.cli import main, terminal


@pytest.fixture
def screen(monkeypatch):
    monkeypatch.setattr(terminal, "is_shown", lambda output: output is None)
    monkeypatch.setenv("COLUMNS", "80")

    def run(*arguments):
        result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
        assert max(map(len, result.stdout.splitlines()), default=0) <= 80
        return result.output

    return run


def line_of(text, start):
    [line] = [each for each in text.splitlines() if each.startswith(f"{start} ")]
    return line.removeprefix(start).split()


@pytest.mark.parametrize("substance", ["toluene", "CCCCCCCCCCCCOC(=O)c1ccccc1"])
def test_one_substance_gets_a_line_for_each_property(screen, substance):
    text = screen("predict", substance, "-p", "all")
    for target, found in molgauge.Predictor("all").whole([substance])[1]:
        value, low, _, high, *rest = line_of(text, target.title)
        assert float(low) < float(value) < float(high)
        assert float(value) == pytest.approx(found.values[0], abs=(float(high) - float(low)) / 20)
        assert target.unit in " ".join(rest)
        assert rest[-1] == found.domains[0]


def test_a_sheet_has_the_measured_value_in_the_unit_asked_for(screen):
    text = screen(
        "predict", "toluene", "-p", "bp", "-p", "n", "--unit", "degC", "--temperature", 25
    )
    *_, unit, measured, _ = line_of(text, "boiling point")
    assert (unit, float(measured)) == ("°C", pytest.approx(110.6, abs=0.1))
    assert text.startswith("toluene (Cc1ccccc1) at 25 °C")
    assert "interval" not in screen("predict", "toluene", "--brief")


def test_many_rows_get_numbered_notes_and_their_own_conditions(screen, tmp_path):
    (tmp_path / "in.csv").write_text("smiles,T (K)\nCCO,300\nC(C,310\nC(C\x1b[2J,310\nC((C,310\n")
    text = screen("predict", tmp_path / "in.csv", "--brief")
    assert line_of(text, "CCO")[:2] == ["26.85", "°C,"]
    number = line_of(text, "C((C")[-1]
    assert f"{number} - not valid SMILES" in text
    assert "\x1b" not in text


def test_an_own_property_is_not_said_to_hold_at_20_degrees(train, liquids, registry):
    model = train(liquids.rename(columns={"refractive_index": "y"}), "y", temperature=35)
    _, results = molgauge.Predictor(model=model, registry=registry).whole(["CCCO"])
    assert results.sheet(0).lines[0].value
    assert "20" not in results.sheet(0).conditions


@pytest.mark.parametrize("rows", [1, 5])
def test_a_wide_table_loses_no_column(screen, rows):
    text = screen("describe", *["CCO", "CCCO", "CCN", "CCS", "CCCl"][:rows], "-d", "polymer")
    assert set(molgauge.Registry.installed().descriptors.expand(["polymer"])) <= set(text.split())


def test_the_list_of_models_says_which_rows_were_scored(screen):
    text = screen("list", "models")
    for shipped in molgauge.Registry.installed().shipped:
        assert re.search(rf"^{shipped.name} ", text, re.MULTILINE)
    assert "The errors are for its own training rows" in text


@pytest.mark.parametrize("kind", ["estimators", "properties", "plugins"])
def test_the_other_lists_fit(screen, kind):
    assert re.search("joback|kg/m³|built-in", screen("list", kind))


@pytest.mark.parametrize(
    ("typed", "hint"),
    [
        ("predcit CCO", "Did you mean 'predict'"),
        ("predict CCO -p densty", "try density\n"),
        ("predict CCO -p Boiling", "try boiling_point\n"),
        ("predict CCO -m jobak", "try joback\n"),
        ("predict CCO -m mlr-liquid", "try mlr-liquids\n"),
        ("predict CCO -m joback -p bp -p critical_presure", "try critical_pressure\n"),
        ("predict CCO -p Pc --unit mmHgg", "try mmHg\n"),
        ("predict CCO --temprature 25", "'--temperature'"),
        ("predict CCO -m graph-machine --set rot=O", "try root\n"),
    ],
)
def test_a_mistyped_name_gets_a_suggestion(screen, typed, hint):
    assert hint in screen(*typed.split())


def test_a_mistyped_keyword_gets_one_too():
    with pytest.raises(molgauge.MolgaugeError, match=r"no argument 'units'; try unit$"):
        molgauge.predict("CCO", "bp", units="°C")
