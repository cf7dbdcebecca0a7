"""Homologous series of the CRC table against the curves that the graph machine paper prints."""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd
from rdkit import Chem

from molgauge.commands.series import Curve, series

TARGET = "refractive_index"
TEXT_LIMIT, TABLE_LIMIT = 1.476, 1.469  # the paper's text and its table disagree
# Table 5 of "Fast and Accurate Prediction of Refractive Index of Organic Liquids with Graph
# Machines": the member with N = 0, B and C.
PRINTED = {
    "1-iodoalkanes": ("CI", 4.837, 2.063),
    "primary alcohols": ("CO", 6.008, 3.407),
    "n-alkanes": ("CC", 4.786, 3.139),
}


def members(liquids):
    wanted = [
        (name, repeats, Chem.CanonSmiles("C" * repeats + first))
        for name, (first, _, _) in PRINTED.items()
        for repeats in range(30)
    ]
    liquids = liquids.assign(smiles=liquids["smiles"].map(Chem.CanonSmiles))
    return pd.DataFrame(wanted, columns=["series", "N", "smiles"]).merge(liquids, on="smiles")


def main(folder):
    table = members(pd.read_csv(folder / "may_ship" / "liquids_crc.csv"))
    for title, how in {
        "the limit of the paper's text": {"limit": TEXT_LIMIT},
        "one fitted limit": {"shared_limit": True},
        "a limit each": {},
    }.items():
        fit = series(table, TARGET, "N", group="series", **how)
        summary = pd.DataFrame(fit.summary)
        for row, each in enumerate(fit.series):
            repeats = each.points.repeats
            along = np.arange(repeats.min(), repeats.max() + 1)
            summary.loc[row, "N"] = f"{along[0]:g}-{along[-1]:g}"
            for limit in (TEXT_LIMIT, TABLE_LIMIT):
                printed = Curve(limit, *PRINTED[each.name][1:])
                gap = np.abs(each.curve(along) - printed(along)).max()
                summary.loc[row, f"largest gap ({limit})"] = gap
                rmse = np.sqrt(np.mean(printed.errors(each.points) ** 2))
                summary.loc[row, f"printed RMSE ({limit})"] = rmse
        print(f"\nWith {title}:\n{summary.round(4).to_string(index=False)}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    main(parser.parse_args().folder)
