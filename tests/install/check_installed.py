"""An installed molgauge with the example plugin, used as a stranger would.

`.ci/checks.py wheel` and `.ci/checks.py git` run this file in a clean environment.
"""

import csv
import io
import json
import os
import shutil
import subprocess
import sys
import sysconfig
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path

import pytest
import yaml

MOLGAUGE = Path(sysconfig.get_path("scripts"), "molgauge")
PACKAGES = Path(sysconfig.get_path("purelib"))
LIQUIDS = PACKAGES / "molgauge" / "testing" / "handbook.csv"
TARGET = ["--target", "refractive_index", "--jobs", "1"]

SPAWNING = """
import multiprocessing
import molgauge

def ethanol(jobs):
    table = molgauge.predict(["CCO"] * 3, "boiling_point", "joback", jobs=jobs)
    return table["boiling_point_K_pred"][0]

if __name__ == "__main__":
    multiprocessing.set_start_method("spawn")
    with multiprocessing.Pool(1) as pool:
        print(pool.apply(ethanol, [2]), *molgauge.Workers(2).stream(ethanol, [1], "", fewest=1))
"""


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    folder = tmp_path / "home"
    folder.mkdir()
    monkeypatch.chdir(tmp_path)
    for name in [name for name in os.environ if name.startswith(("XDG_", "NUMBA_", "MPL"))]:
        monkeypatch.delenv(name)
    for name in ("HOME", "APPDATA"):
        monkeypatch.setenv(name, str(folder))
    return folder


def run(*command):
    done = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace")
    assert done.returncode == 0, done.stderr
    return done.stdout


def column(text, name):
    return [row[name] for row in csv.DictReader(io.StringIO(text))]


@contextmanager
def read_only(*folders):
    """Gives the start of a command for which nothing can be made in these folders."""
    inner = [Path(path) for folder in folders for path, _, _ in os.walk(folder)]
    for path in inner:
        path.chmod(0o555)
    try:
        # Without this capability, root obeys permissions too.
        yield ["setpriv", "--bounding-set", "-dac_override"] if os.geteuid() == 0 else []
    finally:
        for path in inner:
            path.chmod(0o755)


def test_nothing_comes_from_the_checkout():
    for package in ("molgauge", "molgauge_estimators", "molgauge_knime", "molgauge_example"):
        assert Path(find_spec(package).origin).is_relative_to(PACKAGES)


def test_every_property_and_estimator_has_its_shipped_model():
    answer = run(MOLGAUGE, "predict", "CCCCO", "-p", "all")
    assert float(*column(answer, "refractive_index_pred")) == pytest.approx(1.399, abs=0.01)
    assert float(*column(answer, "boiling_point_K_pred")) == pytest.approx(391, abs=15)
    shipped = set(column(run(MOLGAUGE, "list", "models"), "estimator"))
    assert set(column(run(MOLGAUGE, "list", "estimators"), "id")) - shipped == {"ridge"}


def test_the_example_plugin_is_listed():
    plugins = json.loads(run(MOLGAUGE, "list", "plugins", "--json"))
    assert {each["name"]: each["errors"] for each in plugins} == {"built-in": [], "example": []}
    assert "permittivity" in column(run(MOLGAUGE, "list", "properties"), "name")
    shares = run(MOLGAUGE, "describe", "ClCCCl", "-d", "HalogenShare")
    assert column(shares, "HalogenShare") == ["0.5"]


def test_a_trained_model_predicts():
    run(MOLGAUGE, "train", LIQUIDS, "--estimator", "ridge", *TARGET, "-o", "m.molgauge")
    answer = run(MOLGAUGE, "predict", "CCCCO", "-m", "m.molgauge")
    assert float(*column(answer, "refractive_index_pred")) == pytest.approx(1.399, abs=0.03)


def test_the_example_plugin_is_compared_with_a_built_in_estimator():
    estimators = ["--estimator", "ridge", "--estimator", "group-additive"]
    ranking = run(MOLGAUGE, "compare", LIQUIDS, *TARGET, *estimators, "--report", "r.html")
    assert sorted(column(ranking, "estimator")) == ["group-additive", "ridge"]
    assert all(float(error) < 0.05 for error in column(ranking, "MAE"))
    assert "ridge" in Path("r.html").read_text()


def test_knime_setup_points_at_a_whole_extension():
    config = Path(run(MOLGAUGE, "knime-setup").strip().partition("=")[2])
    [entry] = yaml.safe_load(config.read_bytes()).values()
    folder = Path(entry["src"])
    manifest = yaml.safe_load((folder / "knime.yml").read_bytes())
    assert Path(entry["python_executable"]).parent.samefile(MOLGAUGE.parent)
    assert (folder / f"{manifest['extension_module']}.py").is_file()
    assert list(folder.glob("icons/*.png"))
    assert list(folder.glob("examples/*.knwf"))


def test_the_spawn_start_method():
    Path("spawning.py").write_text(SPAWNING)
    in_theirs, in_ours = map(float, run(sys.executable, "spawning.py").split())
    assert in_theirs == in_ours == pytest.approx(337.5, abs=0.3)


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions")
def test_a_read_only_install_and_home_folder(home):
    if os.geteuid() == 0 and not shutil.which("setpriv"):
        pytest.skip("root ignores permissions")
    with read_only(PACKAGES, home) as obeying:
        if subprocess.run([*obeying, "touch", home / "a"], capture_output=True).returncode == 0:
            pytest.skip("permissions are ignored here")
        # So many rows that the compiled kernels are needed, with nowhere to cache them.
        answer = run(*obeying, MOLGAUGE, "predict", LIQUIDS, LIQUIDS, LIQUIDS, "--jobs", "1")
    pairs = column(answer, "refractive_index"), column(answer, "refractive_index_pred")
    errors = sorted(abs(float(a) - float(b)) for a, b in zip(*pairs, strict=True))
    assert errors[len(errors) // 2] < 0.01
