"""Reading structures and predicting n on one core, against RDKit's bare parse of the same SMILES.

python -m tests.benchmarks.structures DATA_FOLDER
"""

import csv
import random
import sys
import time
from contextlib import suppress
from pathlib import Path

from rdkit import Chem, rdBase
from threadpoolctl import threadpool_limits

import molgauge
from molgauge_structures import BadStructure, Molecules, read_structure
from molgauge_structures.repeat_units import canonical_repeat_unit

FILES = ("liquids.csv", "melting_points.csv", "polymers.csv", "polymers_simulated.csv")


def parse(column):
    for smiles in column:
        Chem.MolFromSmiles(smiles)


def read(column):
    components = []
    for smiles in column:
        with suppress(BadStructure):
            components += read_structure(smiles).components
    return Molecules(components).graphs


def predict(column):
    molgauge.predict(column, jobs=1)


def cpu_seconds(job, column):
    canonical_repeat_unit.cache_clear()
    start = time.process_time()
    job(column)
    return time.process_time() - start


def main(folder):
    print("| SMILES of | Rows | Bare parse, µs a row | Reading and graphs | All of n |")
    print("|---|---|---|---|---|")
    for name in FILES:
        with next(folder.rglob(name)).open(encoding="utf-8") as file:
            column = [row["smiles"] for row in csv.DictReader(file)]
        column = random.Random(0).sample(column, min(len(column), 5000))
        runs = [[cpu_seconds(job, column) for job in (parse, read, predict)] for _ in range(5)]
        bare, reading, whole = map(min, zip(*runs, strict=True))
        ratios = f"{reading / bare:.1f} | {whole / bare:.1f}"
        print(f"| `{name}` | {len(column):,} | {1e6 * bare / len(column):.0f} | {ratios} |")


if __name__ == "__main__":
    with threadpool_limits(1), rdBase.BlockLogs():
        main(Path(sys.argv[1]))
