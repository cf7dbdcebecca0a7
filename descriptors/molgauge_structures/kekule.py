"""One Kekulé form for the rings whose forms RDKit tells apart: biphenylene, cyclophosphazenes."""

from collections.abc import Iterator

from rdkit import Chem

MOST_ATOMS = 40
"""Of a conjugated ring system. The number of its forms grows exponentially."""

# A ring's double bond can move only if the ring is unsaturated on both sides of it.
_MOVABLE = Chem.MolFromSmarts("[a,$(*=@*)]@*=@*@[a,$(*=@*)]")


def may_have_other_forms(mol: Chem.Mol, smiles: str) -> bool:
    """The look at the text spares most molecules the search."""
    if "1" not in smiles or smiles.count("=") <= smiles.count("=O") + smiles.startswith("O="):
        return False
    return bool(mol.HasSubstructMatch(_MOVABLE))


def preferred_form(smiles: str) -> str:
    """Of a canonical SMILES' Kekulé forms, the most aromatic, and then the first in order."""
    mol = Chem.MolFromSmiles(smiles)
    seeds = {match[1] for match in mol.GetSubstructMatches(_MOVABLE)}
    Chem.Kekulize(mol, clearAromaticFlags=True)
    neighbours = _system(mol, seeds)
    pairings = list(_pairings(neighbours, set(neighbours))) if len(neighbours) <= MOST_ATOMS else []
    if len(pairings) < 2:
        return smiles
    forms = (_written(mol, neighbours, pairs) for pairs in pairings)
    return min(forms, key=lambda form: (form.count("="), form))


def _system(mol: Chem.Mol, seeds: set[int]) -> dict[int, set[int]]:
    """The atoms of ring double bonds that are conjugated with the seeds, and their neighbours."""
    bonds = {(b.GetBeginAtomIdx(), b.GetEndAtomIdx()): b for b in mol.GetBonds() if b.IsInRing()}
    unsaturated = {
        atom
        for pair, bond in bonds.items()
        if bond.GetBondType() == Chem.BondType.DOUBLE and not bond.GetStereo()
        for atom in pair
    }
    links = [set(pair) for pair in bonds if unsaturated.issuperset(pair)]
    neighbours: dict[int, set[int]] = {}
    while seeds := seeds & unsaturated - neighbours.keys():
        neighbours |= {a: {b for link in links if a in link for b in link - {a}} for a in seeds}
        seeds = set().union(*neighbours.values())
    return neighbours


def _pairings(neighbours: dict[int, set[int]], left: set[int]) -> Iterator[list[tuple[int, int]]]:
    """Every way to give each atom that is left one double bond."""
    if not left:
        yield []
        return
    atom = min(left, key=lambda each: len(neighbours[each] & left))
    for other in neighbours[atom] & left:
        yield from ([(atom, other), *rest] for rest in _pairings(neighbours, left - {atom, other}))


def _written(mol: Chem.Mol, neighbours: dict[int, set[int]], pairs: list[tuple[int, int]]) -> str:
    mol = Chem.Mol(mol)
    for atom, others in neighbours.items():
        for other in others:
            mol.GetBondBetweenAtoms(atom, other).SetBondType(Chem.BondType.SINGLE)
    for pair in pairs:
        mol.GetBondBetweenAtoms(*pair).SetBondType(Chem.BondType.DOUBLE)
    return str(Chem.CanonSmiles(Chem.MolToSmiles(mol, kekuleSmiles=True)))
