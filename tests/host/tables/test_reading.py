import csv
import datetime
import gzip
import io
import random
import sys

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter
from rdkit import Chem

from molgauge.contract import MolgaugeError
from molgauge.tables import read_batches, read_table, structure_column

ETHANOL = "InChI=1S/C2H6O/c1-2-3/h3H,2H2,1H3"
METHYLAMINE = "InChI=1S/CH5N/c1-2/h2H2,1H3"
METHANOL = "InChI=1S/CH4O/c1-2/h2H,1H3"
STRUCTURES = ["CCO", "CC#N", "C/C=C\\C", "*CC*", ETHANOL, "C[C@H](N)O |&1:1,c:0|", "c1ccccc1", "N"]
TEXTS = ["007", "1,2-diol", 'a "b"', "x;y", "a|b", "é °C", "two\nlines", "#1", "", "NA", "a\tb"]
BLOCK = Chem.MolToMolBlock(Chem.MolFromSmiles("CCO"))


@pytest.fixture
def read(tmp_path):
    def read(content, name="in.csv", column=None):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(path, column).to_pydict()

    return read


@pytest.mark.parametrize("seed", range(100))
def test_a_table_reads_the_same_however_it_is_saved(read, seed):
    rng = random.Random(seed)
    count, delimiter = rng.randint(1, 8), rng.choice(",;\t")
    columns = [
        (rng.choice(["SMILES", "Canonical smiles", "compound"]), rng.choices(STRUCTURES, k=count)),
        ("n", [f"{rng.uniform(1, 2):.3f}" for _ in range(count)]),
        ("note", rng.choices(TEXTS, k=count)),
    ]
    expected = dict(rng.sample(columns, 3))
    if delimiter == ";":
        expected["n"] = [cell.replace(".", ",") for cell in expected["n"]]
    rows = [list(expected), *zip(*expected.values(), strict=True)]
    for _ in range(rng.randint(0, 2)):
        rows.insert(rng.randint(0, len(rows)), rng.choice([[], ["", "", ""]]))
    if rng.random() < 0.4:
        title = rng.choice(["Solvents", "SMILES of our solvents"])
        rows.insert(0, rng.choice([[title], [title, "", ""]]))
    text = io.StringIO()
    ending, quoting = rng.choice(["\n", "\r\n"]), rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    csv.writer(text, delimiter=delimiter, lineterminator=ending, quoting=quoting).writerows(rows)
    content = text.getvalue().encode(rng.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"]))
    if rng.random() < 0.3:
        content = gzip.compress(content)
    assert read(content, rng.choice(["in.csv", "in.txt"])) == expected


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("a.csv", "smiles,n\n", {"smiles": [], "n": []}),
        ("a.csv", "smiles\nCCO\n\nCC\n\n\n", {"smiles": ["CCO", "", "CC"]}),
        (
            "a.csv",
            "smiles\n炬颈淳出\nCC#N\nc1ccccc1\n",
            {"smiles": ["炬颈淳出", "CC#N", "c1ccccc1"]},
        ),
        ("a.csv", "C1CC\nCCO\n", {"smiles": ["C1CC", "CCO"]}),
        ("a.csv", "bad,1.3\nCCO,1.4\n", {"smiles": ["bad", "CCO"], "column_2": ["1.3", "1.4"]}),
        ("a.csv", "CCO;1,361\n", {"smiles": ["CCO"], "column_2": ["1,361"]}),
        ("a.csv", f"x\n{METHANOL}\n{METHYLAMINE}\n", {"x": [METHANOL, METHYLAMINE]}),
        ("a.csv", f"{METHANOL}\nbad\n", {"column_1": [METHANOL, "bad"]}),
        ("a.csv", "x\nCC |$a;b$|\nCO |$c;d$|\n", {"x": ["CC |$a;b$|", "CO |$c;d$|"]}),
        ("a.csv", "No,smiles,N\n1,CC,0\n", {"No": ["1"], "smiles": ["CC"], "N": ["0"]}),
        (
            "a.csv",
            ",smiles\n0,no smiles\n1,C\n",
            {"column_1": ["0", "1"], "smiles": ["no smiles", "C"]},
        ),
        ("a.csv", "n,smiles,n\n1,C,2\n", {"n (1)": ["1"], "smiles": ["C"], "n (2)": ["2"]}),
        ("a.csv", 'smiles, name\nCCO, "a, b"\n', {"smiles": ["CCO"], "name": ["a, b"]}),
        ("a.csv", "smiles,n\nCCO,1,\n", {"smiles": ["CCO"], "n": ["1"]}),
        ("a.csv", "smiles,n,\nCCO,1\n", {"smiles": ["CCO"], "n": ["1"]}),
        ("a.csv", "sep=;\nsmiles;n\nCCO;1,5\n", {"smiles": ["CCO"], "n": ["1,5"]}),
        ("a.csv", "By:,me\nsmiles,n\rCCO,1\r", {"smiles": ["CCO"], "n": ["1"]}),
        ("a.csv", "By,CB\nid,smiles\na,CO\n", {"id": ["a"], "smiles": ["CO"]}),
        ("a.csv", "By:,me\nid,x\na,CCO\n", {"id": ["a"], "x": ["CCO"]}),
        ("a.csv", "Lab,,n\nid,x,D\na,CCO,1\n", {"id": ["a"], "x": ["CCO"], "D": ["1"]}),
        ("a.csv", "SMILES, 2024\nid,smiles,n\na,C,1\n", {"id": ["a"], "smiles": ["C"], "n": ["1"]}),
        ("a.csv", "C,O,x\n2,1,CCO\n", {"C": ["2"], "O": ["1"], "x": ["CCO"]}),
        ("a.csv", "id,x\na,bad\nb,CCO\n", {"id": ["a", "b"], "x": ["bad", "CCO"]}),
        ("a.csv", "id:,x:\na,bad\nb,CCO\n", {"id:": ["a", "b"], "x:": ["bad", "CCO"]}),
        ("a.csv", "CC O\nCCC\n", {"CC O": ["CCC"]}),
        ("a.csv", "smiles,a; b\nCCO,x\n", {"smiles": ["CCO"], "a; b": ["x"]}),
        ("a.csv", "smiles;d, g/mL\nCCO;0,8\n", {"smiles": ["CCO"], "d, g/mL": ["0,8"]}),
        ("a.csv", "Project X, by me\nsmiles;n\nCCO;1\n", {"smiles": ["CCO"], "n": ["1"]}),
        ("a.csv", "id,smiles\n#7,CCO\n#N/A,x\n", {"id": ["#7", "#N/A"], "smiles": ["CCO", "x"]}),
        ("a.csv", "smiles,n\n# dry\n#old\nC,1\n", {"smiles": ["C"], "n": ["1"]}),
        ("a.csv", "smiles;n\n# dry, new\nC;1\n", {"smiles": ["C"], "n": ["1"]}),
        (
            "a.csv",
            "id,smiles\n# 1,CCO\n# 2,ethanol\n# 3,C(C\n# 4,\n# a,b\n",
            {
                "id": ["# 1", "# 2", "# 3", "# 4", "# a"],
                "smiles": ["CCO", "ethanol", "C(C", "", "b"],
            },
        ),
        ("a.csv", "# 1,bad\n# 2,CCO\n", {"column_1": ["# 1", "# 2"], "smiles": ["bad", "CCO"]}),
        ("a.csv", "# smiles,T (K)\nCCO,353\n", {"smiles": ["CCO"], "T (K)": ["353"]}),
        ("a.csv", "# by me\n# id;SMILES\n1;CCO\n", {"# id": ["1"], "SMILES": ["CCO"]}),
        ("a.csv", "# by me, 2024\n# x,T\nCCO,3\n", {"# x": ["CCO"], "T": ["3"]}),
        ("a.csv", "# SMILES list, by me\nx,n\nCCO,1\n", {"x": ["CCO"], "n": ["1"]}),
        ("a.csv", "# SMILES, by me\nsmiles,n\nCCO,1\n", {"smiles": ["CCO"], "n": ["1"]}),
        ("a.csv", "# of C,smiles\n2,CCO\n", {"# of C": ["2"], "smiles": ["CCO"]}),
        ("a.csv", "# smiles\nCCO\n", {"smiles": ["CCO"]}),
        ("a.smi", "#SMILES name T\nCCO a 60\n", {"SMILES": ["CCO"], "name": ["a"], "T": ["60"]}),
        ("a.smi", "# smiles\tT\nCCO\t60\n", {"smiles": ["CCO"], "T": ["60"]}),
        (
            "a.txt",
            "# smiles T (K) n\nCCO 353 1\n",
            {"smiles": ["CCO"], "T (K)": ["353"], "n": ["1"]},
        ),
        ("a.smi", "# SMILES of ours\nCCO a\n", {"smiles": ["CCO"], "name": ["a"]}),
        ("a.smi", "#1 CCO\n#2 bad\n", {"column_1": ["#1", "#2"], "smiles": ["CCO", "bad"]}),
        ("a.csv", "smiles\n# dry\n#N/A\nC\n", {"smiles": ["#N/A", "C"]}),
        ("a.csv", "```csv\nsmiles,n\nC,1\n```\n", {"smiles": ["C"], "n": ["1"]}),
        ("a.csv", 'smiles,n\nC,"1\nN,"a" b\n', {"smiles": ["C", "N"], "n": ['"1', '"a" b']}),
        ("a.csv", 'smiles,n\nC,"a\n\n# b"\nN', {"smiles": ["C", "N"], "n": ["a\n\n# b", ""]}),
        ("a.csv", "smiles,n\nC,1\n".encode("utf-16-le"), {"smiles": ["C"], "n": ["1"]}),
        ("a.tsv", "smiles\tn\nC\t1\t\t\nN\t2\n", {"smiles": ["C", "N"], "n": ["1", "2"]}),
        ("a", '[{"smiles": "C"},\n{"n": 1.5}]', {"smiles": ["C", None], "n": [None, 1.5]}),
        ("a.smi", "a1 CCO\nC2 CC\n", {"column_1": ["a1", "C2"], "smiles": ["CCO", "CC"]}),
        ("a.smi", "id smiles\n7 CCO\n", {"id": ["7"], "smiles": ["CCO"]}),
        ("a.smi", "CCO + O wet\n", {"smiles": ["CCO + O"], "name": ["wet"]}),
        (
            "a.smi",
            "CC\nCCO\nCO an ol\n",
            {"smiles": ["CC", "CCO", "CO"], "name": ["", "", "an ol"]},
        ),
        ("a.smi", "# mine\nCC a\n#CO b\n", {"smiles": ["CC"], "name": ["a"]}),
        ("a.txt", "name\nvitamin C\n", {"name": ["vitamin C"]}),
        ("a.smi", "CCO 1,2 x\nCC\n", {"smiles": ["CCO", "CC"], "name": ["1,2 x", ""]}),
        ("a.smi", "bad one\nCC |c:0| b\n", {"smiles": ["bad", "CC |c:0|"], "name": ["one", "b"]}),
        ("a.smi", "SMILES id n\nCCO a 1.3\n", {"SMILES": ["CCO"], "id": ["a"], "n": ["1.3"]}),
        ("a.smi", "smiles\tid\nCC O\ta b\nC\tc\n", {"smiles": ["CC O", "C"], "id": ["a b", "c"]}),
    ],
)
def test_layouts(read, name, text, expected):
    assert read(text, name) == expected


