"""The molecule that stands for a polymer: its repeat unit, capped with hydrogen."""

from weakref import WeakKeyDictionary

from rdkit import Chem

from molgauge_structures import Molecules

_capped_batches: WeakKeyDictionary[Molecules, Molecules] = WeakKeyDictionary()


def capped(molecules: Molecules) -> Molecules:
    """The batch with each repeat unit capped, and every other molecule as it is."""
    if not molecules.is_polymer.any():
        return molecules
    if molecules not in _capped_batches:
        _capped_batches[molecules] = Molecules(
            [capped_unit(smiles) if "*" in smiles else smiles for smiles in molecules.smiles]
        )
    return _capped_batches[molecules]


def capped_unit(smiles: str) -> str:
    """Hydrogen replaces each `*`. A backbone of one atom is doubled first: `*C*` gives ethane."""
    unit = Chem.RWMol(Chem.MolFromSmiles(smiles))
    stars = [atom for atom in unit.GetAtoms() if atom.GetAtomicNum() == 0]
    link = stars[0].GetBonds()[0]
    link_type, link_order = link.GetBondType(), int(link.GetBondTypeAsDouble())
    ends = {star.GetNeighbors()[0].GetIdx() for star in stars}
    for atom in map(unit.GetAtomWithIdx, ends):
        atom.SetNumExplicitHs(atom.GetTotalNumHs() + link_order)
        atom.SetNoImplicit(True)
    if len(ends) == 1:
        (end,) = ends
        twin = end + unit.GetNumAtoms()
        unit.InsertMol(Chem.Mol(unit))
        unit.AddBond(end, twin, link_type)
    for (star,) in sorted(unit.GetSubstructMatches(Chem.MolFromSmarts("[#0]")), reverse=True):
        unit.RemoveAtom(star)
    Chem.SanitizeMol(unit)
    return str(Chem.CanonSmiles(Chem.MolToSmiles(unit)))
