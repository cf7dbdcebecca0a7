"""Constants of the elements, indexed by atomic number. NaN where we hold none."""

import numpy as np
from rdkit import Chem

_TABLE = Chem.GetPeriodicTable()
_NUMBERS = range(119)

ATOMIC_NUMBER = {_TABLE.GetElementSymbol(number): number for number in _NUMBERS}
MASS = np.array([_TABLE.GetAtomicWeight(number) for number in _NUMBERS])
VAN_DER_WAALS_RADIUS = np.array([_TABLE.GetRvdw(number) for number in _NUMBERS])
VALENCE_ELECTRONS = np.array([_TABLE.GetNOuterElecs(number) for number in _NUMBERS])
PERIOD = np.searchsorted([0, 2, 10, 18, 36, 54, 86], _NUMBERS)

# First ionisation energy (eV), polarizability (Å³), Sanderson electronegativity.
_MEASURED = {
    "H": (13.598, 0.67, 2.592),
    "B": (8.298, 3.03, 2.275),
    "C": (11.260, 1.76, 2.746),
    "N": (14.534, 1.10, 3.194),
    "O": (13.618, 0.80, 3.654),
    "F": (17.423, 0.56, 4.000),
    "Si": (8.152, 5.38, 2.138),
    "P": (10.487, 3.63, 2.515),
    "S": (10.360, 2.90, 2.957),
    "Cl": (12.968, 2.18, 3.475),
    "Ge": (7.899, 6.07, 2.618),
    "As": (9.789, 4.31, 2.816),
    "Se": (9.752, 3.77, 3.014),
    "Br": (11.814, 3.05, 3.219),
    "Sn": (7.344, 7.70, 2.298),
    "I": (10.451, 5.35, 2.778),
}
IONISATION_ENERGY, POLARIZABILITY, ELECTRONEGATIVITY = np.array(
    [_MEASURED.get(symbol, (np.nan,) * 3) for symbol in ATOMIC_NUMBER]
).T
