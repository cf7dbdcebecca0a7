from pathlib import Path

import pyarrow.csv
import pyarrow.parquet
import pytest
from click.testing import CliRunner
from tests.nodes import java_side
from tests.nodes.runners import InKnime, OnArrow

from molgauge.cli import main

DATA = Path(__file__).parents[1] / "data"


@pytest.fixture
def knime(tmp_path_factory):
    if not java_side.SOURCE:
        pytest.skip("KNIME_PYTHON_SRC names no checkout of knime/knime-python")
    return InKnime(tmp_path_factory.mktemp("knime"))


@pytest.fixture(scope="session")
def arrow():
    return OnArrow()


@pytest.fixture(params=["arrow", "knime"])
def run(request):
    """Runs a node by its id, once without KNIME and once in its backend."""
    return request.getfixturevalue(request.param)


@pytest.fixture(scope="session")
def liquids():
    return pyarrow.csv.read_csv(DATA / "measured_liquids.csv")[::7].drop_columns("density_g_cm3")


@pytest.fixture(scope="session")
def acids():
    table = pyarrow.csv.read_csv(DATA / "zep_acids.csv")
    return table.select(["smiles", "molar_refraction_cm3_mol"]).drop_null()


@pytest.fixture(scope="session")
def model(arrow, liquids):
    return arrow("learner.mlr", liquids).outputs[0]


@pytest.fixture
def cli(tmp_path):
    """Runs a command. A table among its arguments becomes a file, as does the result's."""

    def cli(*arguments, output="out.parquet"):
        words = []
        for word in arguments:
            if isinstance(word, pyarrow.Table):
                pyarrow.parquet.write_table(word, word := tmp_path / f"{len(words)}.parquet")
            words.append(str(word))
        words += ["-o", str(tmp_path / output)] if output else []
        result = CliRunner().invoke(main, words, catch_exceptions=False)
        assert result.exit_code == 0, result.stderr
        if not output:
            return result.stdout
        path = tmp_path / output
        return pyarrow.parquet.read_table(path) if path.suffix == ".parquet" else path

    return cli
