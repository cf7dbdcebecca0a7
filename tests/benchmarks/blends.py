"""Blends, on the test systems: python -m tests.benchmarks.blends DATA"""

import sys
from dataclasses import replace
from functools import partial
from itertools import combinations
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd

import molgauge
import molgauge_estimators as built_in
from molgauge import relations
from molgauge.relations.mixing import ideal_density, ideal_refraction
from recipes.blends import excess, miscibility
from recipes.blends.rows import COLUMNS, FRACTIONS, SMILES, Measured, read_mixtures

RULES = {"density": relations.blend_density, "refractive_index": relations.blend_refractive_index}


def training_rows(mixtures):
    """Not even a ternary system may hold the two components of a binary test system."""
    hidden = set(mixtures.loc[mixtures["split"] == "test", "system"])

    def is_clean(system):
        return not hidden & {" ".join(pair) for pair in combinations(system.split(), 2)}

    return mixtures[(mixtures["split"] == "train") & mixtures["system"].map(is_clean)]


def registry_with(fitted, look_up=True):
    """The built-in plugin, with another regression in its mixing rules."""
    properties = [
        replace(each, mixing=partial(RULES[each.name], excess=fitted))
        if each.name in RULES
        else each
        for each in built_in.molgauge_properties()
    ]
    hooks = {name: each for name, each in vars(built_in).items() if hasattr(each, "molgauge_impl")}
    hooks["molgauge_properties"] = molgauge.hookimpl(lambda: properties)
    if not look_up:
        del hooks["molgauge_measurements"]
    return molgauge.Registry({"benchmark": SimpleNamespace(**hooks)}, installed=False)


def scores(rows, registry):
    present = rows[FRACTIONS].to_numpy() > 0
    table = {
        "smiles": [" + ".join(s[p]) for s, p in zip(rows[SMILES].to_numpy(), present, strict=True)],
        "x": [";".join(map(str, x[x > 0])) for x in rows[FRACTIONS].to_numpy()],
        "t": rows["celsius"].tolist(),
        "nm": rows["wavelength_nm"].tolist(),
    }
    _, results = molgauge.Predictor(list(COLUMNS), registry=registry).whole(
        table, fractions="x", basis="mole", temperature="t", wavelength="nm", jobs=1
    )
    is_binary, is_aqueous = rows["system"].str.count(" ") == 1, (rows[SMILES] == "O").any(axis=1)
    groups = {
        "binary": is_binary,
        "binary, aqueous": is_binary & is_aqueous,
        "binary, other": is_binary & ~is_aqueous,
        "ternary": ~is_binary,
        "ternary, aqueous": ~is_binary & is_aqueous,
    }
    for name, column in COLUMNS.items():
        found, measured = results[name], rows[column].to_numpy()
        for label, group in groups.items():
            asked = group.to_numpy() & np.isfinite(measured)
            some, inside = asked & ~found.refused, asked & (found.verdicts == 0)
            covered = (found.low <= measured) & (measured <= found.high)
            yield {
                "property": name,
                "blends": label,
                "systems": rows["system"][asked].nunique(),
                "rows": asked.sum(),
                "answered %": 100 * some.sum() / asked.sum(),
                "inside %": 100 * np.mean(found.verdicts[some] == 0),
                "MAE": np.abs(found.values - measured)[some].mean(),
                "covered %": 100 * covered[some].mean(),
                "MAE inside": np.abs(found.values - measured)[inside].mean(),
                "covered inside %": 100 * covered[inside].mean(),
                "median ±": np.median((found.high - found.low)[some]) / 2,
            }


def ideal_errors(rows):
    measured = Measured.of(rows[rows["system"].str.count(" ") == 1], molgauge.Registry.installed())
    found = (
        ideal_density(measured.blends(0)).values,
        relations.index_of(ideal_refraction(measured.blends(1)).values),
    )
    errors = (measured.rows[list(COLUMNS.values())] - np.transpose(found)).abs()
    is_aqueous = (measured.rows[SMILES] == "O").any(axis=1)
    return pd.DataFrame({"binary": errors.mean(), "aqueous": errors[is_aqueous].mean()})


def miscibility_errors(mixtures):
    """Five folds of liquids. A pair is judged by a fit that lacks one of its two."""
    pairs = miscibility.read_pairs(mixtures)
    molecules, first, second = miscibility.positions(pairs)
    fold = np.random.default_rng(0).permutation(len(molecules)) % 5
    judged = np.where(np.arange(len(pairs)) % 2, fold[first], fold[second])
    contrast = np.empty(len(pairs))
    for each in range(5):
        fitted = miscibility.fit(pairs[(fold[first] != each) & (fold[second] != each)])
        rows = judged == each
        contrast[rows] = fitted.contrast(molecules, first[rows], second[rows])
    return (
        pairs.assign(flagged=contrast > 0.8).groupby("separates")["flagged"].agg(["size", "mean"])
    )


def main(data):
    mixtures = read_mixtures(data)
    fitted = excess.calibrated(Measured.of(training_rows(mixtures), molgauge.Registry.installed()))
    test = mixtures.query("split == 'test' and count > 1 and 0 <= celsius <= 60")
    for title, look_up in (("As shipped", True), ("With predicted components only", False)):
        table = pd.DataFrame(scores(test, registry_with(fitted, look_up)))
        print(title, table.round(5).to_string(index=False), sep="\n")
    print("MAE of ideal mixing", ideal_errors(test).round(5), sep="\n")
    half = molgauge.predict("O.OCC(O)CO", fractions="50;50", registry=registry_with(fitted))
    print("Water with 50 % glycerol, a test system:", half["refractive_index_pred"][0])
    print("Pairs flagged as immiscible", miscibility_errors(mixtures), sep="\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
