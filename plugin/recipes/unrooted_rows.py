"""The tables that the shipped unrooted graph machines learn from."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

from molgauge import Molecules
from molgauge_estimators.unrooted.laws import A3_PER_CM3_MOL, ESTIMATED, SLOPE, lorentz_lorenz
from recipes.shipping import canonical_or_empty

OPTICAL = ["refractive_index", "density_g_cm3"]
THERMAL = ["boiling_point_K", "critical_temperature_K", "critical_pressure_bar", "acentric_factor"]
BOILING, MELTING = THERMAL[0], "melting_point_K"
_SIDE_TASKS = ["critical_density_mol_L", MELTING, "vaporization_enthalpy_kJ_mol"]


@dataclass(frozen=True)
class Data:
    """A data folder. Each table has a `smiles` column, and then only targets."""

    folder: Path
    hidden: frozenset[int] = frozenset()

    def without(self, smiles: Iterable[str]) -> Data:
        """The same, with these molecules and their stereoisomers taken out of every file."""
        return replace(self, hidden=self.hidden | set(skeletons(smiles)))

    def read(self, name: str) -> pd.DataFrame:
        rows = _read(self.folder / f"{name}.csv")
        return rows[~rows["skeleton"].isin(self.hidden)]

    def optical(self) -> pd.DataFrame:
        liquids = self._medians("reference/liquids", OPTICAL)
        return with_refractions(liquids.join(self.slopes(), how="outer").reset_index())

    def slopes(self) -> pd.Series:
        """dn/dT, fitted within each publication, whose offset would otherwise swamp it."""
        rows = self.read("reference/liquids_by_temperature").query("temperature_C <= 65")
        series = rows.groupby(["smiles", "source"]).filter(
            lambda each: each["temperature_C"].nunique() > 2 and np.ptp(each["temperature_C"]) >= 10
        )
        slopes = series.groupby(["smiles", "source"])[["temperature_C", "refractive_index"]].apply(
            lambda each: np.polyfit(each["temperature_C"], each["refractive_index"], 1)[0]
        )
        return slopes[slopes.between(-1e-3, -5e-5)].groupby("smiles").median().rename(SLOPE)

    def critprop(self) -> pd.DataFrame:
        files = ("reference/critprop_benchmark", "reference/critprop_external")
        first, second = (self._medians(name, THERMAL + _SIDE_TASKS) for name in files)
        return first.combine_first(second)[THERMAL + _SIDE_TASKS].reset_index()

    def handbook(self) -> pd.DataFrame:
        rows = self._medians("may_ship/boiling_critical", THERMAL)
        return rows[~(rows[BOILING] >= rows[THERMAL[1]])].reset_index()

    def thermal(self, handbook: pd.DataFrame) -> pd.DataFrame:
        """CritProp, its gaps filled from `handbook`; and as side tasks, whatever else is known."""
        measured = self.critprop().set_index("smiles").combine_first(handbook.set_index("smiles"))
        estimated = self._medians("reference/critprop_estimated", THERMAL + _SIDE_TASKS)
        side = measured[_SIDE_TASKS].combine_first(estimated[_SIDE_TASKS])
        names = {each: ESTIMATED + each.removesuffix("_K").removesuffix("_bar") for each in THERMAL}
        tables = [
            measured[THERMAL],
            estimated[THERMAL].rename(columns=names),
            np.log(side).add_prefix("ln_"),
        ]
        liquids = self._medians("reference/liquids", OPTICAL)  # their volumes help with Pc
        return pd.concat(tables, axis=1).dropna(how="all").join(liquids).reset_index()

    def phase(self, handbook: pd.DataFrame) -> pd.DataFrame:
        rows = self.thermal(handbook)
        rows[MELTING] = np.exp(rows[f"ln_{MELTING}"])
        return rows[["smiles", BOILING, MELTING]].dropna(how="all", subset=[BOILING, MELTING])

    def polymers(self) -> pd.DataFrame:
        """The measured ones only: adding the simulated ones made the validation errors larger."""
        return self._medians("reference/polymers", OPTICAL).reset_index()

    def _medians(self, name: str, columns: list[str]) -> pd.DataFrame:
        return self.read(name).groupby("smiles")[columns].median()


def with_refractions(liquids: pd.DataFrame) -> pd.DataFrame:
    """Adds the molar refraction and the polarizability that n and the density imply."""
    volume = Molecules.parse(liquids["smiles"]).molar_mass / liquids["density_g_cm3"]
    refraction = lorentz_lorenz(liquids["refractive_index"]) * volume
    return liquids.assign(
        molar_refraction_cm3_mol=refraction, polarizability_A3=A3_PER_CM3_MOL * refraction
    )


def skeletons(smiles: Iterable[str]) -> list[int]:
    return list(Molecules.parse(smiles).graphs.skeleton_key.view(np.int64).tolist())


@cache
def _read(path: Path) -> pd.DataFrame:
    """With canonical SMILES, and without the rows that molgauge would refuse."""
    rows = pd.read_csv(path)
    rows = rows.assign(smiles=rows["smiles"].map(canonical_or_empty)).query("smiles != ''")
    return rows.assign(skeleton=skeletons(rows["smiles"]))
