import random
import zipfile
from pathlib import Path

import pyarrow as pa
import pytest
import xlsxwriter

from molgauge.contract import MolgaugeError
from molgauge.inputs import InputTable
from molgauge.tables import read_table, workbooks, write_batches

SAVED = Path(__file__).with_name("workbooks")
SOLVENTS = {"id": ["007", "008"], "SMILES": ["CCO", "Cc1ccccc1"], "n": [1.361, 1.4961]}


@pytest.mark.parametrize("name", ["solvents.xls", "solvents.ods"])
def test_other_spreadsheets_are_read_below_their_title(name):
    assert InputTable.of(str(SAVED / name)).table.to_pydict() == SOLVENTS


def test_a_workbook_that_unpacks_to_an_absurd_size_is_refused(tmp_path, monkeypatch):
    write_batches([pa.table(SOLVENTS)], tmp_path / "a.xlsx")
    with zipfile.ZipFile(tmp_path / "a.xlsx", "a", zipfile.ZIP_DEFLATED) as book:
        book.writestr("xl/padding.xml", bytes(2_000_000))
    monkeypatch.setattr(workbooks, "MAX_UNPACKED_BYTES", 1_000_000)
    with pytest.raises(MolgaugeError, match="limit of 1 MB"):
        read_table(tmp_path / "a.xlsx")


@pytest.mark.parametrize("corner", [(99, 99), (1_048_575, 16_383)])
def test_a_stray_cell_far_away_does_not_fill_the_memory(tmp_path, monkeypatch, corner):
    monkeypatch.setattr(workbooks, "MAX_CELLS", 9_999)
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_column(0, 0, ["smiles", "CCO"])
        sheet.write(*corner, "x")
    with pytest.raises(MolgaugeError, match="limit"):
        read_table(tmp_path / "a.xlsx")


@pytest.mark.parametrize("suffix", ["xlsx", "xls", "ods", "parquet", "csv.gz"])
def test_a_damaged_file_gives_a_table_or_a_clear_error(tmp_path, suffix):
    path = tmp_path / f"a.{suffix}"
    if suffix in ("xls", "ods"):
        content = (SAVED / f"solvents.{suffix}").read_bytes()
    else:
        write_batches([pa.table(SOLVENTS)], path)
        content = path.read_bytes()
    rng, refused = random.Random(0), 0
    for trial in range(80):
        place = rng.randrange(10, len(content))
        changed = content[:place] + bytes([rng.randrange(256)]) + content[place + 1 :]
        path.write_bytes(changed if trial % 5 else content[:place])
        try:
            table = read_table(path)
        except MolgaugeError:
            refused += 1
        else:
            if suffix in ("xlsx", "ods"):  # these have checksums throughout
                assert table.to_pydict() == SOLVENTS
    assert refused >= 10
