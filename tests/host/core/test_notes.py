import numpy as np
import pytest
from rdkit import Chem

import molgauge
from molgauge import Molecules
from molgauge.uncertainty.groups import rows_by_group

ALKANES_AND_ALCOHOLS = [
    *("C" * n for n in range(3, 12)),
    *("C" * n + "O" for n in range(2, 11)),
    *("C" * n + "N" for n in range(3, 8)),
    *("C" * n + "C(C)=O" for n in range(2, 6)),
]


@pytest.fixture(scope="module")
def notes(train, registry):
    values = np.linspace(1.3, 1.5, len(ALKANES_AND_ALCOHOLS))
    model = train({"smiles": ALKANES_AND_ALCOHOLS, "y": values}, "y")
    return lambda *smiles: list(molgauge.predict(smiles, model=model, registry=registry)["y_note"])


@pytest.mark.parametrize(
    ("smiles", "atom", "name"),
    [
        ("CC[N+](=O)[O-]", "[O-]", "a nitro group"),
        ("CCO[N+](=O)[O-]", "[N+]", "a nitrate group"),
        ("CCOC(C)=O", "[OX2]", "an ester or anhydride group"),
        ("CC(=O)O", "[OH]", "a carboxylic acid group"),
        ("CC(=O)NC", "N", "a secondary amide group"),
        ("CCNC", "N", "a secondary amine group"),
        ("CCC#N", "N", "a nitrile group"),
        ("CC[N+]#[C-]", "[C-]", "an isocyanide group"),
        ("CCN=[N+]=[N-]", "[N-]", "an azide group"),
        ("CCN=C=O", "O", "an isocyanate group"),
        ("CS(=O)(=O)N", "N", "a sulfonamide group"),
        ("CS(C)=O", "O", "a sulfinyl group"),
        ("COP(=O)(OC)OC", "[OX2]", "a phosphate group"),
        ("CC(F)(F)F", "F", "a CF3 group"),
        ("Brc1ccccc1", "Br", "a substituted aromatic carbon bonded to Br"),
        ("CCOOC", "O", "a peroxide group"),
        ("c1ccsc1", "s", "a thiophene-type sulfur"),
        ("CC[SiH2]C", "[Si]", "silicon bonded to 2 C and 2 H"),
        ("*CC(*)Cl", "Cl", "a CH group bonded to Cl"),
    ],
)
def test_groups_have_their_usual_names(smiles, atom, name):
    molecules = Molecules.parse([smiles])
    [mol], pattern = molecules, Chem.MolFromSmarts(atom)
    atoms = [each.GetIdx() for each in mol.GetAtoms() if each.GetAtomicNum()]
    mask = np.isin(atoms, mol.GetSubstructMatches(pattern))
    assert rows_by_group(molecules.graphs, mask) == {name: [0]}


def test_a_note_names_one_group_and_says_what_to_do(notes):
    nitro, amide, element = notes("CCCCCCCCC[N+](=O)[O-]", "CCCCCCCC(N)=O", "CC[Ge](C)(C)C")
    assert nitro.startswith("no training molecule has a nitro group;")
    assert nitro.count("no training molecule") == 1
    assert nitro.endswith("measure it, or train a model on similar compounds")
    assert amide.startswith("no training molecule has a primary amide group in this setting;")
    assert "the element Ge (germanium): train one" in element


def test_a_note_does_not_depend_on_the_other_rows_or_the_mirror_image(notes):
    smiles = ["CC[C@H](N)CCC(=O)OC", "CC[C@@H](N)CCC(=O)OC", "CCOCC", "ClCC[Si](C)(C)C", "BrCCS"]
    together = notes(*smiles)
    assert together == [notes(each)[0] for each in smiles]
    assert together[0] == together[1]
