"""RDKit's own 2D descriptors, withheld where RDKit would guess or take too long."""

import math
import re
from collections.abc import Callable
from functools import cache, partial
from typing import NamedTuple

from rdkit import Chem, rdBase
from rdkit.Chem import Descriptors, rdMolDescriptors, rdPartialCharges

from molgauge_descriptors.definition import Definition, family
from molgauge_descriptors.elements import ATOMIC_NUMBER
from molgauge_structures import Molecules

MAX_MATRIX_ATOMS = 200
MAX_POLYNOMIAL_ATOMS = 60
"""Rounding errors take over the characteristic polynomial of larger graphs."""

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


def _is_small(mol: Chem.Mol, atoms: int = MAX_MATRIX_ATOMS) -> bool:
    return bool(mol.GetNumAtoms() <= atoms)


class _Kind(NamedTuple):
    """Descriptors that reuse what RDKit leaves on a molecule, or that share a condition."""

    names: str
    description: str
    conditions: tuple[Callable[[Chem.Mol], bool], ...] = ()


# A descriptor belongs to the first kind that matches its name.
_KINDS = [
    _Kind(r".*PartialCharge|PEOE_VSA\d+", "from Gasteiger charges", (_has_charges,)),
    _Kind(
        r"MolLogP|MolMR|(SMR|SlogP)_VSA\d+",
        "from Wildman and Crippen's atom types",
        (_has_crippen_parameters,),
    ),
    _Kind(
        r"BCUT2D_.*",
        "an eigenvalue of a Burden matrix",
        (_is_small, _has_charges, _has_crippen_parameters),
    ),
    _Kind(r"qed", "drug-likeness", (_is_small, _has_crippen_parameters)),
    _Kind(
        r"(Avg)?Ipc",
        "information in the characteristic polynomial",
        (partial(_is_small, atoms=MAX_POLYNOMIAL_ATOMS),),
    ),
    _Kind(r"BalabanJ|BertzCT", "an index of the distance matrix", (_is_small,)),
    _Kind(r".*EState.*", "from electrotopological states", (_is_small,)),
    _Kind(r"FpDensity.*", "distinct atom environments per heavy atom"),
    _Kind(r"Chi.*|Kappa\d|Phi|HallKierAlpha", "a connectivity or shape index"),
    _Kind(r"fr_.*", "a count of functional groups"),
    _Kind(r".*Stereo.*|SPS", "from stereocentres"),
    _Kind(r".*", "a count, mass or area"),
]
_FUNCTIONS: dict[str, Callable[[Chem.Mol], float]] = dict(Descriptors.descList)


def _value(name: str, mol: Chem.Mol) -> float:
    try:
        return _FUNCTIONS[name](mol)
    except (ArithmeticError, RuntimeError, ValueError):
        return math.nan


def _table(kind: _Kind, names: list[str], molecules: Molecules) -> list[list[float]]:
    with rdBase.BlockLogs():
        return [
            [_value(name, mol) for name in names]
            if all(holds(mol) for holds in kind.conditions)
            else [math.nan] * len(names)
            for mol in map(Chem.Mol, molecules)  # copies, as RDKit leaves its results on them
        ]


def _definitions() -> dict[str, Definition]:
    found: dict[str, Definition] = {}
    for kind in _KINDS:
        names = [n for n in _FUNCTIONS if n not in found and re.fullmatch(kind.names, n)]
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
