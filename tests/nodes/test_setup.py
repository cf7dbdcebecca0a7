import sys
from pathlib import Path

import pytest
import yaml
from click.testing import CliRunner

from molgauge import knime_setup
from molgauge.cli import main

READY = {"markdown": "3.9", "py4j": "0.10.9.9"}


@pytest.fixture
def setup(monkeypatch):
    """Runs the command as if those versions were installed."""

    def setup(*arguments, **versions):
        monkeypatch.setattr(knime_setup, "_version", lambda n: (READY | versions).get(n, "9999"))
        return CliRunner().invoke(main, ["knime-setup", *map(str, arguments)])

    return setup


def test_it_writes_the_config_and_prints_only_the_line(setup, tmp_path, monkeypatch):
    monkeypatch.setattr("click.get_app_dir", lambda name: tmp_path / "a folder" / name)
    option, path = setup().stdout.removesuffix("\n").split("=")
    assert option == "-Dknime.python.extension.config"
    entry = yaml.safe_load(Path(path).read_bytes())["org.molgauge.molgauge"]
    assert Path(entry["src"], "knime.yml").is_file()
    assert Path(entry["python_executable"]).parent.samefile(Path(sys.executable).parent)


def test_a_conda_environment_is_named_as_one(setup, tmp_path, monkeypatch):
    (tmp_path / "conda-meta").mkdir()
    monkeypatch.setattr(sys, "prefix", str(tmp_path))
    setup("-o", tmp_path / "config.yml")
    entry = yaml.safe_load((tmp_path / "config.yml").read_bytes())["org.molgauge.molgauge"]
    assert Path(entry["conda_env_path"]) == tmp_path
    assert "python_executable" not in entry


@pytest.mark.skipif(sys.platform == "win32", reason="a link needs privileges there")
def test_a_redirected_folder_is_printed_as_it_really_is(setup, tmp_path, monkeypatch):
    (real := tmp_path.resolve() / "private").mkdir()
    (tmp_path / "AppData").symlink_to(real)
    monkeypatch.setattr("click.get_app_dir", lambda name: tmp_path / "AppData" / name)
    assert setup().stdout.strip().endswith(f"={real}/molgauge/knime-config.yml")


def test_other_extensions_in_the_file_are_kept(setup, tmp_path):
    path = tmp_path / "config.yml"
    path.write_text("\ufefforg.other.nodes:\r\n  src: C:/Größe\r\n")
    assert setup("-o", path).exit_code == 0
    config = yaml.safe_load(path.read_bytes())
    assert list(config) == ["org.other.nodes", "org.molgauge.molgauge"]
    assert config["org.other.nodes"] == {"src": "C:/Größe"}


@pytest.mark.parametrize("content", [b"-vmargs\n-Xmx2g\n", b"a: [", b"name: x\n", b"\xff\x00"])
def test_a_file_of_another_kind_is_left_alone(setup, tmp_path, content):
    path = tmp_path / "knime.ini"
    path.write_bytes(content)
    assert "is not a config file" in setup("-o", path).stderr
    assert path.read_bytes() == content


def test_an_unfit_environment_is_named_and_nothing_is_written(setup, tmp_path):
    result = setup("-o", tmp_path / "config.yml", markdown="3.11", py4j=None)
    assert result.exit_code == 1
    assert "markdown<3.10,>=3.9 (found 3.11)" in result.stderr
    assert "py4j>=0.10.9.9 (found none)" in result.stderr
    assert not list(tmp_path.iterdir())


def test_the_other_package_called_knime_is_named(setup, tmp_path, monkeypatch):
    (tmp_path / "knime.py").touch()
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "knime", raising=False)
    assert "uninstall the package 'knime'" in setup("-o", tmp_path / "config.yml").stderr
