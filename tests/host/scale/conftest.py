from pathlib import Path

import pandas as pd
import pytest


@pytest.fixture(scope="session")
def liquids():
    return pd.read_csv(Path(__file__).parents[2] / "data" / "measured_liquids.csv")


@pytest.fixture
def parts(liquids, tmp_path):
    """Six parts, of both formats, two of which share a name."""
    folder = tmp_path / "in"
    (folder / "year=1").mkdir(parents=True)
    names = ["a.csv", "b.csv.gz", "c.csv", "d.parquet", "e.parquet", "year=1/e.parquet"]
    for number, name in enumerate(names):
        rows = liquids[["smiles"]][number :: len(names)]
        write = rows.to_parquet if name.endswith("parquet") else rows.to_csv
        write(folder / name, index=False)
    (folder / "_SUCCESS").touch()
    return folder


@pytest.fixture(scope="session")
def contents():
    def contents(folder):
        files = (each.relative_to(folder) for each in folder.rglob("*") if each.is_file())
        return {str(f): (folder / f).read_bytes() for f in files if f.parts[0] != ".molgauge"}

    return contents
