import datetime
import gzip
import io
import json
import shutil
import zipfile
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter
from python_calamine import CalamineWorkbook
from rdkit import Chem

from molgauge.errors import MolgaugeError
from molgauge.tables import check_destination, read_batches, read_table, with_columns, write_batches
from molgauge_structures import BadStructure, read_structure

THREE_SHEETS = Path(__file__).with_name("cases") / "three_sheets.xlsx"
TABLE = pa.table({"smiles": ["CCO"]})


def substances_in(cell):
    try:
        return read_structure(cell).components
    except BadStructure:
        return None


def cells_of(path):
    return (
        CalamineWorkbook.from_path(path).get_sheet_by_index(0, load_merged_cells=False).to_python()
    )


def test_a_workbook_is_not_written_onto_itself(tmp_path):
    path = Path(shutil.copy(THREE_SHEETS, tmp_path))
    with pytest.raises(MolgaugeError, match="another program has saved"):
        write_batches(read_batches(path), path)
    assert path.read_bytes() == THREE_SHEETS.read_bytes()


@pytest.mark.parametrize("name", ["a.xlsx", "a.csv", "a.xlsx.gz"])
def test_even_a_plain_workbook_of_another_program_is_kept(saved, name):
    with xlsxwriter.Workbook(content := io.BytesIO()) as book:
        book.add_worksheet().write_column("A1", ["smiles", "CCO"])
    packed = gzip.compress if name.endswith(".gz") else bytes
    with pytest.raises(MolgaugeError, match="another program has saved"):
        check_destination(saved(packed(content.getvalue()), name))


def test_an_earlier_result_that_was_changed_is_kept(tmp_path):
    write_batches([TABLE], path := tmp_path / "a.xlsx")
    with zipfile.ZipFile(path, "a") as book:
        book.writestr("xl/comments1.xml", "<comments/>")
    with pytest.raises(MolgaugeError, match="another program has saved"):
        check_destination(path)


@pytest.mark.parametrize(("name", "encoding"), [("Этанол", "cp1251"), ("čistý", "cp1250")])
def test_an_input_whose_encoding_is_a_guess_is_not_replaced(saved, name, encoding):
    path = saved(f"name,smiles\n{name},CCO\n".encode(encoding))
    with pytest.raises(MolgaugeError, match="not UTF-8"):
        check_destination(path, path)


@pytest.mark.parametrize("name", ["a.xlsx", "a.xlsx.gz"])
def test_an_earlier_result_is_replaced(tmp_path, name):
    path = tmp_path / name
    write_batches([pa.table({"smiles": ["C"], "note": ["<f>=1"]})], path)
    check_destination(path, path)
    write_batches([TABLE], path)
    assert read_table(path).equals(TABLE)


@pytest.mark.parametrize("text", ["By:,me\nsmiles,n\nC,1\n", "smiles\n" + "C\n" * 2000 + "# wet\n"])
def test_titles_and_comments_are_not_lost_by_writing_onto_the_input(saved, text):
    path = saved(text)
    check_destination(path, "other.csv")
    with pytest.raises(MolgaugeError, match="outside its table"):
        check_destination(path, ["-", str(path)])


@pytest.mark.parametrize(
    ("name", "message"), [("a.html", "--report"), ("a.xml", r"use \.csv"), ("a.csv.zip", "zip")]
)
def test_an_unknown_format_is_not_written_as_csv(tmp_path, name, message):
    with pytest.raises(MolgaugeError, match=message):
        write_batches([TABLE], tmp_path / name)
    assert not list(tmp_path.iterdir())


def test_json_is_a_list_of_rows(tmp_path):
    table = pa.table({"id": ["007", "é"], "n": [1.5, float("nan")], "seen": [True, None]})
    write_batches([table[:1], table[:0], table[1:]], tmp_path / "a.json")
    assert json.loads((tmp_path / "a.json").read_bytes()) == [
        {"id": "007", "n": 1.5, "seen": True},
        {"id": "é", "n": None, "seen": None},
    ]


