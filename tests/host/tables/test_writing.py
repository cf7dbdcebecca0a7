import os
import subprocess
import sys
import zipfile

import numpy as np
import pyarrow as pa
import pytest
from rdkit import Chem

from molgauge.contract import MolgaugeError
from molgauge.tables import (
    read_batches,
    read_table,
    strings_table,
    with_columns,
    write_batches,
    xlsx,
)
from molgauge_structures import read_structure

TABLE = strings_table({"smiles": ["CCO"]})
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs links, modes and FIFOs")


def test_types_do_not_depend_on_the_data(capsysbinary):
    columns = {
        "x": np.array([1.5, np.nan], np.float32),
        "note": np.array(["a,b", None], object),
        "seen": np.ma.array([True, False], mask=[False, True]),
        "k": np.array([1, 2], np.int8),
    }
    table = with_columns(strings_table({"id": ["007", "é"]}), columns)
    assert table.schema.types[1:] == [pa.float64(), pa.string(), pa.bool_(), pa.int64()]
    for rows in (slice(1, 2), slice(0, 0)):
        part = with_columns(table.select([0])[rows], {n: v[rows] for n, v in columns.items()})
        assert part.equals(table[rows])
    write_batches([table], None)
    assert (
        capsysbinary.readouterr().out.decode() == 'id,x,note,seen,k\n007,1.5,"a,b",true,1\né,,,,2\n'
    )


def test_any_parquet_type_can_be_written_as_text(tmp_path):
    table = pa.table({"a": pa.array(["C"]).dictionary_encode(), "b": [[1, 2]], "c": [None]})
    write_batches([table], tmp_path / "a.csv")
    assert (tmp_path / "a.csv").read_text() == 'a,b,c\nC,"[1, 2]",\n'


def test_a_single_column_keeps_its_last_gap(tmp_path):
    table = strings_table({"smiles": ["C", ""]})
    write_batches([table], tmp_path / "a.csv")
    assert read_table(tmp_path / "a.csv").equals(table)


def test_structures_survive_sdf_and_smi(tmp_path):
    smiles = ["C/C=C\\C", "CC=CC", "C[C@H](O)[C@H](N)CC", "CC(O)C(N)CC", "*CC(*)C", "*CC*.*OC*"]
    write_batches([strings_table({"s": smiles})], tmp_path / "a.sdf", "s")
    blocks = read_table(tmp_path / "a.sdf").select(["molblock"])
    write_batches([blocks], tmp_path / "a.smi")
    for column in (blocks[0], read_table(tmp_path / "a.smi")["smiles"]):
        found = [read_structure(cell).components for cell in column.to_pylist()]
        assert found == [read_structure(cell).components for cell in smiles]


def test_rdkit_reads_every_record_of_an_sdf(tmp_path):
    table = strings_table({"smiles": ["CCO", "bad", "C"], "note": ["a\n\n$$$$\nb", "", "c"]})
    write_batches([table], tmp_path / "a.sdf")
    mols = list(Chem.SDMolSupplier(str(tmp_path / "a.sdf")))
    assert [mol.GetNumAtoms() for mol in mols] == [3, 0, 1]
    assert mols[0].GetProp("note").split() == ["a", "$$$$", "b"]


def test_a_cell_never_becomes_a_formula(tmp_path):
    cells = ["=1+1", "{=A1}", "<r></r></is><f>1</f><is><r></r>", "https://example.org"]
    write_batches([strings_table({"=A1": cells})], tmp_path / "a.xlsx")
    with zipfile.ZipFile(tmp_path / "a.xlsx") as book:
        assert b"</f>" not in book.read("xl/worksheets/sheet1.xml")
    assert read_table(tmp_path / "a.xlsx").to_pydict() == {"=A1": cells}


@pytest.mark.filterwarnings("ignore::ResourceWarning")
@pytest.mark.parametrize("cells", [["C" * 40_000], ["C"] * 3])
def test_excel_limits_are_refused(tmp_path, monkeypatch, cells):
    monkeypatch.setattr(xlsx, "MAX_ROWS", 3)
    with pytest.raises(MolgaugeError, match="holds at most"):
        write_batches([strings_table({"smiles": cells})], tmp_path / "a.xlsx")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("suffix", ["csv", "csv.gz", "parquet", "sdf"])
@pytest.mark.parametrize(
    ("fault", "seen"),
    [(KeyboardInterrupt(), KeyboardInterrupt), (OSError(28, "full"), MolgaugeError)],
)
def test_a_failure_leaves_the_old_file(tmp_path, suffix, fault, seen):
    def batches():
        yield TABLE
        raise fault

    path = tmp_path / f"a.{suffix}"
    path.write_text("old")
    with pytest.raises(seen):
        write_batches(batches(), path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize(
    ("name", "message"), [("gone/a.csv", "no such folder"), ("", "is a folder"), ("a.xls", "xlsx")]
)
def test_a_bad_destination_fails_before_any_work(tmp_path, name, message):
    batches = iter([TABLE])
    with pytest.raises(MolgaugeError, match=message):
        write_batches(batches, tmp_path / name)
    assert list(batches) == [TABLE]


@posix_only
def test_writing_onto_the_input_keeps_its_link_and_mode(tmp_path):
    real, link = tmp_path / "real.csv", tmp_path / "link.csv"
    real.write_text("smiles;n\nCCO;1,5\n")
    real.chmod(0o640)
    link.symlink_to(real)
    write_batches(read_batches(link), link)
    assert link.is_symlink()
    assert (real.read_text(), real.stat().st_mode & 0o777) == ('smiles,n\nCCO,"1,5"\n', 0o640)


@posix_only
def test_a_fifo_is_written_in_place(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    reader = os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK)
    write_batches([TABLE], tmp_path / "pipe")
    assert os.read(reader, 100) == b"smiles\nCCO\n"
    os.close(reader)


def test_csv_loads_no_slow_module():
    script = """
import sys, numpy as np
from molgauge.tables import read_table, with_columns, write_batches
assert "pyarrow" not in sys.modules
columns = {"x": np.array([np.nan]), "y": np.array(["a,b"], object), "z": np.array([True])}
write_batches([with_columns(read_table("-"), columns)], "-")
assert not {"pandas", "pyarrow.compute"} & set(sys.modules)
"""
    output = subprocess.check_output([sys.executable, "-c", script], input=b"smiles;n\nC;1,5\n")
    assert output == b'smiles,n,x,y,z\nC,"1,5",,"a,b",true\n'
