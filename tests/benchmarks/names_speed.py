"""What names cost beside SMILES, in fresh processes: python -m tests.benchmarks.names_speed

CPU times of `molgauge predict` on one core; for one row, the least of five runs.
"""

import os
import random
import subprocess
import tempfile
from compression import zstd
from pathlib import Path

import pandas as pd
from tests.benchmarks.timing import MOLGAUGE

from molgauge_estimators.names import listed, table

ROWS = 100_000


def cpu_seconds(*arguments):
    before = os.times()
    subprocess.run([*MOLGAUGE, "predict", *map(str, arguments)], capture_output=True, check=True)
    after = os.times()
    return (
        after.children_user + after.children_system - before.children_user - before.children_system
    )


def least(runs, *commands):
    times = [[cpu_seconds(*command) for command in commands] for _ in range(runs)]
    return [min(each) for each in zip(*times, strict=True)]


def distinct_substances():
    """A name or CAS number for each row, of as many different substances as the table has."""
    lines = zstd.decompress(table.TABLE.read_bytes()).decode().strip().split("\n")
    random.Random(0).shuffle(lines)
    frame = pd.DataFrame([line.split("\t") for line in lines], columns=["name", "smiles"])
    frame = frame[[listed.resolve(name) == smiles for name, smiles in frame.to_numpy()]]
    return frame.loc[
        frame.groupby("smiles").cumcount().sort_values(kind="stable").index[:ROWS]
    ].sort_index()


def main():
    smiles, listed, rare = least(5, ["CCCCCCCCCO"], ["THF"], ["1-nonanol"])
    print(f"One SMILES {smiles:.2f} s; an abbreviation {listed:.2f} s; another name {rare:.2f} s")
    frame = distinct_substances()
    with tempfile.TemporaryDirectory() as folder:
        for column in frame:
            frame[[column]].to_csv(Path(folder, f"{column}.csv"), index=False)
        output = ["-p", "refractive_index", "--jobs", "1", "-o", Path(folder, "out.csv")]
        names, smiles = least(1, *([Path(folder, f"{column}.csv"), *output] for column in frame))
    print(
        f"{len(frame):,} names of {frame['smiles'].nunique():,} substances {names:.1f} s;", end=" "
    )
    print(f"their SMILES {smiles:.1f} s; ratio {names / smiles:.2f}")


if __name__ == "__main__":
    main()