def test_the_column_option_finds_the_header(read):
    assert read("By:,me\nx,n\nCCO,1\n", column="X") == {"x": ["CCO"], "n": ["1"]}


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "", "empty"),
        ("a.sdf", "", "empty"),
        ("a.csv", b"smiles\n" + (b"C" * 999 + b"\n") * 1100 + b"\xe9\n", "CCC.*is not utf-8"),
        ("a.csv", b"\x89PNG\r\n\x1a\n" + bytes(100), "known format"),
        ("a.json", '[{"smiles": "CCO"}', "not valid JSON"),
        ("a.json", '{"smiles": "CCO"}', "list of rows"),
        ("a.xyz", "2\n\nBr 0 0 0\nBr 0 0 2\n", "atoms and coordinates"),
        ("a", Chem.MolToXYZBlock(Chem.MolFromMolBlock(BLOCK)), "atoms and coordinates"),
        ("a", Chem.MolToPDBBlock(Chem.MolFromSmiles("BrCCBr")), "atoms and coordinates"),
        ("a.pdb", "REMARK\n", "atoms and coordinates"),
        ("a.txt", f"$RDFILE 1\n$DATM 1\n$MFMT\n{BLOCK}", "reactions"),
        ("a.jsonl", '{"smiles": "CCO"}\n', "JSON Lines"),
        ("a", '{"smiles": "CCO"}\r\n{"smiles": "CC"}\r\n', "JSON Lines"),
        ("a", '{"smiles": "CCO"}\n', "list of rows"),
        ("a.csv.gz", gzip.compress(b"smiles\nCCO\n")[:-6], "cut short"),
        ("a.parquet", b"PAR1 and no more", "damaged"),
        ("a.xlsx", b"PK\x03\x04 and no more", "damaged"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_files_name_the_cause(read, name, content, message):
    with pytest.raises(MolgaugeError, match=message):
        read(content, name)


def test_a_missing_file(tmp_path):
    with pytest.raises(MolgaugeError, match="no such file"):
        read_table(tmp_path / "gone.csv")


@pytest.mark.parametrize("seed", range(100))
def test_noise_gives_a_table_or_a_clear_error(read, seed):
    rng = random.Random(seed)
    pieces = [*',;\t|" \n\n\r#', "CCO", "smiles", "1,5", "é", ETHANOL, "$$$$", "> <a>", "M  END"]
    text = "".join(rng.choices(pieces, k=rng.randint(1, 25)))
    try:
        outcome = read(text, rng.choice(["a.csv", "a.smi", "a.txt", "a.sdf"]))
    except MolgaugeError as error:
        outcome = str(error)
    assert outcome


def test_standard_input_streams(monkeypatch):
    stream = io.BytesIO(b"smiles,id\n" + b"CCO,007\n" * 500_000)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(stream))
    first = next(read_batches("-"))
    assert first.to_pydict() == {"smiles": ["CCO"] * 2000, "id": ["007"] * 2000}
    assert stream.tell() < 1_500_000


