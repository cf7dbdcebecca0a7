"""The measured blends, with their components as a user's prediction would see them."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd

from molgauge import ZERO_CELSIUS, Blends, Conditions, Molecules, Prediction, Registry
from molgauge.prediction import PureComponents
from molgauge_structures import Bools, Floats, Ints
from recipes.shipping import canonical_or_empty

SMILES, FRACTIONS = ([f"{stem}_{number}" for number in (1, 2, 3)] for stem in ("smiles", "x"))
COLUMNS = {"density": "density_g_cm3", "refractive_index": "refractive_index"}
"""In the order of the regression's first axis."""


def read_mixtures(data: Path) -> pd.DataFrame:
    """With canonical SMILES, empty where a component is absent, and `system` and `count`."""
    rows = pd.read_csv(data / "reference" / "mixtures.csv").fillna({"smiles_3": "", "x_3": 0})
    written = rows[SMILES].to_numpy()
    canonical = {each: canonical_or_empty(each) for each in set(written.flat) - {""}}
    smiles = np.vectorize(canonical.get, otypes=[object])(written, "")
    is_present = rows[FRACTIONS].to_numpy() > 0
    rows[SMILES] = np.where(is_present, smiles, "")
    rows["system"] = [" ".join(sorted(filter(None, each))) for each in written]
    rows["count"] = is_present.sum(axis=1)
    rows["celsius"] = (rows["temperature_K"] - ZERO_CELSIUS).round(2)
    return rows[((smiles != "") | ~is_present).all(axis=1)].reset_index(drop=True)


@dataclass(frozen=True)
class Measured:
    """Rows of blends, and their components one after another."""

    rows: pd.DataFrame
    components: PureComponents
    blend: Ints
    fractions: Floats
    reported: Floats
    """Each component's `COLUMNS` in the same paper as its blend; NaN if it gives none."""

    @classmethod
    def of(cls, mixtures: pd.DataFrame, registry: Registry) -> Self:
        rows = mixtures[mixtures["count"] > 1].reset_index(drop=True)
        blend, position = np.nonzero(rows[FRACTIONS].to_numpy() > 0)
        each = rows.iloc[blend].assign(smiles=rows[SMILES].to_numpy()[blend, position])
        stated = {
            "temperature": each["celsius"].to_numpy(),
            "wavelength": each["wavelength_nm"].to_numpy(),
        }
        molecules, conditions = Molecules(list(each["smiles"])), Conditions(len(each), stated)
        distinct, place = PureComponents.of(molecules, conditions, registry).distinct()
        pure = mixtures[mixtures["count"] == 1]
        keys = ["smiles", "doi", "celsius", "wavelength_nm"]
        pure = (
            pure.assign(smiles=pure[SMILES].sum(axis=1)).groupby(keys)[[*COLUMNS.values()]].median()
        )
        reported = each[keys].join(pure, on=keys)[[*COLUMNS.values()]].to_numpy()
        fractions = rows[FRACTIONS].to_numpy()[blend, position]
        whole = cls(rows, distinct.take(place), blend, fractions, reported)
        unknown = sum(whole.components.best_known(name).refused for name in COLUMNS)
        return whole.take(np.bincount(blend, unknown) == 0)

    def take(self, wanted: Bools) -> Self:
        members = np.flatnonzero(wanted[self.blend])
        return type(self)(
            self.rows[wanted].reset_index(drop=True),
            self.components.take(members),
            (np.cumsum(wanted) - 1)[self.blend[members]],
            self.fractions[members],
            self.reported[members],
        )

    def blends(self, which: int, as_reported: bool = False) -> Blends:
        """`as_reported` starts from the paper's own pure liquids, so that its bias cancels."""
        pure: Prediction = self.components.best_known(list(COLUMNS)[which])
        if as_reported:
            own = self.reported[:, which]
            values, low, high = (
                np.where(np.isnan(own), each, own) for each in (pure.values, pure.low, pure.high)
            )
            pure = replace(pure, values=values, low=low, high=high)
        return Blends(self.components, pure, self.blend, self.fractions, "mole")
