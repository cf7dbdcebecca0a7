"""Which liquids mix: fitted to the measured blends, and to model-labelled pairs."""

import re
from collections.abc import Iterator
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import optimize, special

from molgauge import Molecules
from molgauge.relations.atom_types import TYPES, type_volumes
from molgauge.relations.miscibility import Miscibility, pair_keys
from molgauge_structures import Floats, Ints, canonical_smiles, molar_mass
from recipes.blends.rows import FRACTIONS, SMILES

_AXES, _STEEPNESS, _RIDGE = 5, 6, 0.1
_WIDEST_GAP = 0.3
"""In mass fraction. A system with a wider gap in its measurements may have two phases there."""


def read_pairs(mixtures: pd.DataFrame) -> pd.DataFrame:
    """Rows of one, other and separates. A measurement goes before a label."""
    pairs = [
        (*sorted(pair), separates) for *pair, separates in (*_measured(mixtures), *_labelled())
    ]
    rows = pd.DataFrame(pairs, columns=["one", "other", "separates"])
    return rows.query("one != other").drop_duplicates(["one", "other"], ignore_index=True)


def _measured(mixtures: pd.DataFrame) -> Iterator[tuple[str, str, bool]]:
    rows = mixtures[(mixtures["count"] == 2) & (mixtures["celsius"] <= 25.5)]
    present = rows[FRACTIONS].to_numpy() > 0
    smiles, fractions = (
        rows[names].to_numpy()[present].reshape(-1, 2) for names in (SMILES, FRACTIONS)
    )
    masses = fractions * np.vectorize({each: molar_mass(each) for each in set(smiles.flat)}.get)(
        smiles
    )
    share = masses[np.arange(len(masses)), smiles.argmin(axis=1)] / masses.sum(axis=1)
    for (one, other), shares in pd.Series(share).groupby([smiles.min(axis=1), smiles.max(axis=1)]):
        if np.diff(np.sort([0, *shares, 1])).max() <= _WIDEST_GAP:
            yield one, other, False


def _labelled() -> Iterator[tuple[str, str, bool]]:
    sets: dict[str, list[str]] = {}

    def liquids(words: str) -> list[str]:
        return [*(sets.get(word) or [canonical_smiles(word)]) for word in words.split()]

    for line in Path(__file__).with_name("labels.txt").read_text().splitlines():
        if line and not line.startswith("#"):
            left, verb, right = re.split(" (=|mixes|separates) ", line)
            if verb == "=":
                sets[left] = liquids(right)
            else:
                for one, other in product(liquids(left), liquids(right)):
                    yield one, other, verb == "separates"


def positions(pairs: pd.DataFrame) -> tuple[Molecules, Ints, Ints]:
    codes, smiles = pd.factorize(pd.concat([pairs["one"], pairs["other"]]))
    return Molecules(list(smiles)), codes[: len(pairs)], codes[len(pairs) :]


def fit(pairs: pd.DataFrame) -> Miscibility:
    """Logistic regression on the logarithm of the contrast. Water has a rule of its own."""
    molecules, first, second = positions(pairs)
    keys, once = np.unique(pair_keys(molecules, first, second), return_index=True)
    is_dry = ((pairs["one"] != "O") & (pairs["other"] != "O")).to_numpy()
    volumes, i, j = type_volumes(molecules), first[is_dry], second[is_dry]
    size, separates = volumes.sum(axis=1, keepdims=True), pairs["separates"].to_numpy()
    apart = (volumes[i] / size[i] - volumes[j] / size[j]) * 2 / (size[i] ** -0.5 + size[j] ** -0.5)
    sign = np.where(separates[is_dry], _STEEPNESS, -_STEEPNESS)

    def loss(flat: Floats) -> tuple[float, Floats]:
        steps = apart @ flat.reshape(-1, _AXES)
        contrast = np.vecdot(steps, steps) + 1e-9
        margin = sign * np.log(contrast)
        slope = -special.expit(-margin) * sign * 2 / contrast
        gradient = (apart.T @ (steps * slope[:, None])).ravel() + 2 * _RIDGE * flat
        return _RIDGE * flat @ flat - special.log_expit(margin).sum(), gradient

    start = np.random.default_rng(0).normal(0, 0.3, len(TYPES) * _AXES)
    found = optimize.minimize(loss, start, jac=True, method="L-BFGS-B", tol=1e-6)
    return Miscibility(found.x.reshape(-1, _AXES), keys, separates[once])
