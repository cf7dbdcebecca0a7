"""The measurements that may be passed on, each with its citation, from a data folder."""

from collections.abc import Iterator
from pathlib import Path

import chemicals
import numpy as np
import pandas as pd

SODIUM_D, ZERO_CELSIUS = 589.3, 273.15
CRC = "CRC Handbook of Chemistry and Physics"
_CITATIONS = {
    "crc": CRC,
    "iupac": "IUPAC reviews of critical properties",
    "bradley": "Bradley, Williams and Lang, Open Melting Point Dataset",
    "critprop": "CritProp (Biswas et al., J. Chem. Inf. Model. 2023)",
}
_DOI = r"(10\.\d{4,}/\S+)"
_CHEMICALS = Path(chemicals.__file__).parent
_CRITICAL = {
    "iupac": "Critical Properties/IUPACOrganicCriticalProps.tsv",
    "crc": "Critical Properties/CRCCriticalOrganics.tsv",
}
_CONSTANTS = {
    "boiling_point": "boiling_point_K",
    "critical_temperature": "critical_temperature_K",
    "critical_pressure": "critical_pressure_bar",
    "acentric_factor": "acentric_factor",
}
_CURVES = {
    "density": ("density_by_temperature", "density_g_cm3"),
    "vapour_pressure": ("vapour_pressure", "pressure_Pa"),
    "viscosity": ("viscosity", "viscosity_mPa_s"),
    "surface_tension": ("surface_tension", "surface_tension_mN_m"),
}


def read_measurements(data: Path) -> pd.DataFrame:
    """Columns: smiles, property, value, kelvin, nm, source, and rank (the lowest is preferred)."""
    frames = [*_constants(data), *_curves(data), *_optical(data)]
    return pd.concat(frames, ignore_index=True).dropna(subset=["value", "source"])


def _read(data: Path, name: str, folder: str = "reference") -> pd.DataFrame:
    rows = pd.read_csv(data / folder / f"{name}.csv")
    return rows[rows["suspect"] == 0] if "suspect" in rows else rows


def _points(
    rows: pd.DataFrame,
    name: str,
    column: str,
    source: object,
    kelvin: object = np.nan,
    nm: object = np.nan,
    rank: int = 1,
) -> pd.DataFrame:
    cells = {"value": rows[column], "kelvin": kelvin, "nm": nm, "source": source, "rank": rank}
    return pd.DataFrame({"smiles": rows["smiles"], "property": name} | cells)


def _doi(sources: pd.Series) -> pd.Series:
    return "doi:" + sources.astype("string").str.extract(_DOI)[0]


def _compilation(sources: pd.Series) -> pd.Series:
    """The first of a row's sources whose values may be passed on, if it has one."""
    first = sources.map(
        lambda text: next((v for k, v in _CITATIONS.items() if k in text.split("+")), None)
    )
    return first.mask(sources.str.contains("+", regex=False), first + ", and other compilations")


def _constants(data: Path) -> Iterator[pd.DataFrame]:
    rows = _read(data, "melting_points")
    yield _points(rows, "melting_point", "melting_point_K", _compilation(rows["source"]))
    for file, names in {
        "boiling_points_more": ["boiling_point"],
        "critical_more": ["critical_temperature", "critical_pressure"],
    }.items():
        rows = _read(data, file)
        for name in names:
            yield _points(rows, name, _CONSTANTS[name], _compilation(rows["source"]), rank=0)
    rows = _read(data, "critprop_benchmark")
    for name, column in _CONSTANTS.items():
        yield _points(rows, name, column, _CITATIONS["critprop"], rank=2)
    rows = _read(data, "critical_volume").query("reviewed == 1")
    yield _points(rows, "critical_volume", "critical_volume_cm3_mol", _compilation(rows["source"]))
    yield from _handbook_constants(_read(data, "boiling_critical", "may_ship"))


