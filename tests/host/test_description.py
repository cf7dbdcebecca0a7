import csv
import io

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

import molgauge
from molgauge import DataWarning, Descriptor, MolgaugeError, Registry
from molgauge.cli import main
from molgauge.commands.describe import Describer

PROPANOIC_ACID = 14.9568


class Fragile:
    @molgauge.hookimpl
    def molgauge_descriptors(self):
        return [Descriptor("inverse", "", lambda batch: [1 / s.count("C") for s in batch.smiles])]


def test_a_gap_is_an_empty_cell_and_is_counted():
    with pytest.warns(DataWarning, match=r"3 rows, 2 with empty cells: .*Carbonyl_P is undefined"):
        frame = molgauge.describe(["OC(=O)CC", "C(", "CCC(C)=O"], ["ZEP", "Carbonyl_P"])
    assert list(frame) == ["smiles", "ZEP", "Carbonyl_P"]
    assert frame["ZEP"][0] == pytest.approx(PROPANOIC_ACID, abs=1e-4)
    assert frame["ZEP"].isna().tolist() == [False, True, False]
    np.testing.assert_equal(frame["Carbonyl_P"].to_numpy(), [np.nan, np.nan, 2])


def test_a_column_of_the_user_is_never_overwritten():
    given = pd.DataFrame({"smiles": ["CCC(=O)O"], "ZEP": ["007"], "ZEP_2": [1]}, index=[9])
    frame = molgauge.describe(given, "ZEP")
    assert frame[list(given)].equals(given)
    assert frame.loc[9, "ZEP_3"] == pytest.approx(PROPANOIC_ACID, abs=1e-4)
    assert list(Describer("ZEP").empty().columns(given.columns)) == ["ZEP_3"]


def test_a_copolymer_is_the_weighted_mean_of_its_units():
    table = {"smiles": ["*CC(*)F", "*CC(*)C", "*CC(*)F.*CC(*)C"], "w": ["", "", "0.75;0.25"]}
    assert molgauge.describe(table, "B01[C-F]", fractions="w")["B01[C-F]"].tolist() == [1, 0, 0.75]


def test_a_failing_descriptor_costs_one_cell():
    registry = Registry({"fragile": Fragile()}, installed=False)
    with pytest.warns(DataWarning, match=r"1 with empty cells: inverse failed: ZeroDiv[^;]*$"):
        frame = molgauge.describe(["CC", "O", "C"], "inverse", registry=registry)
    np.testing.assert_equal(frame["inverse"].to_numpy(), [0.5, np.nan, 1])


def test_batches_come_back_whole_and_in_order(monkeypatch):
    monkeypatch.setattr(Describer, "batch_rows", 2)
    sizes = [[1, 2, 3, 4, 5], [], [6, 7]]
    batches = [{"smiles": ["C" * n for n in each]} for each in sizes]
    run = Describer("HeavyAtomCount").run(batches, jobs=1)
    found = [(batch, result.columns()["HeavyAtomCount"].tolist()) for batch, result in run]
    assert found == list(zip(batches, sizes, strict=True))
    assert str(run.tally) == "7 rows, none with an empty cell"


@pytest.mark.parametrize(("names", "message"), [([], "at least one"), ("ZEPP", "try ZEP")])
def test_a_wrong_name_is_an_error(names, message):
    with pytest.raises(MolgaugeError, match=message):
        molgauge.describe("CCO", names)


def test_the_command_keeps_every_row_and_cell(tmp_path):
    path = tmp_path / "in.csv"
    path.write_text("id,smiles\n007,CCC(=O)O\n008,[Na+].[Cl-]\n009,\n")
    result = CliRunner().invoke(main, ["describe", str(path), "-d", "ZEP", "-d", "carbonyl"])
    rows = list(csv.DictReader(io.StringIO(result.stdout)))
    assert result.exit_code == 0
    assert list(rows[0]) == ["id", "smiles", "ZEP", "Carbonyl_P", "Carbonyl_N", "Carbonyl_Nm"]
    assert [row["id"] for row in rows] == ["007", "008", "009"]
    assert [row["ZEP"][:6] for row in rows] == ["14.956", "", ""]
    assert result.stderr.startswith("3 rows, 3 with empty cells: ")
