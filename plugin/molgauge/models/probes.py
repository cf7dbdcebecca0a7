"""Noticing when a learnt descriptor no longer gives the values that a model was fitted to."""

from collections.abc import Iterable, Mapping

import numpy as np

from molgauge.contract import Descriptors, MolgaugeError
from molgauge_structures import Kind, Molecules

type Probes = Mapping[str, Mapping[str, float]]
"""By descriptor, its values for a few SMILES."""

_SMILES = {
    Kind.MOLECULE: ("CCO", "Cc1ccccc1", "CCOC(C)=O", "ClCCBr", "CCN(C)C", "F/C=C\\C(F)(F)F", "CSC"),
    Kind.POLYMER: ("*CC(*)c1ccccc1", "*CC(*)(C)C(=O)OC", "*CCO*"),
    Kind.SALT: ("CCn1cc[n+](C)c1.F[B-](F)(F)F",),
}
_TOLERANCE = 1e-4
"""Above the rounding of single precision, which differs from machine to machine."""


def probe(descriptors: Descriptors, names: Iterable[str], kinds: Iterable[Kind]) -> Probes:
    """Of the learnt ones among some descriptors, for some kinds of substance."""
    if not (learnt := sorted(name for name in names if descriptors[name].learnt)):
        return {}
    smiles = [*_SMILES[kind] for kind in kinds]
    values = descriptors.matrix(Molecules.parse(smiles), learnt).T.tolist()
    return {n: dict(zip(smiles, each, strict=True)) for n, each in zip(learnt, values, strict=True)}


def check_probes(probes: Probes, descriptors: Descriptors) -> None:
    """Raises `MolgaugeError` if a descriptor has changed."""
    molecules = None
    for name, then in probes.items():
        molecules = molecules or Molecules.parse(then)  # all share the SMILES, and so the work
        now = descriptors.matrix(molecules, [name])[:, 0]
        if not np.allclose(now, [*then.values()], _TOLERANCE, _TOLERANCE, equal_nan=True):
            raise MolgaugeError(
                f"the descriptor {name} has changed since this model was trained, so its values "
                "would be wrong; train it again, or use the versions that it was trained with"
            )
