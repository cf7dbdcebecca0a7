"""The measurements that the shipped unrooted graph machines learn from."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

from molgauge import ZERO_CELSIUS, Molecules
from molgauge.relations import lorentz_lorenz
from molgauge_estimators.unrooted.liquid import A3_PER_CM3_MOL, ROOM_KELVIN
from molgauge_estimators.unrooted.transforms import ESTIMATED
from recipes.shipping import canonical_or_empty

THERMAL = frozendict(
    boiling_point="boiling_point_K",
    critical_temperature="critical_temperature_K",
    critical_pressure="critical_pressure_bar",
    acentric_factor="acentric_factor",
)
CURVES = frozendict(
    vapour_pressure=("vapour_pressure", "pressure_Pa"),
    vaporization_enthalpy=("vaporization_enthalpy", "enthalpy_kJ_mol"),
    density=("density_by_temperature", "density_g_cm3"),
    viscosity=("viscosity", "viscosity_mPa_s"),
    surface_tension=("surface_tension", "surface_tension_mN_m"),
)
"""The file and the column of each property that is measured against temperature."""

CATALOGUE_KELVIN = 295.65
"""A catalogue's densities are for 20 or for 25 °C, and do not say which."""
_TRUST_IN_KIND = frozendict(
    measured=1.5, wagner=1.2, fit=1.0, antoine=0.8, chromatography=0.4, distillation=0.3
)
BEST_MEASURED = 6.0


