"""CPU time to write and read each file format: python -m tests.benchmarks.files DATA_FOLDER"""

import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from molgauge.tables import read_batches, read_table, with_columns, write_batches

COPIES = {"csv": 70, "csv.gz": 70, "parquet": 70, "smi": 20, "xlsx": 3, "sdf": 1}


def main(folder):
    batch = read_table(Path(folder, "may_ship", "liquids_crc.csv")).select(["smiles"])
    values = np.random.default_rng(0).uniform(1.3, 1.6, len(batch)).round(4)
    texts = np.full(len(batch), "inside", object)
    added = dict.fromkeys(["pred", "low", "high"], values) | {"in_training": values > 1.5}
    batch = with_columns(batch, added | dict.fromkeys(["domain", "model", "note"], texts))
    print("| Format | Rows | Write, µs a row | Read, µs a row |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        for suffix, copies in COPIES.items():
            path = Path(scratch, f"table.{suffix}")
            write_batches([batch[:5]], path)
            read_table(path)  # imports are not timed
            start = time.process_time()
            write_batches([batch] * copies, path)
            written = time.process_time()
            rows = sum(map(len, read_batches(path)))
            write, read = 1e6 * np.diff([start, written, time.process_time()]) / rows
            print(f"| {suffix} | {rows:,} | {write:.1f} | {read:.1f} |")


if __name__ == "__main__":
    main(sys.argv[1])
