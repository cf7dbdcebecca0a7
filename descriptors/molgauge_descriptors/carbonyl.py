"""The three inputs of the boiling-point network for aldehydes and ketones."""

import math

import numpy as np
from rdkit import Chem

from molgauge_descriptors.constitution import atoms_of, methyls
from molgauge_descriptors.definition import family
from molgauge_structures import Floats, Molecules

_CARBONYL = Chem.MolFromSmarts("[#6]=O")
_ALDEHYDE_OR_KETONE = Chem.MolFromSmarts("[CX3;!$(C-[!#6])]=O")


def carbonyl_position(mol: Chem.Mol) -> float:
    """The locant of the carbonyl carbon: 1 + the carbon chain of its shorter arm.

    NaN unless the molecule is an acyclic aldehyde or ketone with no other C=O.
    """
    match = mol.GetSubstructMatch(_ALDEHYDE_OR_KETONE)
    if not match or mol.GetRingInfo().NumRings() or len(mol.GetSubstructMatches(_CARBONYL)) > 1:
        return math.nan
    centre = mol.GetAtomWithIdx(match[0])
    if centre.GetTotalNumHs():
        return 1
    return 1 + min(_chain_length(arm, centre) for arm in _carbons_on(centre))


def _carbons_on(atom: Chem.Atom) -> list[Chem.Atom]:
    return [other for other in atom.GetNeighbors() if other.GetAtomicNum() == 6]


def _chain_length(first: Chem.Atom, behind: Chem.Atom) -> int:
    seen, shell, length = {behind.GetIdx()}, [first], 0
    while shell:
        seen.update(atom.GetIdx() for atom in shell)
        shell = [far for atom in shell for far in _carbons_on(atom) if far.GetIdx() not in seen]
        length += 1
    return length


def _table(molecules: Molecules) -> Floats:
    position = np.array([carbonyl_position(mol) for mol in molecules], dtype=float)
    table = np.column_stack([position, atoms_of("C", molecules), methyls(molecules)])
    table[np.isnan(position)] = np.nan
    return table


DEFINITIONS = family(
    {
        "Carbonyl_P": "Position of the carbonyl group in an acyclic aldehyde or ketone",
        "Carbonyl_N": "Carbon atoms of an acyclic aldehyde or ketone",
        "Carbonyl_Nm": "Methyl groups of an acyclic aldehyde or ketone",
    },
    _table,
)
