import os
import subprocess
import sys

import pandas as pd
import pytest

import molgauge
from molgauge_structures.compiled import Kernel

PROGRAM = """
import sys
import numpy as np
from molgauge_structures import kernel

@kernel
def total(values):
    return np.where(values > 0, values, 0).sum()

print(total(np.arange(int(sys.argv[1]))), "numba" in sys.modules, "scipy.linalg" in sys.modules)
"""


@pytest.fixture
def run(tmp_path):
    program = tmp_path / "program.py"
    program.write_text(PROGRAM)
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}

    def run(count):
        command = [sys.executable, program, str(count)]
        done = subprocess.run(command, env=environment, capture_output=True, text=True, check=True)
        return *done.stdout.split(), "Compiling" in done.stderr

    return run


def test_a_small_input_loads_no_numba(run):
    assert run(10) == ("45", "False", "False", False)


def test_a_damaged_cache_is_replaced_and_loads_without_the_compiler(run, tmp_path):
    compiled, cached = ("499500", "True", "True", True), ("499500", "True", "False", False)
    assert run(1000) == compiled
    for pattern in ("*.nbi", "*.nbc"):
        [path] = tmp_path.rglob(pattern)
        damaged = bytearray(path.read_bytes())
        damaged[40:-40] = bytes(len(damaged) - 80)
        path.write_bytes(damaged)
        assert run(1000) == compiled
    assert run(1000) == cached


def test_interpreted_and_compiled_predictions_agree_to_the_last_bit(monkeypatch):
    results = []
    for budget in (10**9, 0):
        monkeypatch.setattr(Kernel, "numbers_to_interpret", budget)
        results.append(molgauge.predict(["CC(=O)OCc1ccccc1", "C/C=C\\CCl", "*CC(*)Cl"]))
        assert Kernel.numbers_to_interpret < 10**9
        assert bool(Kernel.numbers_to_interpret) == bool(budget)
    pd.testing.assert_frame_equal(*results, check_exact=True)
