"""The property sheet on the test molecules, by the recipe's network before it learns them.

The model is trained and saved to MODEL_FILE, unless that exists. Nothing is looked up.
"""

import argparse
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
from rdkit import Chem
from tests.benchmarks.graph_machine import stereoisomers
from tests.benchmarks.unrooted_scores import by_verdict, scored, show, summary

import molgauge
import molgauge_estimators
from recipes.unrooted_graph_machine import Distilled
from recipes.unrooted_rows import CURVES, Data

N = "refractive_index"
FAMILIES = {
    "esters": "[#6,#1][CX3](=O)O[#6]",
    "acids": "C(=O)[OH]",
    "alcohols": "[CX4][OH]",
    "ketones and aldehydes": "[$([CH]=O),$([#6](=O)([#6])[#6])]",
    "amines": "[NX3;!$(NC=O);!$(N=O);!$([N+])]",
    "fluorine compounds": "F",
    "other halides": "[Cl,Br,I]",
    "ethers": "[#6][OX2][#6]",
    "others with heteroatoms": "[!#6]",
    "hydrocarbons": "*",
}
"""A molecule belongs to the first that it matches."""


def registry_with(path):
    """The model as the only one, so that it checks the phase too, and no measured values."""
    plugin = SimpleNamespace(
        molgauge_estimators=molgauge_estimators.molgauge_estimators,
        molgauge_properties=molgauge_estimators.molgauge_properties,
        molgauge_models=molgauge.hookimpl(lambda: [path]),
    )
    return molgauge.Registry({"benchmark": plugin}, installed=False)


def held_out_rows(folder, name):
    rows = pd.read_csv(folder / "reference" / f"{name}.csv").query("split == 'test'")
    return rows.query("suspect == 0") if "suspect" in rows else rows


def scores_of(folder, registry):
    files = {N: "liquids", "melting_point": "melting_points", "critical_volume": "critical_volume"}
    tables = {name: held_out_rows(folder, file) for name, file in files.items()}
    for name, (file, column) in CURVES.items():
        tables[name] = held_out_rows(folder, file).rename(
            columns={column: registry.property(name).stem}
        )
    # The boiling and critical constants of the molecules that the shared split hides.
    data = Data(folder)
    critprop = data.read("reference/critprop_benchmark")
    critprop = critprop[critprop["skeleton"].isin(data.without(data.test_molecules()).hidden)]
    tables |= dict.fromkeys(("boiling_point", "Tc", "Pc", "omega"), critprop)
    found = {}
    for name, rows in tables.items():
        at = {"temperature": "temperature_K"} if name in CURVES else {}
        rows = rows.dropna(subset=registry.property(name).stem)
        found[name] = scored(rows, None, properties=name, registry=registry, **at)
    found["density, catalogues"] = scored(
        tables[N], None, properties="density", temperature=22.5, registry=registry
    ).assign(property="catalogue density")
    return found


def accuracy(scores):
    n, melting, vapour = scores[N], scores["melting_point"], scores["vapour_pressure"]
    grappa = vapour.dropna(subset="grappa_Pa")
    parts = {
        **scores,
        "n, confirmed": n.query("confirmed == 'yes'"),
        "melting_point, confirmed": melting.query("confirmed == 1"),
        "vapour_pressure, GRAPPA's rows": grappa,
        "vapour_pressure, of those measured": grappa.query("kind == 'measured'"),
        "vaporization_enthalpy, 298 K": scores["vaporization_enthalpy"].query("at == '298K'"),
        "density, 0 to 60 °C": scores["density"].query("273.1 <= temperature_K <= 333.2"),
    }
    show("Test rows", summary(pd.concat(rows.assign(part=k) for k, rows in parts.items()), "part"))
    print(f"GRAPPA: {100 * (grappa['grappa_Pa'] / grappa['measured'] - 1).abs().median():.1f} %")
    show("By verdict", by_verdict(pd.concat(scores.values())))
    inside = scores["viscosity"].query("verdict == 'inside'")
    factor = np.exp(np.abs(np.log(inside["viscosity_mPa_s_pred"] / inside["measured"])).max())
    print(f"The worst viscosity inside is off by a factor of {factor:.1f}")


def families(scores):
    patterns = {name: Chem.MolFromSmarts(smarts) for name, smarts in FAMILIES.items()}

    def family(smiles):
        mol = Chem.MolFromSmiles(smiles)
        return next(name for name, pattern in patterns.items() if mol.HasSubstructMatch(pattern))

    rows = pd.concat(scores.values()).dropna(subset="error")
    rows["family"] = rows["smiles"].map({each: family(each) for each in rows["smiles"].unique()})
    groups = (100 * rows["error"] / rows["measured"]).groupby([rows["property"], rows["family"]])
    show("Median error, %", groups.agg(lambda each: each.abs().median()).unstack(0))
    show("Median bias, %", groups.median().unstack(0))


def phases(scores, registry):
    melting = scores["melting_point"][["smiles", "measured", "confirmed"]]
    answers = molgauge.predict(melting, N, column="smiles", registry=registry, jobs=1)
    answers["inside"] = answers[f"{N}_domain"] == "inside"
    answers["called solid"] = answers[f"{N}_note"].fillna("").str.contains("a solid")
    solids, liquids = answers.query("measured > 323.15"), answers.query("measured < 283.15")
    for name, rows in {"melting above 50 °C": solids, "melting below 10 °C": liquids}.items():
        print(f"{len(rows)} {name}:", rows[["inside", "called solid"]].mean().round(4).to_dict())
    notes = scores[N][f"{N}_note"].str.extract("(a solid|a gas|times as wide|training molecule)")
    show("The first doubt about each test liquid", notes.value_counts())
    print(f"liquids with a measured n, inside: {(scores[N]['verdict'] == 'inside').mean():.1%}")


def isomers(scores, model):
    """Among the test rows, and the training rows as the teachers held them out."""
    test, known = scores[N].dropna(subset="error"), model.evidence[N].examples
    known = known.take(np.flatnonzero((abs(known.celsius - 20) < 0.01) & (known.held_out > 0)))
    measured = np.r_[known.measured, test[N]]
    predicted = np.r_[known.held_out, test[f"{N}_pred"]]
    stereoisomers(pd.Series([*known.smiles, *test["smiles"]]), measured, predicted)


def main(folder, path, jobs):
    if not path.exists():
        data = Data(folder)
        checked = Distilled.of(data.without(data.test_molecules()).measurements(), jobs)
        checked.model(checked.rows, checked.student).save(path)
    registry = registry_with(path)
    scores = scores_of(folder, registry)
    accuracy(scores)
    families(scores)
    phases(scores, registry)
    isomers(scores, molgauge.load_model(path))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("model_file", type=Path)
    parser.add_argument("--jobs", type=int)
    main(*vars(parser.parse_args()).values())
