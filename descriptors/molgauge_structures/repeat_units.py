"""One repeat unit for each polymer, wherever the chain was cut and however often it was written."""

import itertools
import math
from collections import Counter
from functools import lru_cache

from rdkit import Chem

from molgauge_structures.errors import BadStructure

_STAR = Chem.MolFromSmarts("[#0]")


@lru_cache(maxsize=1024)
def canonical_repeat_unit(smiles: str) -> str:
    """The shortest repeat unit, cut where its SMILES comes first. Tacticity is dropped."""
    unit = Chem.MolFromSmiles(smiles.replace("@", ""))
    _check_ends(unit)
    chain = _trimer(unit)
    first, last = _stars(chain)
    backbone = Chem.GetShortestPath(chain, first, last)
    links = [
        (behind, ahead)
        for behind, ahead in itertools.pairwise(backbone)
        if not chain.GetBondBetweenAtoms(behind, ahead).IsInRing()
    ]
    per_unit = (len(links) - 1) // 3
    # Links one unit from either end of the trimer have their true surroundings.
    starts = [start for start in range(per_unit, 2 * per_unit) if _is_single(chain, links[start])]
    starts = starts or list(range(per_unit, 2 * per_unit))
    kinds = Counter((a.GetAtomicNum(), a.GetTotalNumHs()) for a in unit.GetAtoms())
    most_repeats = math.gcd(*(count for (element, _), count in kinds.items() if element))
    period = next(
        period
        for period in range(1, per_unit + 1)
        if per_unit % period == 0
        and most_repeats % (per_unit // period) == 0
        and _repeats_after(chain, links, starts[0], period, per_unit)
    )
    return min(
        _between(chain, links[start], links[start + period])
        for start in starts
        if start < starts[0] + period
    )


def _stars(mol: Chem.Mol) -> list[int]:
    return [atom for (atom,) in mol.GetSubstructMatches(_STAR)]


def _check_ends(unit: Chem.Mol) -> None:
    stars = [unit.GetAtomWithIdx(index) for index in _stars(unit)]
    if len(stars) != 2:
        raise BadStructure(f"a repeat unit needs two *, and this has {len(stars)}")
    if any(star.GetDegree() != 1 or star.GetFormalCharge() for star in stars):
        raise BadStructure("each * of a repeat unit must be an uncharged end with one bond")
    if not unit.GetNumHeavyAtoms():
        raise BadStructure("no heavy atom")
    if stars[0].GetBonds()[0].GetBondType() != stars[1].GetBonds()[0].GetBondType():
        raise BadStructure("the two end bonds of this repeat unit differ, so they cannot join")


def _trimer(unit: Chem.Mol) -> Chem.Mol:
    chain = Chem.Mol()
    for labels in ((0, 1), (1, 2), (2, 0)):
        copy = Chem.Mol(unit)
        for star, label in zip(_stars(copy), labels, strict=True):
            copy.GetAtomWithIdx(star).SetAtomMapNum(label)
            copy.GetAtomWithIdx(star).SetIsotope(0)
        chain = Chem.CombineMols(chain, copy)
    return Chem.MolFromSmiles(Chem.MolToSmiles(Chem.molzip(chain), canonical=False))


def _is_single(chain: Chem.Mol, link: tuple[int, int]) -> bool:
    return bool(chain.GetBondBetweenAtoms(*link).GetBondType() == Chem.BondType.SINGLE)


def _repeats_after(
    chain: Chem.Mol, links: list[tuple[int, int]], start: int, period: int, per_unit: int
) -> bool:
    """Whether one unit's length of chain is the same, head to head, `period` links further on."""
    return period == per_unit or _between(
        chain, links[start], links[start + per_unit], head=1
    ) == _between(chain, links[start - period], links[start - period + per_unit], head=1)


def _between(chain: Chem.Mol, start: tuple[int, int], end: tuple[int, int], head: int = 0) -> str:
    """The SMILES of the piece between two links. `head` labels the `*` at its start."""
    bonds = [chain.GetBondBetweenAtoms(*link).GetIdx() for link in (start, end)]
    cut = Chem.FragmentOnBonds(chain, bonds, dummyLabels=[(head, head), (0, 0)])
    atoms = next(atoms for atoms in Chem.GetMolFrags(cut) if start[1] in atoms)
    return str(Chem.CanonSmiles(Chem.MolFragmentToSmiles(cut, atoms, canonical=False)))