def test_sdf_keeps_bad_records_and_late_fields(read):
    text = f"first{BLOCK}> <id>\n007\n\n$$$$\nrubbish\n>  <n>  (2)\n1.3\n> 2\n\n$$$$\n"
    assert read(text.replace("\n", "\r\n"), "no-extension") == {
        "title": ["first", "rubbish"],
        "id": ["007", ""],
        "n": ["", "1.3\n> 2"],
        "molblock": [f"first{BLOCK}", "rubbish\n"],
    }


def test_a_workbook_keeps_its_types(tmp_path):
    day = datetime.date(2020, 1, 2)
    with xlsxwriter.Workbook(tmp_path / "a.xlsx", {"default_date_format": "yyyy-mm-dd"}) as book:
        book.add_worksheet().write(0, 0, "Read me")
        sheet = book.add_worksheet()
        rows = [["Title"], [], ["id", "Smiles", "n", "k", "day"], ["007", "CCO", 1.5, 1, day], []]
        for place, row in enumerate([*rows, [8, "CC", 2, 2]]):
            sheet.write_row(place + 1, 1, row)
    table = read_table(tmp_path / "a.xlsx")
    assert table.schema.types == [pa.string(), pa.string(), pa.float64(), pa.int64(), pa.date32()]
    assert table.to_pydict()["id"] == ["007", "8"]
    assert structure_column(table.column_names, lambda name: table[name].to_pylist()) == "Smiles"


@pytest.mark.parametrize("rows", [0, 4500])
def test_parquet_keeps_its_types(tmp_path, rows):
    table = pa.table({"smiles": ["CCO"] * 4500, "k": pa.array(range(4500), pa.int16())})[:rows]
    pq.write_table(table, tmp_path / "a.parquet")
    assert read_table(tmp_path / "a.parquet").equals(table)


def test_damaged_text_in_parquet_is_refused(read):
    sink = io.BytesIO()
    pq.write_table(pa.table({"smiles": ["CCCCO"]}), sink, compression="none")
    with pytest.raises(MolgaugeError, match="damaged"):
        read(sink.getvalue().replace(b"CCCCO", b"CC\xffCO"))
