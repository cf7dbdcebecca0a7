"""The checks beyond `pytest`, on any system. They run side by side, and need the `lint` extra."""

import argparse
import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
TOOLS = Path(sysconfig.get_path("scripts"))
UV = TOOLS / "uv"


class Job:
    """Runs commands, with a scratch folder outside the checkout, and keeps what they print."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.output = ""

    def run(self, *command: str | Path, cwd: Path = ROOT) -> None:
        self.output += f"$ {' '.join(map(str, command))}\n"
        done = subprocess.run(
            command,
            cwd=cwd,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            errors="replace",
        )
        self.output += done.stdout
        done.check_returncode()

    def environment(self, *requirements: str | Path) -> Path:
        """The interpreter of a new environment."""
        venv = self.folder / "venv"
        interpreter = venv / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
        self.run(UV, "venv", "-q", "--python", sys.executable, venv)
        self.run(UV, "pip", "install", "-q", "--python", interpreter, *requirements)
        return interpreter


def lint(job: Job) -> None:
    job.run(TOOLS / "ruff", "check", ".")
    job.run(TOOLS / "ruff", "format", "--check", ".")
    job.run(TOOLS / "lint-imports")
    job.run(TOOLS / "mypy")


def wheel(job: Job) -> None:
    job.run(UV, "build", "-q", "--out-dir", job.folder)
    [built] = job.folder.glob("*.whl")
    _check_installed(job, built.as_uri())


def git(job: Job) -> None:
    """Of the last commit, not of the working tree."""
    _check_installed(job, f"git+{ROOT.as_uri()}")


def dialogs(job: Job) -> None:
    """Needs Node.js, Chromium, the `test` and `knime` extras, and KNIME_PYTHON_SRC."""
    job.run(sys.executable, "-m", "tests.nodes.dialogs", job.folder)


def _check_installed(job: Job, url: str) -> None:
    python = job.environment(f"molgauge[knime] @ {url}", ROOT / "docs/example-plugin", "pytest")
    tests = shutil.copy(ROOT / "tests/install/check_installed.py", job.folder)
    job.run(python, "-m", "pytest", "-qra", tests, cwd=job.folder)
    job.run(python, "-m", "pytest", "-qra", "--pyargs", "molgauge.testing", cwd=job.folder)


CHECKS: dict[str, Callable[[Job], None]] = {
    "lint": lint,
    "wheel": wheel,
    "git": git,
    "dialogs": dialogs,
}


def passes(name: str) -> bool:
    start = time.monotonic()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        job = Job(Path(folder))
        try:
            CHECKS[name](job)
            outcome = "passed"
        except subprocess.CalledProcessError:
            outcome = "FAILED"
    print(f"{job.output}=== {name} {outcome} in {time.monotonic() - start:.0f} s\n", flush=True)
    return outcome == "passed"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checks", nargs="+", choices=CHECKS)
    names = parser.parse_args().checks
    with ThreadPoolExecutor(len(names)) as pool:
        outcomes = dict(zip(names, pool.map(passes, names), strict=True))
    if failed := [name for name in names if not outcomes[name]]:
        sys.exit(f"Failed: {', '.join(failed)}")