def test_numbers_of_a_text_file_are_numbers_in_a_workbook(saved, tmp_path):
    text = "smiles,n,lot,long\nC,1.3610,007,1234567890123456\nN,n/a,12,1E5\nO,-2,8,+49\n"
    write_batches(read_batches(saved(text)), tmp_path / "a.xlsx")
    assert cells_of(tmp_path / "a.xlsx")[1:] == [
        ["C", 1.361, "007", "1234567890123456"],
        ["N", "n/a", "12", "1E5"],
        ["O", -2, "8", "+49"],
    ]
    assert b'"0.0000"' in zipfile.ZipFile(tmp_path / "a.xlsx").read("xl/styles.xml")


def test_decimal_commas_are_numbers_in_a_workbook_where_they_cannot_be_locants(saved, tmp_path):
    write_batches(read_batches(saved("smiles;d;at\nC;0,79;1,10\nN;1,2;1\n")), tmp_path / "a.xlsx")
    assert cells_of(tmp_path / "a.xlsx")[1:] == [["C", 0.79, "1,10"], ["N", 1.2, "1"]]


def test_a_point_before_three_digits_is_not_guessed_at_among_semicolons(saved, tmp_path):
    table = read_table(saved("smiles;mg;n;d;k\nC;1.250;1,361;1.250;1\nN;750;1,385;0.79;2\n"))
    write_batches([with_columns(table, {})], tmp_path / "a.xlsx")
    rows = [["C", "1.250", 1.361, 1.25, 1], ["N", "750", 1.385, 0.79, 2]]
    assert cells_of(tmp_path / "a.xlsx")[1:] == rows


def test_the_cells_of_a_workbook_keep_their_types(tmp_path):
    day, hours = datetime.date(2024, 3, 5), datetime.timedelta(hours=30)
    rows = [
        ["smiles", "n", "code", "when", "took"],
        ["C", 0.1 + 0.2, "12", day, hours],
        ["N", 1e-05, "13", datetime.datetime(2024, 3, 5, 10, 30), hours],
        ["O", ">2", "14", day, hours],
    ]
    with xlsxwriter.Workbook(tmp_path / "a.xlsx", {"default_date_format": "yyyy-mm-dd"}) as book:
        sheet = book.add_worksheet()
        for place, row in enumerate(rows):
            sheet.write_row(place, 0, row[:4])
            sheet.write(place, 4, row[4], book.add_format({"num_format": "[h]:mm:ss"}))
    write_batches(read_batches(tmp_path / "a.xlsx"), tmp_path / "b.xlsx")
    assert cells_of(tmp_path / "b.xlsx") == cells_of(tmp_path / "a.xlsx")


@pytest.mark.parametrize("sheet", ["Raw readings", "raw_readings", "2"])
def test_a_sheet_is_chosen_by_name_or_number(sheet):
    assert read_table(THREE_SHEETS, sheet=sheet).to_pydict() == {"a": [1], "b": [2]}
    with pytest.raises(MolgaugeError, match=r"no sheet 'Raw'; try .*Raw readings"):
        read_table(THREE_SHEETS, sheet="Raw")


def test_the_origin_of_rows_is_not_written(saved, tmp_path):
    write_batches(read_batches(saved("Title\nsmiles,n\nC,1,2\n")), tmp_path / "a.parquet")
    schema = pq.read_schema(tmp_path / "a.parquet")
    assert not any([schema.metadata, *(field.metadata for field in schema)])


def test_a_doubt_is_not_lost_in_another_notation(tmp_path):
    block = Chem.MolToMolBlock(Chem.MolFromSmiles("CCN |SgD:1:salt:HCl::::|"))
    write_batches([pa.table({"smiles": [block]})], tmp_path / "a.smi")
    assert "HCl" in (tmp_path / "a.smi").read_text()


@pytest.mark.parametrize(("suffix", "column"), [("smi", "smiles"), ("sdf", "molblock")])
def test_a_labelled_carbon_does_not_become_methyl_in_another_notation(tmp_path, suffix, column):
    block = Chem.MolToMolBlock(Chem.MolFromSmiles("Cc1ccccc1"))
    cells = ["Cc1ccccc1 |$NO2;;;;;;$|", block.replace("M  END", "A    1\nOMe\nM  END")]
    write_batches([pa.table({"smiles": cells})], tmp_path / f"a.{suffix}")
    table = read_table(tmp_path / f"a.{suffix}")
    assert "NO2" in str(table.to_pylist()[0])
    for before, after in zip(cells, table[column].to_pylist(), strict=True):
        assert substances_in(after) in (None, substances_in(before))
