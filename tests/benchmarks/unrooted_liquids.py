"""The unrooted graph machine on the liquids: trained on `train` rows, scored on `test` rows.

`default` trains on n alone with default options. `recipe` follows the shipped recipe.
"""

import argparse
import time
from pathlib import Path

import numpy as np
import pandas as pd
from rdkit import Chem
from tests.benchmarks.graph_machine import stereoisomers
from tests.benchmarks.unrooted_scores import by_verdict, scored, show, summary

import molgauge
from recipes.unrooted_graph_machine import optical_model
from recipes.unrooted_rows import Data, with_refractions

TARGET = "refractive_index"
KETONE = "[CX3;$([CH1]),$(C([#6])[#6])](=O)"
DICARBONYLS = {
    "1,3-diketones": f"{KETONE}[CX4;!H0]{KETONE}",
    "3-oxo esters and amides": f"{KETONE}[CX4;!H0]C(=O)[O,N]",
}


def default(liquids, jobs):
    start, cpu_start = time.perf_counter(), time.process_time()
    train = liquids[liquids["split"] == "train"]
    model = molgauge.train(train, "unrooted-graph-machine", TARGET, jobs=jobs)
    seconds, cpu = time.perf_counter() - start, time.process_time() - cpu_start
    print(f"training: {seconds:.0f} s; {cpu:.0f} s of CPU in this process")
    accuracy(scored(liquids[liquids["split"] == "test"], model))


def recipe(data, liquids, jobs):
    seen = data.without(liquids[liquids["split"] != "train"]["smiles"])
    model = optical_model(seen, jobs)
    scores = scored(with_refractions(liquids[liquids["split"] == "test"]), model)
    accuracy(scores)
    test = scores[scores["property"] == TARGET].dropna(subset="error")
    examples = model.evidence[TARGET].examples
    held_out = pd.DataFrame(
        {
            "smiles": [*examples.smiles, *test["smiles"]],
            "measured": np.r_[examples.measured, test[TARGET]],
            "predicted": np.r_[examples.held_out, test[f"{TARGET}_pred"]],
        }
    )
    stereoisomers(held_out["smiles"], *held_out[["measured", "predicted"]].to_numpy().T)
    dicarbonyls(held_out, test)
    temperatures(data, seen, model)


def accuracy(scores):
    show("All test rows", summary(scores))
    show("Confirmed test rows", summary(scores[scores["confirmed"] == "yes"]))
    show("By verdict", by_verdict(scores))


def dicarbonyls(held_out, test):
    """An enol is read as its keto form, so it has the same answer."""
    for name, smarts in DICARBONYLS.items():
        rows, tested = (each[_matching(each["smiles"], smarts)] for each in (held_out, test))
        errors = rows["predicted"] - rows["measured"]
        print(
            f"{name}: {len(rows)} held out, MAE {errors.abs().mean():.4f}, "
            f"mean error {errors.mean():+.4f}; "
            f"intervals cover {tested['covered'].sum()} of the {len(tested)} test rows"
        )


def temperatures(data, seen, model):
    known = seen.slopes()
    slopes = data.slopes().drop(known.index)
    cold, warm = (
        molgauge.predict(list(slopes.index), TARGET, model, temperature=celsius)[f"{TARGET}_pred"]
        for celsius in (20, 60)
    )
    errors = {
        "model": ((warm - cold) / 40).to_numpy() - slopes,
        "constant": known.median() - slopes,
    }
    show(f"MAE of dn/dT, {len(slopes)} unseen liquids", pd.DataFrame(errors).dropna().abs().mean())
    rows = data.read("reference/liquids_by_temperature").query("0 <= temperature_C <= 60")
    scores = scored(rows, model, temperature="temperature_C")
    show(
        "Single measurements from 0 to 60 °C, by in_training",
        summary(scores, f"{TARGET}_in_training"),
    )


def _matching(smiles, smarts):
    pattern = Chem.MolFromSmarts(smarts)
    return [mol.HasSubstructMatch(pattern) for mol in molgauge.Molecules.parse(smiles)]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("what", choices=["default", "recipe"])
    parser.add_argument("--jobs", type=int)
    given = parser.parse_args()
    liquids = pd.read_csv(given.data / "reference" / "liquids.csv")
    if given.what == "default":
        default(liquids, given.jobs)
    else:
        recipe(Data(given.data), liquids, given.jobs)
