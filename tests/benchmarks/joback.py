"""Joback's method beside the package thermo: every difference, and the CPU time of both."""

import argparse
import time
from pathlib import Path

import numpy as np
import pandas as pd
from rdkit import Chem
from thermo.group_contribution.joback import Joback

import molgauge

STEMS = ["boiling_point_K", "critical_temperature_K", "critical_pressure_bar"]
REFUSED_BY = {
    "thermo": {
        "CHO on an aromatic ring, O, N or F": "O=[CH1][!C]",
        "a carbonate": "O=[#6]([#8])[#8]",
        "an anhydride": "O=[#6][#8][#6]=O",
        "a nitrate": "O[N+](=O)[O-]",
    },
    "molgauge": {
        "a ring N with three neighbours": "[#7X3H0;R]",
        "an azoxy group": "N=[N+][O-]",
        "hydrogen cyanide": "[CH]#N",
    },
}


def ours(smiles):
    rows = molgauge.predict(smiles, STEMS, model="joback", jobs=1)
    return rows[[f"{stem}_pred" for stem in STEMS]].to_numpy(float)


def theirs(smiles):
    values = np.full((len(smiles), 3), np.nan)
    for row, each in zip(values, smiles, strict=True):
        method = Joback(each)
        if method.status == "OK":
            counts, pascal = method.counts, Joback.Pc(method.counts, method.atom_count)
            row[:] = Joback.Tb(counts), Joback.Tc(counts), pascal and pascal / 1e5
    return values


def outcome(smiles, our, their):
    """How the two compare on one molecule. A difference without a known cause is `unexplained`."""
    we, they = np.isfinite(our), np.isfinite(their)
    if not np.allclose(our[we & they], their[we & they], rtol=1e-6):
        return "unexplained"
    if (we == they).all():
        return "the same values" if we.any() else "both refuse"
    if (we != they).tolist() == [False, True, False] and they[1] and not 0 < their[1] < 4000:
        return "refused by molgauge: a Tc below 0 or above 4,000 K"
    who = "thermo" if (we > they).any() else "molgauge"
    mol = Chem.MolFromSmiles(smiles)
    for cause, smarts in REFUSED_BY[who].items():
        if mol.HasSubstructMatch(Chem.MolFromSmarts(smarts)):
            return f"refused by {who}: {cause}"
    return "unexplained"


def outcomes(smiles):
    rows = zip(smiles, ours(smiles), theirs(smiles), strict=True)
    return pd.Series([outcome(*row) for row in rows], smiles)


def microseconds(function, smiles):
    function(smiles[:20])  # imports and loading are not timed
    start = time.process_time()
    function(smiles)
    return 1e6 * (time.process_time() - start) / len(smiles)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    smiles = pd.read_csv(parser.parse_args().data / "may_ship" / "boiling_critical.csv")["smiles"]
    our, their = (microseconds(each, smiles.tolist()) for each in (ours, theirs))
    print(f"µs a molecule: molgauge {our:.0f}, thermo {their:.0f}; {their / our:.1f} times as fast")
    found = outcomes(smiles.tolist())
    print(found.value_counts().to_string(), *found.index[found == "unexplained"], sep="\n")
