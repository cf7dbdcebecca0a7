"""CPU time and memory to write and read files: python -m tests.benchmarks.files DATA_FOLDER"""

import resource
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet

from molgauge.tables import numbers, read_batches, read_table, with_columns, write_batches

COPIES = {"csv": 100, "csv.gz": 100, "parquet": 100, "smi": 100, "json": 10, "xlsx": 4, "sdf": 1}


def seconds(function, *arguments):
    start = time.process_time()
    function(*arguments)
    return time.process_time() - start


def results(smiles, groups):
    """A batch with seven result columns for each group."""
    values = np.random.default_rng(0).uniform(1.3, 1.6, len(smiles)).round(4)
    texts = np.full(len(smiles), "inside", object)
    notes = np.where(values > 1.58, "far from the training set, so take care", "").astype(object)
    added = dict.fromkeys(["pred", "low", "high"], values) | {"in_training": values > 1.5}
    added |= {"domain": texts, "model": texts, "note": notes}
    return with_columns(smiles, {f"{n}_{g}": v for g in range(groups) for n, v in added.items()})


def read(path):
    for _ in read_batches(path):
        pass


def arrow_seconds(batch, copies, path):
    """Arrow's own writer and reader, streaming on one thread, with CSV cells read as text."""

    def write(writer):
        with writer(path, batch.schema) as file:
            for _ in range(copies):
                file.write_table(batch)

    if path.suffix == ".parquet":
        written = seconds(write, pa.parquet.ParquetWriter)
        return written, seconds(sum, map(len, pa.parquet.ParquetFile(path).iter_batches(2000)))
    texts = pa.csv.ConvertOptions(column_types=dict.fromkeys(batch.column_names, pa.string()))
    written = seconds(write, pa.csv.CSVWriter)
    return written, seconds(lambda: sum(map(len, pa.csv.open_csv(path, convert_options=texts))))


def main(folder):
    pa.set_cpu_count(1)
    smiles = read_table(Path(folder, "may_ship", "liquids_crc.csv")).select(["smiles"])[:2000]
    with tempfile.TemporaryDirectory() as scratch:
        for copies in (100, 1000):
            write_batches([results(smiles, 1)] * copies, Path(scratch, "a.csv"))
            write_batches(read_batches(Path(scratch, "a.csv")), Path(scratch, "b.csv"))
            peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
            print(f"Peak memory after copying {2000 * copies:,} rows of CSV: {peak} MB")
        print("| Format | Columns | Rows | Write, µs a row | Read, µs a row | Arrow's own |")
        for suffix, groups in [*((each, 1) for each in COPIES), ("csv", 19), ("parquet", 19)]:
            batch, copies, path = (
                results(smiles, groups),
                COPIES[suffix],
                Path(scratch, f"t.{suffix}"),
            )
            write_batches([batch[:5]], path)
            read(path)  # imports are not timed
            times = [seconds(write_batches, [batch] * copies, path), seconds(read, path)]
            times += arrow_seconds(batch, copies, path) if suffix in ("csv", "parquet") else []
            ours, back, *arrows = (f"{500 * each / copies:.2g}" for each in times)
            size = f"{batch.num_columns} | {2000 * copies:,}"
            print(f"| {suffix} | {size} | {ours} | {back} | {' and '.join(arrows)} |")
    cells = [f"{value:.4f}" for value in np.random.default_rng(0).uniform(1, 2, 200_000)]
    commas = [cell.replace(".", ",") for cell in cells]
    pa.array(cells[:1]).cast(pa.float64())
    times = [seconds(numbers, each, "n") for each in (cells, commas)]
    times.append(seconds(lambda: pa.array(cells).cast(pa.float64())))
    print("200,000 numbers with points, with commas, and by Arrow, ms:", np.round(times, 3) * 1000)


if __name__ == "__main__":
    main(sys.argv[1])
