"""How many names are found, and how many wrongly: python -m tests.benchmarks.names DATA_FOLDER"""

import re
import sys
from contextlib import nullcontext
from pathlib import Path
from unittest.mock import patch

import pandas as pd
from rdkit import Chem

import molgauge
from molgauge_estimators.names import opsin


def structures(texts):
    return molgauge.resolve(list(texts), jobs=1)["structure_used"].fillna("").tolist()


def without_stereo(smiles):
    return Chem.CanonSmiles(re.sub(r"[@/\\]", "", smiles))


def outcome(found, expected):
    if not found:
        return "refused"
    if found == expected:
        return "same"
    if not expected or without_stereo(found) != without_stereo(expected):
        return "different"
    return "other stereochemistry"


def lists(folder):
    cases = pd.read_csv(Path(__file__).parents[1] / "data" / "names.csv", keep_default_na=False)
    for title, rows in cases.groupby(cases["group"] == "refuse"):
        yield f"names.csv, to {'refuse' if title else 'find'}", rows["query"], rows["expected"]
    others = pd.read_csv(folder / "reference" / "liquids.csv").query("source != 'crc'")
    for title, rows in {
        "liquids_crc.csv": pd.read_csv(folder / "may_ship" / "liquids_crc.csv"),
        "The other rows of liquids.csv": others,
        "critprop_benchmark.csv": pd.read_csv(folder / "reference" / "critprop_benchmark.csv"),
    }.items():
        for column in rows.columns.intersection(["name", "cas"]):
            filled = rows.dropna(subset=column)
            yield f"{title}, `{column}`", filled[column], filled["smiles"]


def main(folder):
    print(
        "| List | Rows | OPSIN | Found | Other stereochemistry | Different |\n" + "|---" * 6 + "|"
    )
    disagreements = {}
    for title, texts, smiles in lists(Path(folder)):
        expected = structures(smiles)
        for with_opsin in (False, True):
            with nullcontext() if with_opsin else patch.object(opsin, "_jar", lambda: None):
                found = structures(texts)
            outcomes = list(map(outcome, found, expected, strict=True))
            share = 1 - outcomes.count("refused") / len(texts)
            counts = " | ".join(
                str(outcomes.count(n)) for n in ("other stereochemistry", "different")
            )
            print(f"| {title} | {len(texts):,} | {with_opsin} | {share:.1%} | {counts} |")
            for row in zip(outcomes, texts, found, expected, strict=True):
                if row[0] not in ("same", "refused"):
                    disagreements[title, *row] = None
    print("\nlist, outcome, text, ours, the file's")
    for each in sorted(disagreements):
        print(*each, sep="\t")


if __name__ == "__main__":
    main(*sys.argv[1:])
