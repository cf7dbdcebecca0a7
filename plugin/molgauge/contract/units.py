"""Units: telling them apart however they are typed, and converting between them."""

import re
import unicodedata
from collections.abc import Mapping

type Conversion = tuple[float, float]
"""(factor, offset): a value times the factor, plus the offset, is in the standard unit."""

_SPELT_OUT = {
    **dict.fromkeys(("celsius", "centigrade", "oc"), "c"),
    **dict.fromkeys(("fahrenheit", "of"), "f"),
    **dict.fromkeys(("micron", "microns", "micrometre", "micrometer"), "um"),
    **dict.fromkeys(("angstrom", "angstroms"), "a"),
    **{"kelvin": "k", "gcc": "gcm3", "psia": "psi", "bara": "bar"},
}

PASCALS = frozendict(
    {
        "Pa": 1.0,
        "hPa": 100.0,
        "kPa": 1e3,
        "MPa": 1e6,
        "mbar": 100.0,
        "bar": 1e5,
        "atm": 101_325.0,
        "mmHg": 133.322387,
        "Torr": 133.322368,
        "psi": 6894.75729,
        "mPa": 1e-3,
        "mTorr": 0.133322368,
    }
)


def pressure_units(standard: str) -> dict[str, Conversion]:
    """The other units of pressure, each with its conversion to `standard`."""
    return {u: (size / PASCALS[standard], 0.0) for u, size in PASCALS.items() if u != standard}


def find_unit(typed: str, standard: str, others: Mapping[str, Conversion]) -> str | None:
    """The proper spelling of a unit, such as `°C` for `degC`; None if it is none of these."""
    alike = [unit for unit in (standard, *others) if _plain(unit) == _plain(typed)]
    exact = [unit for unit in alike if unit in typed]  # only the case tells mPa from MPa
    return next(iter(exact or alike), None)


def in_names(unit: str) -> str:
    """A unit as part of a column's name, such as `kg_m3` for `kg/m³`."""
    return "_".join(re.findall(r"[A-Za-z0-9]+", _ascii(unit)))


def _ascii(unit: str) -> str:
    text = unicodedata.normalize("NFKD", unit.replace("º", "°"))
    return text.replace("\N{GREEK SMALL LETTER MU}", "u").encode("ascii", "ignore").decode()


def _plain(unit: str) -> str:
    plain = re.sub(r"[^a-z0-9]|deg(rees?)?", "", _ascii(unit).lower())
    return _SPELT_OUT.get(plain, plain)