def _handbook_constants(substances: pd.DataFrame) -> Iterator[pd.DataFrame]:
    """The file also holds estimates, so its values are taken again from the tables behind it."""

    def table(file: str) -> pd.DataFrame:
        values = pd.read_csv(_CHEMICALS / file, sep="\t")
        return substances.merge(values, left_on="cas", right_on="CAS")

    organic = table("Misc/Physical Constants of Organic Compounds.csv")
    yield _points(organic.dropna(subset="boiling_point_K"), "boiling_point", "Tb", CRC)
    for rank, (source, file) in enumerate(_CRITICAL.items()):
        rows = table(file).assign(bar=lambda rows: rows["Pc"] / 1e5)
        yield _points(rows, "critical_temperature", "Tc", _CITATIONS[source], rank=rank)
        yield _points(rows, "critical_pressure", "bar", _CITATIONS[source], rank=rank)


def _curves(data: Path) -> Iterator[pd.DataFrame]:
    for name, (file, column) in _CURVES.items():
        rows = _read(data, file).query("kind == 'measured'")
        yield _points(rows, name, column, _doi(rows["source"]), rows["temperature_K"])
    rows = _read(data, "vaporization_enthalpy")
    source = _compilation(rows["source"])
    yield _points(rows, "vaporization_enthalpy", "enthalpy_kJ_mol", source, rows["temperature_K"])
    rows = _read(data, "best_measured")
    kelvin = rows["temperature_C"] + ZERO_CELSIUS
    source = "median of the papers in the NIST ThermoML Archive"
    yield _points(rows, "density", "density_g_cm3", source, kelvin, rank=0)
    yield _points(rows, "refractive_index", "refractive_index", source, kelvin, SODIUM_D, rank=0)


def _optical(data: Path) -> Iterator[pd.DataFrame]:
    """Indices as reported, and the densities that the same papers give."""
    index = ("refractive_index", "refractive_index")
    rows = _read(data, "liquids_crc", "may_ship").dropna(subset="reported_temperature_C")
    kelvin = rows["reported_temperature_C"] + ZERO_CELSIUS
    yield _points(rows, "refractive_index", "reported_value", CRC, kelvin, SODIUM_D)
    rows = _read(data, "liquids_by_temperature")
    kelvin = rows["temperature_C"] + ZERO_CELSIUS
    yield _points(rows, *index, _doi(rows["source"]), kelvin, SODIUM_D)
    rows = _read(data, "liquids_more").dropna(subset="temperature_K").query("confirmed == 'yes'")
    source = _doi(rows["doi"]).fillna(_compilation(rows["source"]))
    yield _points(rows, *index, source, rows["temperature_K"], SODIUM_D)

    for rows, cited in (
        (_pure_components(_read(data, "mixtures")), "doi"),
        (_read(data, "ionic_liquids_by_temperature"), "reference"),
    ):
        source, kelvin = _doi(rows[cited]), rows["temperature_K"]
        yield _points(rows, *index, source, kelvin, rows["wavelength_nm"])
        yield _points(rows, "density", "density_g_cm3", source, kelvin)

    rows = _stated(_read(data, "dispersion"))
    how = rows["how"].map({"formula": "dispersion formula of ", "interpolated": "spectrum of "})
    source = how.fillna("") + _optics_paper(rows)
    yield _points(rows, *index, source, rows["temperature_K"], rows["wavelength_nm"], rank=2)
    rows = _stated(_read(data, "abbe"))
    yield _points(rows, "abbe_number", "abbe_number", _optics_paper(rows), rows["temperature_K"])


def _pure_components(mixtures: pd.DataFrame) -> pd.DataFrame:
    return pd.concat(
        mixtures[mixtures[f"x_{n}"] == 1].rename(columns={f"smiles_{n}": "smiles"})
        for n in (1, 2, 3)
    )


def _stated(rows: pd.DataFrame) -> pd.DataFrame:
    """The rows with a temperature. In optics 293 K stands for 20 °C."""
    # Cellulose's one source lies 0.07 below the handbooks.
    rows = rows[rows["temperature_K"].notna() & (rows["name"] != "cellulose")]
    return rows.assign(temperature_K=rows["temperature_K"].replace({293: 293.15, 298: 298.15}))


def _optics_paper(rows: pd.DataFrame) -> pd.Series:
    author = rows["series"].str.extract(r"/([A-Za-z]+)[^/]*$")[0]
    listed = (author + ", in refractiveindex.info").where(rows["source"] == "refractiveindex.info")
    return _doi(rows["doi"]).fillna(listed)
