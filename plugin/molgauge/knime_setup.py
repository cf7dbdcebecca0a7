"""Pointing KNIME at this environment and at the extension's files, which the host never imports."""

import sys
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path

lazy import yaml
lazy from packaging.requirements import Requirement

from molgauge.contract import MolgaugeError
from molgauge.registry import Registry
from molgauge.tables import atomic_path

MANIFEST = "knime.yml"


def extension_folder() -> Path:
    """The folder of `knime.yml`: inside the package in a wheel, and beside it in a checkout."""
    spec = find_spec("molgauge_knime")
    package = Path(spec.origin).parent if spec and spec.origin else None
    for folder in (package / "extension", package.parent) if package else ():
        if (folder / MANIFEST).is_file():
            return folder
    raise MolgaugeError("the KNIME extension's files are missing; install molgauge again")


def check_environment() -> None:
    """Raise if KNIME's backend could not run the nodes here."""
    problems = []
    for wanted in map(Requirement, metadata.requires("molgauge") or ()):
        if wanted.marker and wanted.marker.evaluate({"extra": "knime"}):
            found = _version(wanted.name)
            if not (found and wanted.specifier.contains(found, prereleases=True)):
                problems.append(f"{wanted.name}{wanted.specifier} (found {found or 'none'})")
    if problems:
        raise MolgaugeError(f"KNIME needs {', '.join(problems)}; install molgauge[knime]")
    if (clash := find_spec("knime")) and clash.origin:
        raise MolgaugeError(f"{clash.origin} would hide KNIME's API; uninstall the package 'knime'")
    if not Registry.installed().estimators:
        raise MolgaugeError("no estimator loads; `molgauge list plugins` says why")


def write_config(path: Path) -> str:
    """Write KNIME's config file, keeping any other extensions in it. Gives the `knime.ini` line."""
    folder = extension_folder()
    manifest = yaml.safe_load((folder / MANIFEST).read_bytes())
    problem = f"{path} exists, and is not a config file of KNIME extensions"
    try:
        config = (yaml.safe_load(path.read_bytes()) if path.is_file() else None) or {}
    except yaml.YAMLError as error:
        raise MolgaugeError(f"{problem}. It is not valid YAML: {error}") from error
    if not isinstance(config, dict) or not all(isinstance(e, dict) for e in config.values()):
        raise MolgaugeError(problem)
    entry = {"src": folder.resolve().as_posix(), **_environment()}
    config[f"{manifest['group_id']}.{manifest['name']}"] = entry
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise MolgaugeError(f"cannot make {path.parent}; name another file with -o") from error
    with atomic_path(path) as temporary:
        temporary.write_text(yaml.safe_dump(config, sort_keys=False))
    # The Microsoft Store's Python redirects what it writes to AppData. KNIME needs the real path.
    return f"-Dknime.python.extension.config={path.resolve().as_posix()}"


def _environment() -> dict[str, str]:
    """KNIME puts conda's libraries on the PATH only if it is told that this is conda."""
    if Path(sys.prefix, "conda-meta").is_dir():
        return {"conda_env_path": Path(sys.prefix).as_posix()}
    # The interpreter's link is not followed: that would leave the virtual environment.
    interpreter = Path(sys.executable)
    return {"python_executable": (interpreter.parent.resolve() / interpreter.name).as_posix()}


def _version(distribution: str) -> str | None:
    try:
        return metadata.version(distribution)
    except metadata.PackageNotFoundError:
        return None
