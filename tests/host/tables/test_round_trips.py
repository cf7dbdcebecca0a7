"""The user's columns come back as they went in, whichever formats they pass through."""

import itertools
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from molgauge.tables import read_batches, read_table, row_faults, strings_table, write_batches

FORMATS = ["csv", "tsv", "csv.gz", "smi", "sdf", "xlsx", "parquet", "json"]
AWKWARD = ["007", "1,10", "1.50", "12", "=1+1", "<r>x</r>", "_x0041_", "# a", "$$$$", "> <a>", "NA"]
TEXT = st.lists(
    st.sampled_from([*AWKWARD, *",;|\"' \t\n#`é咙", "CCO", "smiles"])
    | st.characters(categories=["L", "N", "P", "S"]),
    max_size=4,
).map("".join)
STRUCTURE = st.sampled_from(["CCO", "CC#N", "*CC*", "C[C@H](N)O |&1:1|", "not one", "C1CC"])
ROWS = st.lists(st.tuples(TEXT, STRUCTURE, TEXT), min_size=1, max_size=5)


def as_stored(cell, formats):
    """The documented limits: a SMILES file has no breaks, and an SD field ends at blank lines."""
    for suffix in formats:
        if suffix == "smi":
            cell = re.sub(r"[\t\n]+", " ", cell)
        if suffix == "sdf":
            cell = re.sub(r"(\A|\n)\s*\Z", "", cell)
    return cell


@pytest.mark.parametrize("formats", list(itertools.product(FORMATS, repeat=2)), ids="-".join)
@settings(max_examples=5, derandomize=True, deadline=None, database=None)
@given(rows=ROWS)
def test_columns_come_back_as_they_went_in(tmp_path_factory, formats, rows):
    columns = dict(zip(["id", "smiles", "a, b"], map(list, zip(*rows, strict=True)), strict=True))
    folder = tmp_path_factory.mktemp("trip")
    first, second = folder / f"a.{formats[0]}", folder / f"b.{formats[1]}"
    table = strings_table(columns)
    write_batches([table[:1], table[:0], table[1:]], first, "smiles")
    write_batches(read_batches(first), second, "smiles")
    result = read_table(second)
    assert not row_faults(result)
    for name, cells in columns.items():
        for before, after in zip(cells, result[name].to_pylist(), strict=True):
            expected = as_stored(before, formats)
            if formats[1] == "xlsx" and re.fullmatch(r"[-\d.,]+", expected) and after != expected:
                assert float(after) == float(expected.replace(",", "."))
                assert not re.match(r"0\d", expected)
            else:
                assert (after or "") == expected
