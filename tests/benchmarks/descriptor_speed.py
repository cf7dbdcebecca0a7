"""The 2D descriptors against mordredcommunity, from SMILES to numbers, on one core.

python -m tests.benchmarks.descriptor_speed DATA_FOLDER
"""

import csv
import sys
import time
from pathlib import Path

import mordred
import mordred.descriptors
import numpy as np
from rdkit import Chem
from threadpoolctl import threadpool_limits

from molgauge_descriptors import DEFINITIONS, GROUPS
from molgauge_structures import BadStructure, Molecules, canonical_smiles

REQUIRED_RATIO = 5
OURS = {definition.name: definition for definition in DEFINITIONS}

# mordred's name for each descriptor that it names differently.
RENAMED = {
    "nAtoms": "nAtom",
    "nDoubleBonds": "nBondsD",
    "nTripleBonds": "nBondsT",
    "nAromaticBonds": "nBondsA",
    "nCIC": "nRing",
    "RelativeMolWt": "AMW",
    "AverageStructuralIC0": "SIC0",
    "Eta_betaP_A": "AETA_beta_ns",
    "HeavyAtomCount": "nHeavyAtom",
    "NumHeteroatoms": "nHetero",
    "NumSpiroAtoms": "nSpiro",
    "NumBridgeheadAtoms": "nBridgehead",
    "NumHAcceptors": "nHBAcc",
    "NumHDonors": "nHBDon",
    "NumRotatableBonds": "nRot",
    "NumAromaticRings": "naRing",
    "NumAliphaticRings": "nARing",
    "NumHeterocycles": "nHRing",
    "NumAromaticHeterocycles": "naHRing",
    "NumAliphaticHeterocycles": "nAHRing",
    "FractionCSP3": "FCSP3",
    "ExactMolWt": "MW",
    "MolLogP": "SLogP",
    "MolMR": "SMR",
    "TPSA": "TopoPSA(NO)",
    **{f"Chi{order}": f"Xp-{order}d" for order in range(2)},
    **{f"Chi{order}v": f"Xp-{order}dv" for order in range(5)},
    **{f"piPC0{length}": f"piPC{length}" for length in range(1, 10)},
}


def ours(smiles, names):
    molecules = Molecules.parse(smiles)
    return np.column_stack([OURS[name].compute(molecules) for name in names])


def theirs(smiles, calculator):
    rows = [calculator(Chem.MolFromSmiles(each)).fill_missing() for each in smiles]
    return np.array([list(row) for row in rows], dtype=float)


def timed(compute, smiles, *arguments):
    """The values, and microseconds of CPU for each molecule once all is loaded."""
    compute(smiles[:100], *arguments)
    start = time.process_time()
    values = compute(smiles[100:], *arguments)
    return values, 1e6 * (time.process_time() - start) / len(values)


def is_accepted(smiles):
    try:
        return bool(canonical_smiles(smiles))
    except BadStructure:
        return False


def main(folder):
    with (folder / "may_ship" / "liquids_crc.csv").open() as file:
        smiles = [row["smiles"] for row in csv.DictReader(file) if is_accepted(row["smiles"])]
    available = {str(each): each for each in mordred.Calculator(mordred.descriptors).descriptors}
    shared = [name for name in GROUPS["2d"] if RENAMED.get(name, name) in available]
    calculator = mordred.Calculator([available[RENAMED.get(name, name)] for name in shared])

    our_values, our_time = timed(ours, smiles, shared)
    their_values, their_time = timed(theirs, smiles, calculator)
    agreement = np.isclose(our_values, their_values, rtol=1e-3, equal_nan=True).mean(axis=0)
    print(f"{len(shared)} shared descriptors, {len(our_values)} molecules, µs per molecule")
    print(f"molgauge {our_time:.0f}, mordredcommunity {their_time:.0f}")
    print(f"ratio {their_time / our_time:.1f} (at least {REQUIRED_RATIO} is required)")
    print("Within 0.1 % of mordredcommunity on fewer than 99 % of the molecules:")
    for name, share in zip(shared, agreement, strict=True):
        if share < 0.99:
            print(f"  {name} {share:.0%}")
    for group, step in (("polymer", 1), ("fast", 1), ("2d", 1), ("critical", 10)):
        print(f"group {group}: {timed(ours, smiles[::step], GROUPS[group])[1]:.0f}")
    return their_time / our_time >= REQUIRED_RATIO


if __name__ == "__main__":
    with threadpool_limits(1):
        sys.exit(not main(Path(sys.argv[1])))
