"""Distinct made-up molecules for timing, joined from building blocks as a screening library is."""

import random
import tempfile
from pathlib import Path

from rdkit import Chem

_ENDS = "C CC CC(C) CC(C)(C) C=C C#C N#C CO CCO O N CN(C) CS F Cl Br FC(F)(F) CC(=O) COC(=O) O=C"
_CHAINS = "C CC CCC C(C) C(CC) C(C)(C) C(Cl) C(F)(F) C(O) C(OC) C(=O) C(=C) C=C /C=C/ C#C CO CS CN"
_SMALL_RINGS = "c1ccc(cc1) c1cccc(c1) c1ccccc1 C1CCC(CC1) C1CCC(C1) C1CC1 c1ccc(o1) c1ccc(s1)"
_LINKS = "C CC O CO S N C(=O) C(=O)N NC(=O) C(=O)N(C) S(=O)(=O)N NC(=O)N C(=O)O [C@H](C) /C=C/"
_RINGS = (
    "c1ccc(cc1) c1cccc(c1) c1ccc(F)c(c1) c1ccc(nc1) c1cnc(nc1) c1ccc(s1) c1nnc(o1) c1cc([nH]n1) "
    "C1CCN(CC1) C1CCC(CC1) N1CCN(CC1) c1ccc2cc(ccc2c1) c1cc2ccccc2n1 c1nc2ccc(cc2s1) "
    "[C@H]1CC[C@@H](C1) c1cc(Cl)c(cc1) c1cc(OC)c(cc1)"
)
_ALKYLS = "C CC C(C) C(C)(C) C(CC) C(CCC) C(C)(CC) C(C(C)C) CCC C(C)CC C(CC)(CC) C(CCCC)"
_LAST = "C CC C(C)C C(C)(C)C CO OC CCl CBr CF CN C#N C=O C(=O)OC OC(C)=O C=C CS C(=O)O"

PLANS = {
    "small": (_ENDS, _CHAINS, f"{_CHAINS} {_SMALL_RINGS}", _CHAINS, _CHAINS, _LAST),
    "drug-sized": (_ENDS, _RINGS, _LINKS, _RINGS, _LINKS, _RINGS, _LAST),
    "repeat units": ("*C *O *[Si](C)(C)O", *[f"{_CHAINS} {_SMALL_RINGS}"] * 4, "C* C(=O)*"),
    "acids": ("C CC(C)", *[_ALKYLS] * 6, "C(=O)O"),
    "carbonyls": ("C CC(C)", *[_ALKYLS] * 3, "C(=O)", *[_ALKYLS] * 3),
}
_KEPT = Path(tempfile.gettempdir()) / "molgauge-candidates"


def candidates(kind, count):
    """SMILES as they were joined, so not canonical. Kept on disk, since a million take minutes."""
    file = _KEPT / f"{kind}.smi"
    kept = file.read_text().split() if file.exists() else []
    if len(kept) < count:
        kept = _distinct([blocks.split() for blocks in PLANS[kind]], count)
        _KEPT.mkdir(exist_ok=True)
        file.write_text("\n".join(kept))
    return kept[:count]


def _distinct(plan, count):
    choose, found = random.Random(0).choice, {}
    while len(found) < count:
        smiles = "".join(map(choose, plan)).replace("//", "/")
        found.setdefault(Chem.CanonSmiles(smiles, useChiral=False), smiles)
    return list(found.values())
