"""The default model against chemprop and against RDKit's bare parse, and on a cluster."""

import argparse
import statistics
import tempfile
from pathlib import Path

from rdkit import Chem
from tests.benchmarks.candidates import candidates
from tests.benchmarks.timing import MOLGAUGE, run, seconds_of, smiles_file

import molgauge

KINDS = ("small", "drug-sized")


def predict(source, *more, **how):
    return run(*MOLGAUGE, "predict", source, "-o", source.with_suffix(".out.csv"), *more, **how)


def first_run(folder, **_):
    one, many = (smiles_file(folder / f"{n}.csv", candidates("small", n)) for n in (1, 1000))
    for name, source in (("one molecule", one), ("1,000 molecules", many)):
        cold = predict(source, NUMBA_CACHE_DIR=str(folder / name))
        print(f"first run, {name}: {cold.seconds:.1f} s; it says: {cold.messages.splitlines()[0]}")


def warm_call(**_):
    smiles = candidates("small", 1500)
    molgauge.predict(smiles[:1000], jobs=1)
    each = statistics.median(seconds_of(molgauge.predict, one) for one in smiles[1000:])
    print(f"one molecule in a warm process: {1000 * each:.2f} ms")


def bare_parse(folder, rows, **_):
    """Ours is the whole process, from file to file. RDKit's is only the loop."""
    for kind, count in (("small", rows // 2), ("small", rows), ("drug-sized", rows // 2)):
        smiles = candidates(kind, count)
        source = smiles_file(folder / "parse.csv", smiles)
        bare = seconds_of(all, map(Chem.MolFromSmiles, smiles))
        print(f"{len(smiles):,} {kind}, one core: bare parse {bare:.2f} s")
        for model in ("unrooted-graph-machine", "graph-machine"):
            ours = predict(source, "-m", model, cores=1).seconds
            print(f"  {model} {ours:.2f} s, {ours / bare:.2f} times as long")


def against_chemprop(folder, rows, chemprop, **_):
    def theirs(source):
        files = "-i", source, "-o", folder / "theirs.csv"
        return run(chemprop[0], "predict", "--model-path", chemprop[1], *files)

    for kind, count in (("small", 1), *((kind, rows) for kind in KINDS)):
        source = smiles_file(folder / "library.csv", candidates(kind, count))
        repeats = range(3 if count == 1 else 1)
        one, eight = (min(predict(source, *p) for _ in repeats) for p in ((), ("-p", "all")))
        print(f"{count:,} {kind}: {one.seconds:.2f} s, {one.megabytes:.0f} MB")
        print(f"  all eight {eight.seconds:.2f} s, {eight.seconds / one.seconds:.2f} times as long")
        if chemprop:
            peer = min(theirs(source) for _ in repeats)
            ratio = peer.seconds / one.seconds
            print(f"  chemprop {peer.seconds:.1f} s, {peer.megabytes:.0f} MB; {ratio:.1f} times")


def memory(folder, rows, **_):
    for count in (rows // 4, 10 * (rows // 4)):
        done = predict(smiles_file(folder / "memory.csv", candidates("small", count)))
        print(f"{count:,} rows: {done.megabytes:.0f} MB in the largest process")


def cluster(folder, rows, **_):
    """Both the pool and the cluster have two warm workers."""
    from distributed import LocalCluster

    smiles, count = candidates("small", rows), 20
    (folder / "parts").mkdir()
    for part in range(count):
        smiles_file(folder / "parts" / f"{part}.csv", smiles[part::count])
    settings = {"host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(n_workers=2, threads_per_worker=1, **settings) as running:
        for name, jobs in (("pool", 2), ("cluster", running.scheduler_address)):
            molgauge.predict(smiles[: rows // 3], jobs=jobs)
            streamed = seconds_of(molgauge.predict, smiles, jobs=jobs)
            parts = seconds_of(molgauge.predict_parts, folder / "parts", folder / name, jobs=jobs)
            print(f"{name}: {1e6 * streamed / rows:.1f} µs a row streamed, ", end="")
            print(f"{1e6 * parts / rows:.1f} in {count} parts")


STEPS = {
    step.__name__: step
    for step in (first_run, warm_call, bare_parse, against_chemprop, memory, cluster)
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=STEPS, default=STEPS)
    parser.add_argument("--rows", type=int, default=200_000)
    parser.add_argument("--chemprop", nargs=2, metavar=("PROGRAM", "MODEL"))
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for name in given.only:
            STEPS[name](folder=Path(scratch), rows=given.rows, chemprop=given.chemprop)