@dataclass(frozen=True)
class Data:
    """A data folder, less the molecules that a benchmark hides."""

    folder: Path
    hidden: frozenset[int] = frozenset()

    def without(self, smiles: Iterable[str]) -> Data:
        """The same, with these molecules and their stereoisomers taken out of every file."""
        return replace(self, hidden=self.hidden | set(skeletons(smiles)))

    def read(self, name: str) -> pd.DataFrame:
        """A file with canonical SMILES, without `suspect` rows and those that molgauge refuses."""
        rows = _read(self.folder / f"{name}.csv")
        return rows[~rows["skeleton"].isin(self.hidden)]

    def test_molecules(self) -> list[str]:
        """Those of the liquids' split, and of the split that the other properties share."""
        names = "liquids", "melting_points", "critical_volume", *(n for n, _ in CURVES.values())
        tables = (self.read(f"reference/{name}").query("split == 'test'") for name in names)
        return list(pd.concat(each["smiles"] for each in tables).unique())

    def measurements(self) -> pd.DataFrame:
        """A row for each value: `smiles`, `target`, `kelvin`, `value`, `trust` and `weight`.

        `trust` is about 1 for an ordinary value. A molecule's weights for one target add up to the
        highest trust among its values, so a long series does not outweigh other molecules.
        """
        tables = [*self._optical(), *self._curves(), *self._points(), *self._estimates()]
        rows = pd.concat(tables).dropna()
        # Papers crowd round 25 °C. A median for each 5 K gives every temperature the same say.
        rows["band"] = (rows["kelvin"] - ROOM_KELVIN + 2.5) // 5
        band = ["smiles", "target", "band"]
        rows = rows[rows["trust"] == rows.groupby(band)["trust"].transform("max")]
        rows = rows.sort_values([*band, "value"])
        bands = rows.groupby(band)
        rows = rows[bands.cumcount() == (bands["value"].transform("size") - 1) // 2]
        series = rows.groupby(["smiles", "target"])["trust"]
        weight = rows["trust"] / series.transform("sum") * series.transform("max")
        weight = weight.mask(rows["trust"] == BEST_MEASURED, BEST_MEASURED)
        return rows.assign(weight=weight).drop(columns="band").reset_index(drop=True)

    def _optical(self) -> Iterator[pd.DataFrame]:
        n, density = "refractive_index", "density_g_cm3"
        liquids = self.read("reference/liquids")
        yield _values(liquids, n, n, np.where(liquids["confirmed"] == "yes", 2.0, 1.0))
        measured = liquids["smiles"].isin(self.read("reference/density_by_temperature")["smiles"])
        yield _values(liquids[~measured], "density", density, 0.3, CATALOGUE_KELVIN)
        rows = self.read("reference/liquids_by_temperature")
        yield _values(rows, n, n, 1.5, rows["temperature_C"] + ZERO_CELSIUS)
        rows = self.read("reference/liquids_more")
        yield _values(rows, n, n, 0.4, rows["temperature_K"])
        rows = self.read("reference/best_measured")
        for target, column in ((n, n), ("density", density)):
            yield _values(rows, target, column, BEST_MEASURED, 25 + ZERO_CELSIUS)

    def _curves(self) -> Iterator[pd.DataFrame]:
        for target, (name, column) in CURVES.items():
            rows = self.read(f"reference/{name}")
            trust = rows["kind"].map(dict(_TRUST_IN_KIND)) if "kind" in rows else 0.8
            trust = trust * np.where(rows["confirmed"], 1.4, 1.0)
            yield _values(rows, target, column, trust, rows["temperature_K"])

    def _points(self) -> Iterator[pd.DataFrame]:
        """Of several values for one molecule, only the most trusted is kept."""
        for name, trust in (
            ("reference/critprop_benchmark", 1.0),
            ("reference/critprop_external", 0.9),
            ("reference/critical_more", 0.8),
            ("reference/boiling_points_more", 0.7),
            ("may_ship/boiling_critical", 0.6),
        ):
            rows = self.read(name)
            for target, column in THERMAL.items():
                if column in rows:
                    yield _values(rows, target, column, trust)
        rows = self.read("reference/critical_volume")
        reviewed = np.where(rows["reviewed"], 1.5, 0.8)
        yield _values(rows, "critical_volume", "critical_volume_cm3_mol", reviewed)
        rows = self.read("reference/melting_points")
        confirmed = np.where(rows["confirmed"], 1.4, 0.8)
        yield _values(rows, "melting_point", "melting_point_K", confirmed)

    def _estimates(self) -> Iterator[pd.DataFrame]:
        """Side tasks: values that were computed, or are not known to be measured."""
        rows = self.read("reference/critprop_estimated")
        rows = rows.assign(volume=1000 / rows["critical_density_mol_L"])
        for target, column in (THERMAL | {"critical_volume": "volume"}).items():
            yield _values(rows, ESTIMATED + target, column, 1.0)
        rows = self.read("reference/boiling_points_unverified")
        yield _values(rows, ESTIMATED + "boiling_point", THERMAL["boiling_point"], 1.2)


def _values(
    rows: pd.DataFrame, target: str, column: str, trust: object, kelvin: object = ROOM_KELVIN
) -> pd.DataFrame:
    return rows[["smiles"]].assign(target=target, kelvin=kelvin, value=rows[column], trust=trust)


def with_refractions(liquids: pd.DataFrame) -> pd.DataFrame:
    """Adds the molar refraction and the polarizability that n and the density imply."""
    volume = Molecules.parse(liquids["smiles"]).molar_mass / liquids["density_g_cm3"]
    refraction = lorentz_lorenz(liquids["refractive_index"]) * volume
    return liquids.assign(
        molar_refraction_cm3_mol=refraction, polarizability_A3=A3_PER_CM3_MOL * refraction
    )


def skeletons(smiles: Iterable[str]) -> list[int]:
    """For canonical SMILES: a number that stereoisomers share."""
    return list(Molecules(list(smiles)).graphs.skeleton_key.view(np.int64).tolist())


@cache
def _read(path: Path) -> pd.DataFrame:
    rows = pd.read_csv(path)
    rows = rows[rows["suspect"] == 0] if "suspect" in rows else rows
    rows = rows.assign(smiles=rows["smiles"].map(_canonical)).query("smiles != ''")
    return rows.assign(skeleton=skeletons(rows["smiles"]))


_canonical = cache(canonical_or_empty)
