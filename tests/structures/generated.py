"""Checks that hold for any generated structure. The property tests and the fuzzer share them."""

import itertools

from rdkit import Chem

from molgauge_structures import Molecules, atom_numbers, read_structure
from molgauge_structures.graphs import AROMATIC
from molgauge_structures.normalising import mirrored
from molgauge_structures.repeat_units import canonical_repeat_unit

PIECES = [
    *("C", "CC", "C(C)", "O", "N", "S", "C(=O)", "C(F)(F)", "C#C", "C(=C)", "[Si](C)(C)", "B(C)"),
    *("c1ccc(cc1)", "c1ccc(s1)", "C1CCC(CC1)", "C1(CC1)", "c1nc(c[nH]1)", "c1c(O)nc(cc1)"),
    *("C/C=C/C", "C/C(C)=C\\C", "[C@H](Cl)", "[C@@H](C)", "C(O)=C", "C(O)=N", "C(N)=N", "P(O)"),
    *("S(=O)(=O)", "[S+]([O-])", "C([N+](=O)[O-])", "[Ge](Br)(I)"),
]


def check_respelling(smiles, seed):
    mol = Chem.MolFromSmiles(smiles)
    expected = read_structure(smiles)
    spellings = [
        *Chem.MolToRandomSmilesVect(mol, 2, randomSeed=seed),
        *Chem.MolToRandomSmilesVect(Chem.AddHs(mol), 1, randomSeed=seed),
        Chem.MolToSmiles(mol, kekuleSmiles=True),
        Chem.MolToMolBlock(mol).replace(" R ", " * "),
        Chem.MolToV3KMolBlock(mol).replace(" R ", " * "),
        mirrored(smiles),
        mol,
    ]
    for spelling in spellings:
        found = read_structure(spelling)
        assert sorted(found.components) == sorted(expected.components), spelling
        assert found.doubts == expected.doubts, spelling
    assert read_structure(".".join(expected.components)).components == expected.components


def check_graph(smiles):
    """The scanner sees what RDKit sees, and the user's numbers lead to the same elements."""
    molecules = Molecules(list(read_structure(smiles).components))
    graphs = molecules.graphs
    atoms = [atom for mol in molecules for atom in mol.GetAtoms() if atom.GetAtomicNum()]
    for index, atom in enumerate(atoms):
        rings = atom.GetOwningMol().GetRingInfo()
        orders = graphs.order[slice(*graphs.first_bond[index : index + 2])]
        assert graphs.element[index] == atom.GetAtomicNum()
        assert graphs.hydrogens[index] == atom.GetTotalNumHs()
        assert graphs.charge[index] == atom.GetFormalCharge()
        assert graphs.ring_size[index] == rings.MinAtomRingSize(atom.GetIdx())
        assert sorted(orders) == sorted(
            AROMATIC if bond.GetBondType() == Chem.BondType.AROMATIC else bond.GetBondTypeAsDouble()
            for bond in atom.GetBonds()
        )
    written, numbers = Chem.MolFromSmiles(smiles, sanitize=False), atom_numbers(smiles)
    if ":" not in smiles:
        elements = [written.GetAtomWithIdx(number - 1).GetAtomicNum() for number in numbers]
        assert elements == graphs.element.tolist()
        assert len(set(numbers)) == len(numbers)


def check_shortest_cut(chain, repeats):
    """Against writing out every cut of a trimer."""
    unit = canonical_repeat_unit(Chem.CanonSmiles(f"*{chain * repeats}*"))
    assert unit == canonical_repeat_unit(Chem.CanonSmiles(f"*{chain}*"))
    trimer = Chem.MolFromSmiles(f"*{chain * 3}*".replace("@", ""))
    path = Chem.GetShortestPath(trimer, 0, trimer.GetNumAtoms() - 1)
    bonds = [trimer.GetBondBetweenAtoms(*pair) for pair in itertools.pairwise(path)]
    length = len(Chem.GetShortestPath(*with_ends(unit))) - 2
    cuts = []
    for start, end in zip(bonds[length:], bonds[2 * length : 3 * length], strict=False):
        if start.GetBondType() == Chem.BondType.SINGLE and not start.IsInRing():
            indices = [start.GetIdx(), end.GetIdx()]
            cut = Chem.FragmentOnBonds(trimer, indices, dummyLabels=[(0, 0)] * 2)
            [middle] = [part for part in Chem.GetMolFrags(cut) if start.GetEndAtomIdx() in part]
            cuts.append(Chem.CanonSmiles(Chem.MolFragmentToSmiles(cut, middle, canonical=False)))
    assert unit == min(cuts)


def with_ends(unit):
    mol = Chem.MolFromSmiles(unit)
    return mol, *(atom.GetIdx() for atom in mol.GetAtoms() if not atom.GetAtomicNum())
