"""Whether the audit finds wrong values: python -m tests.benchmarks.audit DATA_FOLDER [JOBS]"""

import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd

import molgauge

TARGET = "refractive_index"
ERROR, PLANTED, TOP = 0.03, 0.02, 0.04
DISPUTE = 0.02
SEEDS = range(3)


def audited(table, jobs):
    """The default estimator, named so that no shipped model, which knows these rows, can judge."""
    start = time.process_time()
    result = molgauge.audit(table, TARGET, estimator="unrooted-graph-machine", jobs=jobs)
    print(f"{result}. {time.process_time() - start:.0f} CPU s in this process.")
    ranks = pd.Series(result.scores).rank(ascending=False, method="max", na_option="bottom")
    return result, ranks.to_numpy(int)


def planted(folder, seed, jobs):
    liquids = pd.read_csv(folder / "reference" / "liquids.csv").query("confirmed == 'yes'")
    table, random = liquids[["smiles", TARGET]].reset_index(drop=True), np.random.default_rng(seed)
    rows = random.choice(len(table), round(PLANTED * len(table)), replace=False)
    table.loc[rows, TARGET] += random.choice([-ERROR, ERROR], len(rows))
    result, ranks = audited(table, jobs)
    print(
        f"  Of {len(rows)} planted errors, {(ranks[rows] <= TOP * len(table)).sum()} are in the "
        f"top {TOP:.0%} and {np.isin(rows, result.suspects).sum()} are suspect.\n"
    )


def disputed(folder, jobs):
    crc = pd.read_csv(folder / "may_ship" / "liquids_crc.csv")
    back = pd.read_csv(folder / "reference" / "liquids_disputed.csv").dropna(subset="crc")
    table = pd.concat([back.rename(columns={"crc": TARGET}), crc])[["smiles", TARGET]]
    result, ranks = audited(table, jobs)
    others = back[["catalogue", "thermoml"]].to_numpy()
    is_far = np.nanmax(np.abs(others - back[["crc"]].to_numpy()), axis=1) > DISPUTE
    expected = result.expected[: len(back), None]
    misses = np.abs(back[["crc"]].to_numpy() - expected)
    is_blamed = (np.abs(others - expected) < misses).any(axis=1)
    for name, rows in {
        f"disputed by over {DISPUTE}": is_far,
        "of those, where the model is nearer to the other source": is_far & is_blamed,
        "of those, where it is nearer to CRC": is_far & ~is_blamed,
    }.items():
        found = np.sort(ranks[: len(back)][rows])
        print(
            f"  {name}: {len(found)} rows, median rank {np.median(found):.0f}, "
            f"{(found <= TOP * len(table)).sum()} in the top {TOP:.0%}; ranks {found.tolist()}"
        )


def main(folder, jobs=None):
    for seed in SEEDS:
        planted(Path(folder), seed, jobs and int(jobs))
    disputed(Path(folder), jobs and int(jobs))


if __name__ == "__main__":
    main(*sys.argv[1:])
