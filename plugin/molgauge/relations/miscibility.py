"""Whether two liquids mix in all proportions, judged from their structures."""

from dataclasses import dataclass

import numpy as np

from molgauge.contract import ZERO_CELSIUS, Blends, Flag, Verdict
from molgauge.relations.atom_types import TYPES, by_type, type_counts, type_volumes
from molgauge.relations.coefficients import Coefficients
from molgauge_structures import Bools, Floats, Hashes, Ints, Kind, Molecules
from molgauge_structures.hashing import find

_ROOM = ZERO_CELSIUS + 20
_DOUBTFUL = 0.8
"""Of the contrast at which two liquids are as likely to separate as not."""
_CARBON = dict.fromkeys((name for name in TYPES if name.endswith(" C") or "methyl" in name), -1.0)
_SOLUBILISES = by_type(
    _CARBON
    | {"hydroxyl": 3.4, "acid OH": 1.1, "ether": 2, "ring ether": 4, "weak ether": -1.2}
    | {"ketone O": 3, "ester O": 3, "lactone O": 6.3, "amide O": 6, "oxide O": 4, "nitro O": 0.2}
    | {"amine NH": 5, "amine N": 4.5, "aromatic N": 6, "aniline N": 2, "amide NH": 1}
    | {"nitrile N": 2.5, "F": -0.3, "Cl": -1.3, "Br": -1.8, "I": -2.5, "S": -1.5, "Si": -2}
    | {"oxidised S or P": -1, "other": -2, "water": 1}
)
"""How many carbon atoms each type carries into water: 1-propanol mixes, and 1-butanol does not."""
_CLEARLY_TOO_OILY = 1.5


def keys_of(molecules: Molecules) -> Hashes:
    return molecules.cached(__name__, lambda each: each.graphs.key)


def pair_keys(molecules: Molecules, first: Ints, second: Ints) -> Hashes:
    """A hash of each pair, whichever comes first."""
    keys = keys_of(molecules)
    return np.asarray(keys[first] + keys[second])


@dataclass(frozen=True)
class Miscibility(Coefficients):
    """Like dissolves like, as in Flory and Huggins's theory. `recipes.miscibility` fits it."""

    file = "miscibility.npz"

    characters: Floats
    """A point for each atom type. A liquid lies at the mean of its atoms, by volume."""
    keys: Hashes
    """Of the pairs whose behaviour is known, in order."""
    separates: Bools

    def contrast(self, molecules: Molecules, first: Ints, second: Ints) -> Floats:
        """Above 1, two liquids probably separate at room temperature."""
        volumes = type_volumes(molecules)
        size = volumes.sum(axis=1)
        place = volumes @ self.characters / size[:, None]
        distance = ((place[first] - place[second]) ** 2).sum(axis=1)
        contrast = distance * (2 / (size[first] ** -0.5 + size[second] ** -0.5)) ** 2
        counts = type_counts(molecules)
        is_water, balance = counts[:, TYPES.index("water")] > 0, counts @ _SOLUBILISES
        surplus = -np.minimum(balance[first], balance[second]).round(6)
        in_water = np.select([surplus > _CLEARLY_TOO_OILY, surplus > 0], [2, 0.9])
        contrast = np.where(is_water[first] | is_water[second], in_water, contrast)
        position, is_known = find(self.keys, pair_keys(molecules, first, second))
        contrast[is_known] = np.where(self.separates[position[is_known]], 2, 0)
        return contrast


def mixing_doubts(blends: Blends) -> list[Flag]:
    """On the blends of which two components may separate, or react with each other."""
    components, (first, second) = blends.components, blends.pairs
    molecules, kelvin = components.molecules, components.conditions.kelvin[first]
    contrast = Miscibility.shipped().contrast(molecules, first, second)
    contrast *= np.maximum(_ROOM / kelvin, 1) ** 2  # heat may help, but is not counted on
    counts = type_counts(molecules)
    is_acid = counts @ by_type({"acid OH": 1}) > 0
    is_base = counts @ by_type({"amine NH": 1, "amine N": 1}) > 0
    is_acid, is_base = is_acid & ~is_base, is_base & ~is_acid
    reacts = (is_acid[first] & is_base[second]) | (is_base[first] & is_acid[second])
    are_molecules = (molecules.kinds[first] | molecules.kinds[second]) == Kind.MOLECULE
    rows: dict[tuple[Verdict, str], list[int]] = {}
    for pairs, verdict, words in (
        (contrast > 1, Verdict.OUTSIDE, "probably do not mix in all proportions"),
        (
            (contrast > _DOUBTFUL) & (contrast <= 1),
            Verdict.BORDERLINE,
            "may not mix in all proportions",
        ),
        (reacts, Verdict.OUTSIDE, "probably react to a salt"),
    ):
        for pair in np.flatnonzero(pairs & are_molecules).tolist():
            reason = f"{components.names[first[pair]]} and {components.names[second[pair]]} {words}"
            rows.setdefault((verdict, reason), []).append(blends.blend[first[pair]])
    return [Flag(rows[key], *key) for key in sorted(rows)]
