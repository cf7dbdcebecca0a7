"""What the readers and writers promise holds on the command line too."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pyarrow as pa
import pytest
from click.testing import CliRunner
from rdkit import Chem

import molgauge
from molgauge.cli import main
from molgauge.tables import read_table, structure_column, write_batches

CASES = Path(__file__).with_name("cases")
CHAINS = "k,n\n1,1.358\n2,1.375\n3,1.388\n4,1.397\n5,1.405\n"


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)))


def test_a_long_row_is_refused_and_the_others_are_answered(tmp_path):
    run("predict", CASES / "unquoted_cx.csv", "-o", tmp_path / "a.csv")
    table = read_table(tmp_path / "a.csv").to_pydict()
    assert [bool(cell) for cell in table["refractive_index_pred"]] == [True, False, True]
    assert table["smiles"][1].endswith("|&1:1,3|")


def test_a_long_row_is_no_member_of_a_series(saved):
    fit = ("--target", "n", "--repeats", "k")
    clean, untidy = (run("series", saved(text), *fit) for text in (CHAINS, CHAINS + "6,1,41\n"))
    assert untidy.stdout == clean.stdout
    assert "3 cells, not 2" in untidy.stderr


def test_a_long_row_is_no_substituent(saved):
    result = run("library", "C[*:1]", "--substituents", saved("smiles,id\n*C,1\n*O,2,3\n"))
    assert (result.exit_code, "row 2 of the substituents" in result.stderr) == (1, True)


def test_a_workbook_is_kept_from_its_own_results(tmp_path):
    path = shutil.copy(CASES / "three_sheets.xlsx", tmp_path)
    assert "would be lost" in run("predict", path, "-o", path).stderr
    assert Path(path).read_bytes() == (CASES / "three_sheets.xlsx").read_bytes()


@pytest.mark.parametrize(
    "name",
    [
        "predict",
        "resolve",
        "train",
        "evaluate",
        "compare",
        "audit",
        "consensus",
        "describe",
        "series",
        "library",
    ],
)
def test_every_command_that_reads_a_file_takes_a_sheet(name):
    assert "--sheet" in run(name, "--help").stdout


@pytest.mark.parametrize("text", ["# smiles,T (K)\nCCO,333\n", "# T (K),smiles\n333,CCO\n"])
def test_a_header_after_a_hash_gives_its_conditions(saved, text):
    [row] = molgauge.predict(saved(text)).to_dict("records")
    [expected] = molgauge.predict("CCO", temperature="333 K")["refractive_index_pred"]
    assert row["refractive_index_pred"] == expected


def test_an_edited_workbook_is_kept_in_an_output_folder(tmp_path):
    write_batches([pa.table({"smiles": ["CCO"]})], source := tmp_path / "a.xlsx")
    run("predict", source, "-o", f"{tmp_path}/out/")
    edited = Path(shutil.copyfile(CASES / "three_sheets.xlsx", tmp_path / "out" / "a.xlsx"))
    assert "would be lost" in run("predict", source, "-o", f"{tmp_path}/out/").stderr
    assert edited.read_bytes() == (CASES / "three_sheets.xlsx").read_bytes()


def test_a_format_that_is_only_read_becomes_csv_in_a_folder(tmp_path):
    run("predict", CASES / "download.zip", "-o", f"{tmp_path}/")
    assert read_table(tmp_path / "download.zip.csv")["Smiles"].to_pylist() == ["CCO"]


def test_names_are_written_with_the_structures_that_they_stand_for(tmp_path):
    table = pa.table({"name": ["ethanol"], "structure_used": ["CCO"]})
    for suffix in ("sdf", "smi"):
        write_batches([table], tmp_path / f"a.{suffix}", "name")
    assert Chem.MolToSmiles(Chem.MolFromMolFile(str(tmp_path / "a.sdf"))) == "CCO"
    assert (tmp_path / "a.smi").read_text().splitlines()[1] == "CCO\tethanol"


@pytest.mark.parametrize(("cell", "found"), [("CCN", "x"), ("water", "x"), ("?", "structure_used")])
def test_an_earlier_result_is_the_last_resort(cell, found):
    table = {"x": [cell], "structure_used": ["CCO"]}
    assert structure_column(list(table), table.get, recognise="water".__eq__) == found


def test_standard_output_is_utf_8_whatever_the_system_uses(saved):
    path = saved("k,n,g\n" + "".join(f"{line},咙\n" for line in CHAINS.split()[1:]))
    command = ["series", path, "--target", "n", "--repeats", "k", "--group", "g"]
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    output = subprocess.check_output([sys.executable, "-m", "molgauge", *command], env=environment)
    assert "咙" in output.decode()
