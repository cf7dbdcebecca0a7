"""Files as users have them, each with the table that it holds."""

import gzip
import io
import zipfile
from pathlib import Path

import pytest
from rdkit import Chem

from molgauge.errors import MolgaugeError
from molgauge.tables import (
    has_decimal_commas,
    line_numbers,
    numbers,
    read_batches,
    read_table,
    row_faults,
    source_name,
    structure_column,
    write_batches,
)

CASES = Path(__file__).with_name("cases")
BLOCK = Chem.MolToMolBlock(Chem.MolFromSmiles("CCO"))
KNOWN = {"water", "glycerol", "toluene", "ethyl acetate", "1,4-dioxane", "64-17-5", "108-88-3"}


def found_in(table, recognise=None):
    return structure_column(table.column_names, lambda n: table[n].to_pylist(), None, recognise)


@pytest.mark.parametrize(
    ("name", "column", "structures", "lines"),
    [
        ("short_row.tsv", "smiles", ["CCO", "CCCO", "c1ccccc1"], [2, 3, 4]),
        ("comment_below_header.csv", "smiles", ["CCO", "CCCO"], [3, 4]),
        ("id_first.smi", "smiles", ["CCO", "CCCO", "c1ccccc1"], [1, 2, 3]),
        ("download.zip", "Smiles", ["CCO"], [2]),
        ("pubchem_two_smiles.csv", "IsomericSMILES", ["C/C=C/C", "CCO"], [2, 3]),
        ("comptox_three_smiles.csv", "SMILES", ["CCO", "[Na+].CC([O-])=O", "N/A"], [2, 4, 5]),
        ("three_sheets.xlsx", "smiles", ["CCO", "CCCO"], [4, 5]),
    ],
)
def test_the_structures_are_found(name, column, structures, lines):
    table = read_table(CASES / name)
    assert (found_in(table), table[column].to_pylist()) == (column, structures)
    assert (line_numbers(table), row_faults(table), source_name(table)) == (lines, {}, name)


def test_a_short_row_is_padded():
    assert read_table(CASES / "short_row.tsv")["remark"].to_pylist() == ["dry", "", "new bottle"]


def test_a_long_row_is_faulty_and_keeps_its_text():
    table = read_table(CASES / "unquoted_cx.csv")
    assert table["smiles"].to_pylist() == ["CCO", "C[C@H](O)[C@H](C)Cl |&1:1,3|", "CCCO"]
    assert row_faults(table) == {1: "the line has 3 cells, not 2; does a cell need quotes?"}


def test_a_cell_that_pushed_out_an_empty_one_is_faulty(saved):
    assert list(row_faults(read_table(saved("smiles,n,note\nC,1.3,\nCCO,1,36,\n")))) == [1]


def test_lines_and_faults_hold_across_batches(saved):
    path = saved("smiles,n\n" + "C,1\n" * 1999 + 'N,"a\nb"\n\n' + "C,1\n" * 4000 + "O,1,5\n")
    table = read_table(path)
    assert line_numbers(table) == [*range(2, 2002), *range(2004, 6005)]
    assert list(row_faults(table)) == [6000]
    *_, last = read_batches(path)
    assert list(row_faults(last)) == [len(last) - 1]


def test_a_fault_stays_with_its_row(saved):
    table = read_table(saved("id,smiles,n\na,CCO,1\nb,CCO,1,5\nc,CCO,2\n"))
    assert list(row_faults(table.slice(1))) == [0]
    assert list(row_faults(table.slice(2))) == []
    assert list(row_faults(table.take([0, 2, 1]))) == [2]
    assert list(row_faults(table.select(["smiles"]))) == [1]
    assert list(row_faults(table.drop_columns("id").filter([False, True, True]))) == [0]


def test_a_heading_that_is_valid_smiles_is_no_structure():
    table = read_table(CASES / "header_looks_like_smiles.xlsx")
    assert table.column_names == ["pair", "first", "second", "CCC"]
    with pytest.raises(MolgaugeError, match="no column holds structures"):
        found_in(table)


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "sdf", "parquet"])
def test_locants_are_not_numbers(tmp_path, suffix):
    table = read_table(CASES / "semicolon_locants.csv")
    values, _ = numbers(table["n"].to_pylist(), "n", has_decimal_commas(table))
    assert values.tolist() == [1.551, 1.495, 1.46, 1.49]
    write_batches([table], tmp_path / f"a.{suffix}")
    again = read_table(tmp_path / f"a.{suffix}").to_pydict()
    assert again["positions"] == ["1,2", "1,4", "1,10", "1"]
    assert again["lot"] == ["007", "010", "1E5", "0012"]


def test_the_last_record_needs_no_delimiter():
    table = read_table(CASES / "no_final_delimiter.sdf")
    assert table.select(["title", "id"]).to_pydict() == {"title": ["a", "b"], "id": ["1", "2"]}
    assert line_numbers(table) == [1, 15]


