"""Made-up molecules that resemble a training set, on which one network can imitate several."""

import re
from collections import defaultdict
from collections.abc import Iterator

import numpy as np
from rdkit import Chem, rdBase

from molgauge import Molecules
from molgauge_structures import BadStructure, canonical_smiles

_CHAIN_BOND = Chem.MolFromSmarts("*-!@*")
_FIRST_ATOM = re.compile(r"^\[?\*]?[/\\]?(\[[^]]+\]|Br|Cl|.)")
_CUTS_OF_EACH = 3


def recombined(molecules: Molecules, count: int, random: np.random.Generator) -> list[str]:
    """Up to `count` SMILES: halves of two molecules, joined by a bond like those that were cut."""
    halves = defaultdict(list)
    for mol in molecules:
        bonds = mol.GetSubstructMatches(_CHAIN_BOND)
        for cut in random.permutation(len(bonds))[:_CUTS_OF_EACH]:
            (one, first), (other, second) = _halves(mol, bonds[cut])
            halves[one, other].append(first)
            halves[other, one].append(second)
    pool = [(bond, half) for bond, each in halves.items() for half in each]
    made: dict[str, None] = {}
    for index in random.integers(len(pool), size=count) if pool else ():
        bond, half = pool[index]
        partners = halves[bond[::-1]]
        try:
            with rdBase.BlockLogs():
                made[canonical_smiles(f"{half}.{partners[random.integers(len(partners))]}")] = None
        except BadStructure:
            continue
    return list(made)


def _halves(mol: Chem.Mol, ends: tuple[int, int]) -> Iterator[tuple[str, str]]:
    """For each end of a bond: its atom, and its part's SMILES with the bond open as ring 99."""
    bond = mol.GetBondBetweenAtoms(*ends).GetIdx()
    cut = Chem.FragmentOnBonds(mol, [bond], dummyLabels=[(0, 0)])
    for part in Chem.GetMolFrags(cut, asMols=True, sanitizeFrags=False):
        smiles = Chem.MolToSmiles(part, rootedAtAtom=part.GetNumAtoms() - 1, canonical=False)
        _, atom, rest = _FIRST_ATOM.split(smiles)
        yield atom, f"{atom}%99{rest}"
