import pandas as pd
import pytest
from click.testing import CliRunner

import molgauge
from molgauge import MolgaugeError
from molgauge.cli import main


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def test_the_line_is_that_of_the_file_and_the_old_output_stays(tmp_path):
    source, output = tmp_path / "in.csv", tmp_path / "out.csv"
    source.write_text('# a comment\nname,smiles\n"two\nlines",CCO\n\nbad,C(C\nworse,C)\n')
    output.write_text("old")
    result = run("predict", source, "--strict", "-o", output, "--report", tmp_path / "page.html")
    assert result.exit_code == 1
    assert "line 6 of in.csv ('C(C') is refused: not valid SMILES" in result.stderr
    assert output.read_text() == "old"
    assert sorted(tmp_path.iterdir()) == [source, output]


def test_rows_are_counted_through_pieces_and_batches(model, registry):
    batches = [{"smiles": ["CCO"] * 150}, {"smiles": ["CCO"] * 120 + ["C(C", "C)"]}]
    started = molgauge.Predictor(model=model, registry=registry).run(batches, strict=True, jobs=1)
    with pytest.raises(MolgaugeError, match=r"^row 271 \('C\(C'\) is refused"):
        list(started)


def test_a_workbook_has_rows_and_the_property_is_named(tmp_path):
    path = tmp_path / "in.xlsx"
    pd.DataFrame({"smiles": ["CCO", "*CC(*)C"]}).to_excel(path, index=False)
    with pytest.raises(MolgaugeError, match=r"row 3 of in.xlsx .* is refused: boiling point: "):
        molgauge.predict(path, ["n", "bp"], strict=True)


def test_doubts_do_not_stop_a_strict_run(model, registry):
    frame = molgauge.predict(["C" * 90], model=model, registry=registry, strict=True)
    assert list(frame["refractive_index_domain"]) == ["outside"]


def test_a_part_that_was_written_with_refusals_does_not_pass_as_strict(tmp_path):
    (tmp_path / "a.csv").write_text("smiles\nCCO\nC(C\n")
    molgauge.predict_parts(tmp_path / "a.csv", tmp_path / "out", jobs=1)
    with pytest.raises(MolgaugeError, match=r"line 3 of a\.csv"):
        molgauge.predict_parts(tmp_path / "a.csv", tmp_path / "out", jobs=1, strict=True)


@pytest.mark.parametrize("name", ["Describer", "Explainer", "StructureFinder"])
def test_every_calculator_can_be_strict(name):
    calculator = getattr(molgauge, name)(*["nO"] * (name == "Describer"))
    with pytest.raises(MolgaugeError, match=r"^row 2 "):
        calculator.whole(["CCO", "C(C"], strict=True)
