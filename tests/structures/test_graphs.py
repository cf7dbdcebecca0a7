import itertools
import pickle

import numpy as np
import pytest
from rdkit import Chem
from rdkit.Chem import AllChem, Descriptors

from molgauge_structures import Molecules
from molgauge_structures.compiled import Kernel
from molgauge_structures.graphs import AROMATIC, CIS, TRANS, E, Z

VARIED = [
    "C",
    "ClC(Br)I",
    "CS(=O)(=O)OP(=O)(O)O",
    "C[N+](=O)[O-]",
    "c1cc[nH]c1",
    "Cn1ccnc1",
    "c1ccsc1-c1ccoc1",
    "c1cc[se]c1",
    "O=c1cccc[nH]1",
    "C[SiH2]C[Sn](C)(C)C#N",
    "OB(O)CP",
    "C1CC12CCCCCCCCC2",
    "C/C=C/[C@H]1CC[C@H](Cl)c2ccccc21",
    "c12c3c4c5c1c1c6c7c2c2c8c3c3c9c4c4c%10c5c5c1c1c6c6c%11c7c2c2c7c8c3c3c8c9c4c4c9c%10c5c5c1c1c6c6"
    "c%11c2c2c7c3c3c8c4c4c9c5c1c1c6c2c3c41",
]


def test_the_graphs_agree_with_rdkit():
    molecules = Molecules.parse(VARIED)
    graphs = molecules.graphs
    for mol, first in zip(molecules, graphs.first_atom, strict=False):
        for atom in mol.GetAtoms():
            index = first + atom.GetIdx()
            assert graphs.element[index] == atom.GetAtomicNum()
            assert graphs.hydrogens[index] == atom.GetTotalNumHs()
            assert graphs.charge[index] == atom.GetFormalCharge()
            assert graphs.aromatic[index] == atom.GetIsAromatic()
            assert graphs.ring_size[index] == mol.GetRingInfo().MinAtomRingSize(atom.GetIdx())
            bonds = slice(*graphs.first_bond[index : index + 2])
            assert dict(zip(graphs.neighbour[bonds] - first, graphs.order[bonds], strict=True)) == {
                bond.GetOtherAtomIdx(atom.GetIdx()): AROMATIC
                if bond.GetIsAromatic()
                else bond.GetBondTypeAsDouble()
                for bond in atom.GetBonds()
            }
    np.testing.assert_allclose(molecules.molar_mass, [Descriptors.MolWt(m) for m in molecules])


def test_interpreted_and_compiled_kernels_agree(monkeypatch):
    smiles = Molecules.parse(["C/C=C\\[C@H]1CC[C@H](Cl)c2ccccc21", "*CC(*)Cl"]).smiles
    monkeypatch.setattr(Kernel, "numbers_to_interpret", 10**9)
    interpreted = Molecules(smiles).graphs
    monkeypatch.setattr(Kernel, "numbers_to_interpret", 0)
    for one, other in zip(interpreted, Molecules(smiles).graphs, strict=True):
        np.testing.assert_array_equal(one, other)


@pytest.mark.parametrize(
    ("smiles", "relations"),
    [
        ("Cl/C=C/Cl", [E]),
        ("Cl/C=C\\Cl", [Z]),
        ("C/C(Br)=C/C", [Z]),
        ("C/C=C/C=C\\C", [E, Z]),
        ("C1=C/CCCCCC/1", [E]),
        ("C/C=N/O", [E]),
        ("CC=CC", []),
        ("C[C@@H]1CCCC[C@@H]1C", [CIS]),
        ("C[C@@H]1CCCC[C@H]1C", [TRANS]),
        ("C[C@H]1CC[C@@H](C)CC1", [CIS]),
        ("C[C@H]1CC[C@H](C)CC1", [TRANS]),
        ("C1CC[C@H]2CCCC[C@H]2C1", [CIS]),
        ("CC1=CC[C@@H]2C[C@H]1C2(C)C", []),
    ],
)
def test_stereo_relations(smiles, relations):
    assert sorted(Molecules.parse([smiles]).graphs.stereo[:, 3]) == relations


@pytest.mark.parametrize(
    "template",
    [
        "C[C{}H]1CC[C{}H](Cl)C1",
        "C[C{}H]1O[C{}H]1Br",
        "Cl[C{}H]1C[C{}H](C)C1",
        "C[C{}H]1CC[S{}](=O)C1",
    ],
)
def test_cis_and_trans_match_the_geometry_of_a_conformer(template):
    for marks in itertools.product(["@", "@@"], repeat=2):
        molecules = Molecules.parse([template.format(*marks)])
        [(one, other, _, relation)] = molecules.graphs.stereo.tolist()
        mol = Chem.AddHs(molecules.mols[0])
        AllChem.EmbedMolecule(mol, randomSeed=1)
        points = mol.GetConformer().GetPositions()
        ring = points[list(mol.GetRingInfo().AtomRings()[0])]
        normal = np.linalg.svd(ring - ring.mean(axis=0))[2][-1]
        sides = [
            (points[each.GetIdx()] - points[centre]) @ normal
            for centre in (one, other)
            for each in mol.GetAtomWithIdx(centre).GetNeighbors()
            if each.GetAtomicNum() > 1 and not each.IsInRing()
        ]
        assert relation == (CIS if sides[0] * sides[1] > 0 else TRANS)


def test_keys_tell_isomers_apart():
    graphs = Molecules.parse(
        ["C/C=C/C", "C/C=C\\C", "CC=CC", "C=CCC", "C1CCC2CCCCC2C1", "C1CCC(C1)C1CCCC1"]
    ).graphs
    assert len(set(graphs.key)) == 6
    assert len(set(graphs.skeleton_key[:3])) == 1
    assert len(set(graphs.skeleton_key)) == 4


def test_hashes_stay_as_model_files_hold_them():
    graphs = Molecules.parse(["C/C=C/c1ccccc1O"]).graphs
    assert (int(graphs.key[0]), int(graphs.environments.sum())) == (
        3782523265725866937,
        18102507847339055086,
    )


def test_a_repeat_unit_looks_like_the_middle_of_its_chain():
    graphs = Molecules.parse(["*CCO*", "CCOCCOCCOCCOCC"]).graphs
    assert graphs.sizes[0] == 3
    assert not graphs.ring_size.any()
    assert set(graphs.environments[2, :3]) <= set(graphs.environments[2, 3:])


def test_parts_of_a_batch_share_what_is_computed():
    calls = []

    def sizes(molecules):
        calls.append(len(molecules))
        return molecules.graphs.sizes

    molecules = Molecules.parse(["C", "CC", "CCC"])
    assert molecules.take([2, 0]).cached("sizes", sizes).tolist() == [3, 1]
    copy = pickle.loads(pickle.dumps(molecules.take([False, True, False])))
    assert copy.cached("sizes", sizes).tolist() == [2]
    assert calls == [3]


def test_an_empty_batch_has_empty_graphs():
    assert len(Molecules([]).graphs.key) == 0
