"""Refit the dispersion formula to dispersion.csv and abbe.csv."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.optimize import least_squares

from molgauge.contract.conditions import WAVELENGTH
from molgauge.relations import index_of, lorentz_lorenz
from molgauge.relations.dispersion import (
    C_LINE,
    F_LINE,
    FEATURES,
    LONGEST,
    SHORTEST,
    Dispersion,
    dispersion_features,
)
from molgauge_structures import Floats, Molecules
from recipes.shipping import arguments, canonical_or_empty

D_LINE = WAVELENGTH.reference
# What is expected before any fit, as 1000 (fF - fC) / fD, after the classical atomic dispersions.
_EXPECTED = dict.fromkeys(FEATURES, 15.0) | {
    **dict.fromkeys(["amide O", "lactone O", "ester O", "ketone O", "polar C", "nitrile N"], 20),
    **dict.fromkeys(["amide NH", "aniline N", "amine NH", "amine N", "other N", "other"], 24),
    **{"aromatic C": 29, "aromatic N": 29, "unsaturated C": 26, "nitro O": 40},
    **{"F": 10, "Cl": 19, "Br": 26, "I": 42, "S": 28, "oxidised S or P": 18},
    **{"long conjugation": 25, "conjugated lone pair": 25},
}
_POWERS = np.array(list(_EXPECTED.values())) / 1e9 / (F_LINE**-2 - C_LINE**-2)
_START = np.array([*_POWERS, 2, 0.002, 0.01, 0.003, 0])
_LATITUDE = np.array([*0.2 * _POWERS[:-2], *_POWERS[-2:], 1, 0.003, 0.01, 0.005, 0.003])
_SCATTER, _SCATTER_OF_INFRARED = 0.04, 0.0005
_READING = 0.0001
"""The precision of a measured index."""
_FOLDS = 10
_COLUMNS = ["index", "nm", "from_nm"]


def read_differences(data: Path) -> pd.DataFrame:
    """Rows of smiles, kind, index (nD), nm, from_nm, and the difference between n at those two."""
    abbe, points = (pd.read_csv(data / "reference" / f"{n}.csv") for n in ("abbe", "dispersion"))
    names = {"n_D": "index", "nF_minus_nC": "difference"}
    rows = pd.concat(
        [abbe.rename(columns=names).assign(nm=F_LINE, from_nm=C_LINE), *_shifts(points)]
    )
    canonical = {smiles: canonical_or_empty(smiles) for smiles in set(rows["smiles"])}
    rows = rows.assign(smiles=rows["smiles"].map(canonical)).query("smiles != ''")
    return rows[["smiles", "kind", "index", "nm", "from_nm", "difference"]].reset_index(drop=True)


def _shifts(points: pd.DataFrame) -> Iterator[pd.DataFrame]:
    """From the D line. A series that passes over it gets its nD by Cauchy's three terms."""
    points = points[points["wavelength_nm"].between(SHORTEST, LONGEST)]
    for _, series in points.groupby(["smiles", "series", "temperature_K"], dropna=False):
        nm, index = series["wavelength_nm"].to_numpy(), series["refractive_index"].to_numpy()
        if (is_d := np.abs(nm - D_LINE) <= WAVELENGTH.tolerance).any():
            at_d = index[is_d].mean()
        elif len(set(nm)) > 2 and nm.min() < D_LINE < nm.max():
            at_d = np.polyval(np.polyfit((D_LINE / nm) ** 2, index, 2), 1)
        else:
            continue
        shifts = series.assign(index=at_d, nm=nm, from_nm=D_LINE, difference=index - at_d)
        yield shifts[np.abs(nm - D_LINE) > 5]


def differences(law: Dispersion, features: Floats, columns: Floats) -> Floats:
    refraction = lorentz_lorenz(columns[0])
    one, other = (law.ratio(features, nm) for nm in columns[1:])
    return index_of(refraction * one) - index_of(refraction * other)


def fit(rows: pd.DataFrame, features: Floats) -> Dispersion:
    """Robust least squares, in which a substance counts alike however often it was measured."""
    repeats = rows.groupby(["smiles", "from_nm"])["nm"].transform("size").to_numpy()
    measured, count = rows["difference"].to_numpy(), len(FEATURES)
    scale, columns = 0.04 * np.abs(measured) + _READING, rows[_COLUMNS].to_numpy().T.copy()

    def law(numbers: Floats) -> Dispersion:
        margins = np.array([1, _SCATTER, _SCATTER_OF_INFRARED])
        return Dispersion(numbers[:count], numbers[count], numbers[count + 1 :], np.eye(0), margins)

    def residuals(steps: Floats) -> Floats:
        errors = (
            differences(law(_START + _LATITUDE * steps), features, columns) - measured
        ) / scale
        return np.concatenate([errors / (1 + errors**2) ** 0.25 / np.sqrt(repeats), steps])

    found = least_squares(residuals, np.zeros(len(_START)), ftol=1e-4)
    covariance = np.linalg.inv(found.jac.T @ found.jac) * np.outer(_LATITUDE, _LATITUDE)
    return replace(law(_START + _LATITUDE * found.x), covariance=covariance[:count, :count])


def left_out(rows: pd.DataFrame, features: Floats, folds: int) -> pd.DataFrame:
    """With each difference and its standard error, from a fit that lacks its substance."""
    pieces, fold = [], pd.factorize(rows["smiles"], sort=True)[0] % folds
    for each, some in rows.groupby(fold):
        is_out = fold == each
        law, own = fit(rows[~is_out], features[~is_out]), features[is_out]
        ratio = sum(law.error(own, some[name].to_numpy()) for name in ("nm", "from_nm"))
        error = index_of(lorentz_lorenz(some["index"].to_numpy()) * (1 + ratio)) - some["index"]
        predicted = differences(law, own, some[_COLUMNS].to_numpy().T)
        pieces.append(some.assign(predicted=predicted, error=np.hypot(error, _READING)))
    return pd.concat(pieces)


def factor(held_out: pd.DataFrame) -> float:
    """By which the standard errors cover 95 % of the differences, each substance counting alike."""
    ratios = (held_out["predicted"] - held_out["difference"]).abs() / held_out["error"]
    weights = 1 / held_out.groupby(["smiles", "from_nm"])["nm"].transform("size")
    return float(np.quantile(ratios, 0.95, weights=weights, method="inverted_cdf"))


if __name__ == "__main__":
    measured = read_differences(arguments(__doc__).data)
    shares = dispersion_features(Molecules(list(measured["smiles"])))
    fitted = fit(measured, shares)
    fitted.margins[0] = factor(left_out(measured, shares, _FOLDS))
    fitted.ship()
    print(f"{measured['smiles'].nunique()} substances; 95 % is {fitted.margins[0]:.2f} errors")
