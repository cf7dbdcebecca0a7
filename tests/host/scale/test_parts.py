from pathlib import Path

import pandas as pd
import pytest
from click.testing import CliRunner

import molgauge
from molgauge import MolgaugeError, predict_parts
from molgauge.cli import main
from molgauge.inputs import files as parts_module


@pytest.fixture
def written(monkeypatch):
    """The names of the parts that get read."""
    names, read = [], parts_module.read_batches

    def spy(path, column, **more):
        names.append(Path(path).name)
        return read(path, column, **more)

    monkeypatch.setattr(parts_module, "read_batches", spy)
    return names


def test_each_part_gets_an_output_of_its_name(parts, tmp_path, contents):
    out = tmp_path / "out"
    result = CliRunner().invoke(main, ["predict", str(parts), "-o", f"{out}/", "--jobs", "1"])
    assert result.stderr.startswith("300 rows")
    assert set(contents(out)) == set(contents(parts)) - {"_SUCCESS"}
    got, expected = pd.read_parquet(out / "d.parquet"), molgauge.predict(parts / "d.parquet")
    for name in ("smiles", "refractive_index_pred", "refractive_index_domain"):
        assert got[name].tolist() == expected[name].tolist()


def test_a_stopped_run_goes_on_where_it_ended(parts, tmp_path, written, contents):
    def stop_after_two(what, done, total):
        if what == "Parts" and done == 2:
            raise KeyboardInterrupt

    whole = predict_parts(parts, tmp_path / "whole", jobs=1)
    with pytest.raises(KeyboardInterrupt):
        predict_parts(parts, tmp_path / "out", jobs=molgauge.Workers(1, stop_after_two))
    written.clear()
    assert predict_parts(parts, tmp_path / "out", jobs=1) == whole
    assert written == ["c.csv", "d.parquet", "e.parquet", "e.parquet"]
    assert contents(tmp_path / "out") == contents(tmp_path / "whole")


def test_a_part_is_made_again_if_it_or_its_source_changed(parts, tmp_path, written):
    out = tmp_path / "out"
    predict_parts(parts, out, jobs=1)
    (parts / "a.csv").write_text("smiles\nCCO\n")
    (out / "c.csv").write_text("cut short")
    (out / "d.parquet").unlink()
    (out / ".molgauge" / "e.parquet" / "receipt.json").write_text("")
    written.clear()
    predict_parts(parts, out, jobs=1)
    assert written == ["a.csv", "c.csv", "d.parquet", "e.parquet"]


@pytest.mark.parametrize(
    "change",
    [{"temperature": 25}, {"properties": "density"}, {"model": "graph-machine"}, {"neighbours": 1}],
)
def test_no_part_of_another_request_is_kept(parts, tmp_path, written, change):
    predict_parts(parts / "a.csv", tmp_path / "out", jobs=1)
    predict_parts(parts / "a.csv", tmp_path / "out", jobs=1, **change)
    assert written == ["a.csv", "a.csv"]


def test_a_bad_part_is_named_and_costs_no_other(parts, tmp_path, contents):
    (parts / "year=1" / "e.parquet").write_text("")
    with pytest.raises(MolgaugeError, match=r"1 of 6 parts failed.*\nyear=1.e\.parquet: .*empty"):
        predict_parts(parts, tmp_path / "out", jobs=1)
    assert len(contents(tmp_path / "out")) == 5


def test_inputs_are_never_overwritten(parts, contents):
    before = contents(parts)
    for inputs in (parts, parts / "a.csv"):
        with pytest.raises(MolgaugeError, match="is an input"):
            predict_parts(inputs, parts, jobs=1)
    assert contents(parts) == before


def test_outputs_inside_the_input_folder_are_not_read_again(parts):
    for name in ("out", "out", "other"):
        assert predict_parts(parts, parts / name, jobs=1).verdicts.total() == 300
    assert predict_parts(parts / "out", parts / "chained", jobs=1).verdicts.total() == 300


def test_only_earlier_outputs_are_overwritten(parts, tmp_path):
    (tmp_path / "c.csv").write_text("measurements")
    with pytest.raises(MolgaugeError, match=r"c\.csv is no earlier output"):
        predict_parts(parts, tmp_path, jobs=1)
    assert (tmp_path / "c.csv").read_text() == "measurements"


def test_an_interrupted_run_says_what_it_kept(parts, tmp_path, monkeypatch):
    def interrupt(path, column, **more):
        raise KeyboardInterrupt

    monkeypatch.setattr(parts_module, "read_batches", interrupt)
    result = CliRunner().invoke(main, ["predict", str(parts), "-o", f"{tmp_path}/", "--jobs", "1"])
    assert result.stderr.startswith("Interrupted. The finished parts are kept")
