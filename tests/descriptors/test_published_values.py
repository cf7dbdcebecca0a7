"""Values printed in the ZEP paper, or computed by Dragon and PaDEL."""

import csv
from pathlib import Path

import pytest

NAMES = [
    *("Mi", "Mp", "SpPosA_D/Dt", "SpMaxA_D/Dt", "nCIC"),
    *("SpMax_EA(bo)", "TI1_L", "Eta_betaP_A", "piPC10"),
]
# Dragon's output, as published by the DREAM olfaction prediction challenge.
DRAGON = {
    "CCCCCCCCOC(C)=O": [1.143, 0.579, 0.917, 0.917, 0, 2.710, -20.935, 0.125, 1.386],
    "CCCCOC(=O)c1ccccc1N": [1.132, 0.629, 0.810, 0.704, 1, 3.916, 0, 0.571, 3.524],
    "C=C(C)C1CC=C(C)C(=O)C1": [1.125, 0.631, 0.739, 0.609, 1, 3.476, 0, 0.364, 0],
    "CCCCCCCC=CC=O": [1.136, 0.597, 0.909, 0.909, 0, 2.383, -18.213, 0.273, 1.609],
}
# From a separate implementation of the same definitions.
RECOMPUTED = {
    "CC": [1.156, 0.536, 0.5, 0.5, 0, 0, -0.602, 0, 0],
    "CCc1ccccc1": [1.115, 0.656, 0.634, 0.525, 1, 3.440, 0, 0.750, 0],
    "CC(C)C(=O)OC": [1.147, 0.572, 0.857, 0.857, 0, 3.019, -6.159, 0.214, 0],
    "FC(F)C(F)F": [1.326, 0.504, 0.833, 0.833, 0, 2.562, -4.593, 0, 0],
    "C[SiH](C)O": [1.133, 0.713, 0.750, 0.750, 0, 2, -2.249, 0, 0],
    "CCn1c2ccccc2c2ccccc21": [1.107, 0.699, 0.369, 0.304, 3, 4.919, 22.555, 0.8, 7.645],
    "CCCCCCCCOC(=O)CC": [1.142, 0.580, 0.923, 0.923, 0, 2.810, -24.055, 0.115, 1.609],
}
PADEL_MLFER_E = dict(zip(RECOMPUTED, [0.04, 0.664, 0.065, -0.28, 0.101, 1.971, 0.08], strict=True))


@pytest.mark.parametrize(("smiles", "expected"), (DRAGON | RECOMPUTED).items())
def test_polymer_descriptors(table, smiles, expected):
    assert table([smiles], NAMES)[0] == pytest.approx(expected, abs=0.001)


@pytest.mark.parametrize(("smiles", "expected"), PADEL_MLFER_E.items())
def test_excess_refraction_equals_padels(value, smiles, expected):
    assert value("MLFER_E", smiles) == pytest.approx(expected)


def test_zep_equals_every_correctly_printed_value(table):
    with (Path(__file__).parents[1] / "data" / "zep_acids.csv").open() as file:
        printed = {
            row["smiles"]: float(row["zep_printed"])
            for row in csv.DictReader(file)
            if row["zep_agrees"] == "True"
        }
    assert len(printed) == 62
    assert table(list(printed), ["ZEP"])[:, 0] == pytest.approx(list(printed.values()), abs=0.001)
