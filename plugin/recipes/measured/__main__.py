"""Rebuild the table of measured values from a data folder."""

import argparse
import math
from pathlib import Path

import numpy as np
import pandas as pd
from rdkit import rdBase

from molgauge import Conditions, Predictor, Verdict
from molgauge_estimators.measured import TABLE
from molgauge_structures import BadStructure, Molecules, canonical_smiles, molar_mass
from recipes.measured.choosing import choose
from recipes.measured.sources import SODIUM_D, ZERO_CELSIUS, read_measurements

_CUBIC_ANGSTROMS_PER_REFRACTION = 3 / (4 * math.pi * 0.602214076)
_MOST_ASTRAY = {"boiling_point": (60, 100), "melting_point": (150, 150)}
"""In K below and above the prediction."""


def with_keys(points: pd.DataFrame) -> pd.DataFrame:
    """The points of what can be predicted. Deuterated liquids share a key with others, and go."""
    canonical = {}
    with rdBase.BlockLogs():
        for smiles in points["smiles"].unique():
            try:
                canonical[smiles] = canonical_smiles(smiles)
            except BadStructure:
                continue
    points = points.assign(smiles=points["smiles"].map(canonical)).dropna(subset="smiles")
    substance, distinct = pd.factorize(points["smiles"])
    return points.assign(key=Molecules(list(distinct)).graphs.key[substance])


def refractions(points: pd.DataFrame) -> pd.DataFrame:
    """By Lorentz and Lorenz, from an index and a density at one temperature, nearest to 20 °C."""
    index = points[(points["property"] == "refractive_index") & (points["nm"] == SODIUM_D)]
    density = points[points["property"] == "density"][["key", "kelvin", "value", "source"]]
    both = index.merge(density, on=["key", "kelvin"], suffixes=("", "_of_density"))
    both = both.sort_values("kelvin", key=lambda t: (t - 293.15).abs()).drop_duplicates("key")
    squared, volume = both["value"] ** 2, both["smiles"].map(molar_mass) / both["value_of_density"]
    refraction = (squared - 1) / (squared + 2) * volume
    other = ("; " + both["source_of_density"]).where(
        both["source_of_density"] != both["source"], ""
    )
    both["source"] = "from the measured index and density: " + both["source"] + other
    polarizability = refraction * _CUBIC_ANGSTROMS_PER_REFRACTION
    return pd.concat(
        [
            both.assign(property="molar_refraction", value=refraction.round(2)),
            both.assign(property="polarizability", value=polarizability.round(3)),
        ]
    )


def without_impossible(points: pd.DataFrame) -> pd.DataFrame:
    """A liquid boils below its critical temperature. If not, there is no telling which is wrong."""
    pair = points["property"].isin(["boiling_point", "critical_temperature"])
    wide = points[pair].pivot(index="key", columns="property", values="value")
    wrong = wide.index[wide["boiling_point"] > 0.9 * wide["critical_temperature"]]
    return points[~(pair & points["key"].isin(wrong))]


def without_misprints(points: pd.DataFrame) -> pd.DataFrame:
    """Handbooks give some boiling points under vacuum, and some melting points of derivatives.

    They are told by lying far beyond what the default model says of a molecule that it knows well.
    """
    for name, (below, above) in _MOST_ASTRAY.items():
        rows = points[points["property"] == name]
        molecules, conditions = Molecules(rows["smiles"].tolist()), Conditions(len(rows))
        expected = Predictor(name).assess(molecules, conditions, check=False)
        miss = rows["value"].to_numpy() - expected.values
        is_astray = (miss < -below) | (miss > above)
        points = points.drop(rows.index[is_astray & (expected.verdicts == Verdict.INSIDE)])
    return points


def write(points: pd.DataFrame) -> None:
    points = points.sort_values(["property", "key", "nm", "kelvin"])
    arrays = {
        "key": points["key"].to_numpy(np.uint64),
        "value": points["value"].round(10).to_numpy(float),
        "temperature": (points["kelvin"] - ZERO_CELSIUS).round(2).to_numpy(float),
        "wavelength": points["nm"].to_numpy(float),
    }
    for name in ("property", "smiles", "source"):
        codes, texts = pd.factorize(points[name])
        arrays[name] = codes.astype(np.min_scalar_type(len(texts)))
        arrays[f"{name}_texts"] = np.frombuffer("\n".join(texts).encode(), np.uint8)
    np.savez(TABLE, allow_pickle=False, **arrays)
    print(points.groupby("property")["key"].agg(substances="nunique", values="size"))
    print(f"{TABLE.stat().st_size / 1e6:.1f} MB")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with reference/ and may_ship/")
    chosen = without_impossible(choose(with_keys(read_measurements(parser.parse_args().data))))
    chosen = without_misprints(chosen.reset_index(drop=True))
    write(pd.concat([chosen, refractions(chosen)]))
