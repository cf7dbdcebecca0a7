"""The genetic selection on 200 rows by 300 descriptors, which must take under 30 s."""

import argparse
import time
from pathlib import Path

import numpy as np
import pandas as pd

import molgauge
from molgauge_estimators.qspr import genetic

ROWS, DESCRIPTORS, SIZE, RUNS, GENERATIONS = 200, 300, 6, 10, 100


def descriptor_table(data):
    """Real descriptors of 200 liquids, with products of pairs of them to make up 300."""
    liquids = pd.read_csv(data / "may_ship" / "liquids_crc.csv").sample(ROWS, random_state=0)
    molecules = molgauge.Molecules.parse(liquids["smiles"])
    matrix = molgauge.Registry.installed().descriptors.matrix(molecules, ["2d"])
    matrix = matrix[:, matrix.std(axis=0) > 0]
    pairs = np.random.default_rng(0).integers(matrix.shape[1], size=(DESCRIPTORS, 2))
    matrix = np.column_stack([matrix, matrix[:, pairs].prod(axis=2)])
    return matrix[:, :DESCRIPTORS], liquids["refractive_index"].to_numpy()


def select(matrix, response):
    generator = np.random.default_rng(0)
    wall, cpu = time.perf_counter(), time.process_time()
    pool = genetic.pooled_winners(matrix, response, SIZE, RUNS, GENERATIONS, generator)
    folds = np.arange(ROWS) % 10
    best = genetic.double_cross_validation(matrix[:, pool], response, SIZE, folds, generator)[0]
    print(
        f"{matrix.shape[0]} rows by {matrix.shape[1]} descriptors, {RUNS} runs of {GENERATIONS} "
        f"generations of {genetic.POPULATION}, and double cross-validation: "
        f"{time.perf_counter() - wall:.2f} s, {time.process_time() - cpu:.2f} s of CPU"
    )
    return pool[best]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    select(*descriptor_table(parser.parse_args().data))
    generator = np.random.default_rng(1)
    matrix = generator.normal(size=(ROWS, DESCRIPTORS))
    planted = generator.choice(DESCRIPTORS, SIZE, replace=False)
    found = select(matrix, matrix[:, planted].sum(axis=1) + generator.normal(size=ROWS))
    print(f"of {SIZE} descriptors planted in noise, it found {np.isin(planted, found).sum()}")


if __name__ == "__main__":
    main()