@pytest.mark.parametrize("between", ["", "> <n>\n1.3\n\nsecond"])
def test_molecules_without_a_delimiter_between_them_are_one_faulty_row(saved, between):
    table = read_table(saved(f"{BLOCK}{between}{BLOCK}$$$$\n{BLOCK}", "a.sdf"))
    assert (len(table), list(row_faults(table))) == (2, [0])
    assert str(table[:1].to_pylist()).count("M  END") == 2


def test_a_field_needs_no_blank_line_above_it(saved):
    table = read_table(saved(f"{BLOCK}> <name>\nethanol\n> <T (C)>\n50\n", "a.sdf")).to_pydict()
    assert (table["name"], table["T (C)"]) == (["ethanol"], ["50"])


def test_a_field_called_title_leaves_the_names(tmp_path):
    write_batches(read_batches(CASES / "field_named_title.sdf"), tmp_path / "a.sdf")
    before, after = (
        [(mol.GetProp("_Name"), mol.GetPropsAsDict()) for mol in Chem.SDMolSupplier(str(path))]
        for path in (CASES / "field_named_title.sdf", tmp_path / "a.sdf")
    )
    assert [(n, {k: v for k, v in kept.items() if v != ""}) for n, kept in after] == before
    assert after[0][0] == "m0"


def test_a_cell_of_50_mb_leaves_the_other_rows(saved):
    table = read_table(saved(f"smiles,n\nCCO,1\n{'C' * 50_000_000},2\nCC,3\n"))
    assert table["n"].to_pylist() == ["1", "2", "3"]
    assert len(table["smiles"][1].as_py()) == 50_000_000


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def test_the_table_of_an_archive_is_found_among_its_other_files(saved):
    table = gzip.compress(b"CCO ethyl alcohol\n")
    path = saved(zipped({"README.txt": "", "__MACOSX/._a.smi": "", "d/a.smi.gz": table}), "a.zip")
    assert read_table(path).to_pydict() == {"smiles": ["CCO"], "name": ["ethyl alcohol"]}


def test_of_several_zipped_tables_one_must_be_chosen(saved):
    book = (CASES / "three_sheets.xlsx").read_bytes()
    path = saved(zipped({"a.csv": "smiles\nC\n", "b.xlsx": book}), "a.zip")
    with pytest.raises(MolgaugeError, match=r"2 tables.*a\.csv, b\.xlsx"):
        read_table(path)
    assert read_table(path, sheet="b.xlsx")["smiles"].to_pylist() == ["CCO", "CCCO"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("name\n1,4-dioxane\nwater\n", ["1,4-dioxane", "water"]),
        ("1,4-dioxane\nethyl acetate\n", ["1,4-dioxane", "ethyl acetate"]),
        ("water\ntoluene\nPS\n", ["water", "toluene", "PS"]),
        ("solvent\nfoo\nwater\n", ["foo", "water"]),
        ("64-17-6\n64-17-5\n", ["64-17-6", "64-17-5"]),
        ("a,water\nb,toluene\n", ["water", "toluene"]),
        ("foo;1,3\nwater;1,33\n", ["foo", "water"]),
        (
            "Stock\n\nshelf,liquid\na,water + glycerol\nb,CCO + water\n",
            ["water + glycerol", "CCO + water"],
        ),
        ("name,water,toluene\nglycerol,1,0\n", ["glycerol"]),
        ("Name,CAS No.\ntoluene,108-88-3\n", ["108-88-3"]),
        ("Name,CAS No.\ntoluene,108-88-3\nwater,\nglycerol,\n", ["toluene", "water", "glycerol"]),
        ("name,grade\ntoluene,C\nwater,B\n", ["toluene", "water"]),
        ("Details,Values,\nliquid,n,d\nwater,1.3,1.0\n", ["water"]),
        ("name,solvent\ntoluene,water\n", ["toluene"]),
    ],
)
def test_a_column_of_names_is_found(saved, text, expected):
    table = read_table(saved(text), recognise=KNOWN.__contains__)
    assert table[found_in(table, KNOWN.__contains__)].to_pylist() == expected


def test_two_columns_of_names_are_both_named(saved):
    table = read_table(saved("solute,solvent\ntoluene,water\n"), recognise=KNOWN.__contains__)
    with pytest.raises(MolgaugeError, match="'solute' or 'solvent'"):
        found_in(table, KNOWN.__contains__)


@pytest.mark.parametrize("text", ["name,smiles\nwater,O\n", "water,O\nethanol,CCO\n", "x\nCCO\n"])
def test_names_are_not_looked_up_beside_structures(saved, text):
    asked = []
    found_in(read_table(saved(text), recognise=asked.append), asked.append)
    assert asked == []
