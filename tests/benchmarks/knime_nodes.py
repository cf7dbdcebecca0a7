"""Listing the nodes, and a node against the command line, each as a whole process.

KNIME_PYTHON_SRC=CHECKOUT python -m tests.benchmarks.knime_nodes [DATA_FOLDER] [--rows N] [--jobs N]
"""

import argparse
import os
import statistics
import sys
import tempfile
from pathlib import Path

from tests.benchmarks.candidates import candidates
from tests.benchmarks.timing import MOLGAUGE, run, smiles_file
from tests.nodes.java_side import TableFile
from tests.nodes.runners import batches_of

BATCH_ROWS, REPEATS = 30_000, 3

LISTING = "from tests.nodes.java_side import listing; assert listing()"
PREDICTING = """
import sys
from tests.nodes.java_side import JavaNode, TableFile
folder, path, rows, jobs = sys.argv[1:]
node, table = JavaNode("property-predictor", folder), TableFile(folder)
table.path = path
node.choose(jobs=int(jobs))
node.configure(table)
node.execute(table)
assert sum(node.variables.values()) == int(rows)
"""


def timed(*commands):
    """The medians of wall and CPU seconds. The commands take turns, after one round to warm up."""

    def once(command):
        before = sum(os.times()[2:4])
        return run(*command).seconds, sum(os.times()[2:4]) - before

    rounds = [[once(command) for command in commands] for _ in range(1 + REPEATS)][1:]
    return [
        [statistics.median(times) for times in zip(*runs, strict=True)]
        for runs in zip(*rounds, strict=True)
    ]


def main(rows, jobs):
    smiles = candidates("small", rows)
    with tempfile.TemporaryDirectory() as folder:
        table = TableFile.of(batches_of({"smiles": smiles}, BATCH_ROWS), folder)
        file, output = smiles_file(Path(folder, "in.csv"), smiles), Path(folder, "out.csv")
        listing, node, command = timed(
            [sys.executable, "-c", LISTING],
            [sys.executable, "-c", PREDICTING, folder, table.path, rows, jobs],
            [*MOLGAUGE, "predict", file, "-o", output, *["--jobs", jobs] * bool(jobs)],
        )
    print("| | Wall, s | CPU, s |\n|---|---|---|")
    for name, (wall, cpu) in {
        "Starting KNIME's backend and listing the nodes": listing,
        f"Property Predictor, {rows:,} rows": node,
        "`molgauge predict`, the same rows": command,
        "The node over the command": (node[0] / command[0], node[1] / command[1]),
    }.items():
        print(f"| {name} | {wall:.2f} | {cpu:.2f} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_folder", nargs="?", help="Not needed: the molecules are made up.")
    parser.add_argument("--rows", type=int, default=100_000)
    parser.add_argument("--jobs", type=int, default=0, help="All cores by default.")
    arguments = parser.parse_args()
    main(arguments.rows, arguments.jobs)
