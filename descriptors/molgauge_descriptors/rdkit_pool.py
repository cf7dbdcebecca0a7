"""RDKit's own 2D descriptors, withheld where RDKit would guess or take too long."""

import math
import re
from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import NamedTuple

from rdkit import Chem, rdBase
from rdkit.Chem import Descriptors, rdMolDescriptors, rdPartialCharges

from molgauge_descriptors.definition import Definition, family
from molgauge_descriptors.elements import ATOMIC_NUMBER
from molgauge_structures import Molecules

MAX_MATRIX_ATOMS = 200
MAX_POLYNOMIAL_ATOMS = 100
"""Heavy atoms. The work on a matrix grows with their cube, and on its polynomial faster still."""

_CUBIC_ANGSTROMS_PER_REFRACTION = 0.39643  # 3 / (4 pi N_A)


def _has_charges(mol: Chem.Mol) -> bool:
    try:
        rdPartialCharges.ComputeGasteigerCharges(mol, throwOnParamFailure=True)
    except ValueError:
        return False
    return math.isfinite(mol.GetAtomWithIdx(0).GetDoubleProp("_GasteigerCharge"))


@cache
def _without_crippen_parameters() -> Chem.Mol:
    """Matches the elements to which RDKit gives no refraction at all."""
    missing = [
        f"#{number}"
        for number in ATOMIC_NUMBER.values()
        if not rdMolDescriptors.CalcCrippenDescriptors(Chem.MolFromSmiles(f"[#{number}]"))[1]
    ]
    return Chem.MolFromSmarts(f"[{','.join(missing)}]")


def _has_crippen_parameters(mol: Chem.Mol) -> bool:
    return not mol.HasSubstructMatch(_without_crippen_parameters())


def _crippen_areas(mol: Chem.Mol) -> list[float]:
    return [*rdMolDescriptors.SMR_VSA_(mol), *rdMolDescriptors.SlogP_VSA_(mol)]


def _is_small(mol: Chem.Mol, atoms: int = MAX_MATRIX_ATOMS) -> bool:
    return bool(mol.GetNumAtoms() <= atoms)


def _is_connected(mol: Chem.Mol) -> bool:
    return len(Chem.GetMolFrags(mol)) == 1


class _Kind(NamedTuple):
    """Descriptors that are computed together, on one copy of a molecule."""

    names: str
    description: str
    conditions: tuple[Callable[[Chem.Mol], bool], ...] = ()
    histogram: Callable[[Chem.Mol], Sequence[float]] | None = None
    """Gives all of them at once, in the order of their names: VSA1, VSA2 ... VSA10."""


_CHARGES, _CRIPPEN = (_has_charges,), (_has_crippen_parameters,)
_SMALL = (_is_small,)

# A descriptor belongs to the first kind that matches its name.
_KINDS = [
    _Kind(r"PEOE_VSA\d+", "area by Gasteiger charge", _CHARGES, rdMolDescriptors.PEOE_VSA_),
    _Kind(r"(SMR|SlogP)_VSA\d+", "area by atomic refraction or log P", _CRIPPEN, _crippen_areas),
    _Kind(r".*PartialCharge", "an extreme Gasteiger charge", _CHARGES),
    _Kind(r"MolLogP|MolMR", "a sum over Wildman and Crippen's atom types", _CRIPPEN),
    _Kind(r"BCUT2D_.*", "an eigenvalue of a Burden matrix", _SMALL + _CHARGES + _CRIPPEN),
    _Kind(r"qed", "drug-likeness", _SMALL + _CRIPPEN),
    _Kind(
        r"(Avg)?Ipc",
        "information in the characteristic polynomial",
        (partial(_is_small, atoms=MAX_POLYNOMIAL_ATOMS),),
    ),
    _Kind(r"BalabanJ|BertzCT", "an index of the distance matrix", (_is_small, _is_connected)),
    _Kind(r".*EState.*", "from electrotopological states", _SMALL),
    _Kind(r"FpDensity.*", "distinct atom environments per heavy atom"),
    _Kind(r"Chi\dv?", "a connectivity index"),
    _Kind(r"Chi\dn", "a connectivity index without the correction for heavy elements"),
    _Kind(r"Kappa\d|Phi|HallKierAlpha", "a shape index"),
    _Kind(r"fr_.*", "a count of functional groups"),
    _Kind(r".*Stereo.*|SPS", "from stereocentres"),
    _Kind(r".*", "a count, mass or area"),
]
_FUNCTIONS: dict[str, Callable[[Chem.Mol], float]] = dict(Descriptors.descList)


def _value(name: str, mol: Chem.Mol) -> float:
    try:
        return _FUNCTIONS[name](mol)
    except ArithmeticError, RuntimeError, ValueError:
        return math.nan


def _row(kind: _Kind, names: list[str], shared: Chem.Mol) -> Sequence[float]:
    mol = Chem.Mol(shared)  # RDKit leaves its results on the molecule
    if not all(holds(mol) for holds in kind.conditions):
        return [math.nan] * len(names)
    return kind.histogram(mol) if kind.histogram else [_value(name, mol) for name in names]


def _table(kind: _Kind, names: list[str], molecules: Molecules) -> list[Sequence[float]]:
    with rdBase.BlockLogs():
        return [_row(kind, names, mol) for mol in molecules]


def _definitions() -> dict[str, Definition]:
    found: dict[str, Definition] = {}
    for kind in _KINDS:
        names = [n for n in _FUNCTIONS if n not in found and re.fullmatch(kind.names, n)]
        if kind.histogram:
            names.sort(key=lambda name: (name.partition("_")[0], len(name), name))
        descriptions = {name: f"RDKit's {name}: {kind.description}" for name in names}
        found |= {each.name: each for each in family(descriptions, partial(_table, kind, names))}
    return found


_BY_NAME = _definitions()
DEFINITIONS = list(_BY_NAME.values())
POLARIZABILITY = Definition(
    "Polarizability",
    "Polarizability volume from Wildman and Crippen's molar refraction, Å³",
    lambda molecules: _CUBIC_ANGSTROMS_PER_REFRACTION * _BY_NAME["MolMR"].compute(molecules),
)
