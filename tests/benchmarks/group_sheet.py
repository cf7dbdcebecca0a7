"""The published group methods on the test molecules of melting point, volumes, enthalpy, viscosity.

Their intervals are calibrated on the other molecules.
"""

import argparse
from pathlib import Path

import numpy as np

import molgauge
from recipes.groups import SHEET, calibrate, sheet_rows


def scores(rows, stem):
    """Errors in kelvin for the melting point, and else in percent."""
    answered = rows.dropna(subset=f"{stem}_pred")
    errors = (answered[f"{stem}_pred"] - answered[stem]).abs()
    errors = errors if stem.endswith("_K") else 100 * errors / answered[stem]
    covered = answered[stem].between(answered[f"{stem}_low"], answered[f"{stem}_high"])
    inside = answered[f"{stem}_domain"] == "inside"
    return (
        f"{rows['smiles'].nunique()} molecules, {len(rows)} rows, "
        f"answered {len(answered) / len(rows):.0%}, mean {errors.mean():.1f}, "
        f"median {errors.median():.1f}, coverage {covered.mean():.1%}; "
        f"inside {inside.mean():.0%}, their mean {errors[inside].mean():.1f}"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    rows = sheet_rows(parser.parse_args().data)
    is_test = (rows["split"] == "test").to_numpy()
    skeleton = molgauge.Molecules.parse(rows["smiles"]).graphs.skeleton_key
    others = rows[~np.isin(skeleton, skeleton[is_test])]
    for estimator, stems in SHEET.items():
        model = calibrate(others, estimator, stems)
        for stem in stems:
            test = rows.loc[is_test, ["smiles", "celsius", stem]].dropna()
            found = molgauge.predict(test, stem, model, temperature="celsius", jobs=1)
            print(f"{estimator}, {stem}: {scores(found, stem)}")
