"""`compare` on 500 liquids: python -m tests.benchmarks.compare DATA_FOLDER [JOBS]"""

import sys
import time
from pathlib import Path

import pandas as pd

import molgauge

ROWS = 500


def main(folder, jobs=None):
    liquids = pd.read_csv(Path(folder, "may_ship", "liquids_crc.csv")).sample(ROWS, random_state=0)
    start = time.perf_counter()
    result = molgauge.compare(liquids, "refractive_index", jobs=jobs and int(jobs))
    elapsed = time.perf_counter() - start
    print("| Estimator | MAE | Answered | CPU seconds |\n|---|---|---|---|")
    for line in result.ranking:
        print(f"| `{line.estimator}` | {line.MAE:.4f} | {line.answered:.1%} | {line.seconds:.1f} |")
    cpu = sum(line.seconds for line in result.ranking)
    print(f"\n{result}.\n{elapsed:.0f} s on the clock, for {cpu:.0f} s of CPU time in the folds.")


if __name__ == "__main__":
    main(*sys.argv[1:])
