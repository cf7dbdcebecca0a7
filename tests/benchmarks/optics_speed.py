"""Blends against pure liquids, and `match`: python -m tests.benchmarks.optics_speed DATA [ROWS]

Times are those of one core, in CPU seconds.
"""

import resource
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd

import molgauge
from molgauge.commands.match.shelf import common_solvents


def seconds(cells, fractions=None):
    start = time.process_time()
    molgauge.predict(
        {"smiles": list(cells), "w": fractions or [""] * len(cells)},
        jobs=1,
        fractions="w" if fractions else None,
    )
    return time.process_time() - start


def command_seconds(*words):
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    subprocess.run([sys.executable, "-m", "molgauge", *words], capture_output=True, check=True)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def main(data, count=100_000):
    random = np.random.default_rng(0)
    liquids = pd.read_csv(data / "reference" / "liquids.csv")["smiles"].to_numpy()
    fractions = [f"{each};{100 - each}" for each in random.integers(1, 100, count)]
    seconds(["CCO.O"] * 3000, fractions[:3000])
    pure = seconds(random.choice(liquids, count))
    print(f"{count:,} pure liquids: {pure:.1f} s")
    for name, pool in (("liquids", liquids), ("solvents", common_solvents()["smiles"])):
        blends = seconds([".".join(each) for each in random.choice(pool, (count, 2))], fractions)
        print(f"pairs of {len(pool):,} {name}: {blends:.1f} s, {blends / pure:.2f} times")
    for words in (["1.4585"], ["1.4607", "--temperature", "23", "--wavelength", "532"]):
        print("match", *words, f"{min(command_seconds('match', *words) for _ in range(2)):.2f} s")


if __name__ == "__main__":
    main(Path(sys.argv[1]), *map(int, sys.argv[2:]))
