"""`evaluate` with its defaults on 200 liquids: python -m tests.benchmarks.evaluate

It also runs under the released version.
"""

import time
from pathlib import Path

import pandas as pd

import molgauge

if __name__ == "__main__":
    liquids = pd.read_csv(Path(__file__).parents[1] / "data" / "measured_liquids.csv")[:200]
    arguments = {"estimator": "unrooted-graph-machine", "jobs": 1}
    result = molgauge.evaluate(liquids, "refractive_index", **arguments)
    shuffles = len(result.randomisation.r2) - 1
    print(f"{result}\n{shuffles} shuffles, {time.process_time():.1f} s of CPU time")
