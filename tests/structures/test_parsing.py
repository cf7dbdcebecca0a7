import re

import pytest
from rdkit import Chem

from molgauge_structures import BadStructure, canonical_smiles, read_structure

AWKWARD = [
    "C1CC[C@H]2CCCC[C@H]2C1",
    "C1CC[C@@H]2CCCC[C@H]2C1",
    "C[C@H](Cl)[C@@H](C)Cl",
    "C[C@H](Cl)[C@H](C)Cl",
    "C[C@H]1CC[C@@H](C)CC1",
    "C[C@H]1C[C@@H](C)C[C@@H](C)C1",
    "O[C@H]1[C@H](O)[C@@H](O)[C@H](O)[C@@H](O)[C@@H]1O",
    "CC(C)[C@@H]1CC[C@@H](C)C[C@H]1O",
    "C/C=C/C=C\\[C@H](C)[C@@H](C)Br",
    "c1ccc2c(c1)ccc1ncccc12",
    "C1C2CC3CC1CC(C2)C3",
    "C12C3C4C1C5C2C3C45",
    "CC(=O)C=C(O)c1ccccc1",
    "[O-][S+](C)CC[N+](=O)[O-]",
    "*CC(*)(C)C(=O)OC",
    "*C/C=C(C)\\C*",
    "*Oc1ccc(C(C)(C)c2ccc(OC(*)=O)cc2)cc1",
]


def mirror(smiles):
    return re.sub("@@?", lambda mark: "@" * (3 - len(mark[0])), smiles)


@pytest.mark.parametrize("smiles", AWKWARD)
def test_every_spelling_gives_one_canonical_form(smiles):
    mol = Chem.MolFromSmiles(smiles)
    mapped = Chem.Mol(mol)
    for atom in mapped.GetAtoms():
        atom.SetAtomMapNum(atom.GetIdx() + 1)
    spellings = [
        *Chem.MolToRandomSmilesVect(mol, 10, randomSeed=1),
        *Chem.MolToRandomSmilesVect(mol, 3, randomSeed=2, kekuleSmiles=True),
        *Chem.MolToRandomSmilesVect(Chem.AddHs(mol), 3, randomSeed=3),
        *Chem.MolToRandomSmilesVect(mapped, 3, randomSeed=4),
    ]
    forms = [*spellings, *map(mirror, spellings), mol, mol.ToBinary(), Chem.AddHs(mol)]
    assert {canonical_smiles(form) for form in forms} == {canonical_smiles(smiles)}


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("CN(=O)=O", "C[N+](=O)[O-]"),
        ("C[S+](C)[O-]", "CS(C)=O"),
        ("C[S+2](C)([O-])[O-]", "CS(C)(=O)=O"),
        ("CO[P+]([O-])(OC)OC", "COP(=O)(OC)OC"),
        ("C[N-][N+]#N", "CN=[N+]=[N-]"),
        ("[NH3+]CC(=O)[O-]", "NCC(=O)O"),
        ("CC(=O)/C=C(C)\\O", "CC(=O)CC(C)=O"),
        ("CCOC(=O)C=C(C)O", "CCOC(=O)CC(C)=O"),
        ("Oc1ccccc1C=O", "O=Cc1ccccc1O"),
        ("CC[C@H](C)O", "CCC(C)O"),
        ("C[C@H](O)[C@H](C)Cl |&1:1,&2:3|", "CC(O)C(C)Cl"),
        ("C1.C1CCCC", "CCCCCC"),
    ],
)
def test_one_substance_has_one_form(written, meant):
    assert canonical_smiles(written) == Chem.CanonSmiles(meant)


@pytest.mark.parametrize(
    "smiles",
    [
        "NC=O",
        "CNC(C)=O",
        "NC(N)=S",
        "CCOC(=O)NO",
        "O=C1CCCN1",
        "Nc1ccccn1",
        "CC(=O)O",
        "CS(N)(=O)=O",
    ],
)
def test_an_inchi_gives_the_usual_tautomer(smiles):
    assert canonical_smiles(Chem.MolToInchi(Chem.MolFromSmiles(smiles))) == canonical_smiles(smiles)


@pytest.mark.parametrize(
    "forms",
    [
        ["c1ccc2c(c1)-c1ccccc1-2", "C1=CC2=C3C=CC=CC3=C2C=C1", "C1=CC=C2C(=C1)C1=C2C=CC=C1"],
        ["C1=Cc2ccccc21", "C1=CC2=CC=C2C=C1"],
        ["FP1(F)=NP(Cl)(Cl)=NP(F)(Cl)=N1", "FP1(F)=NP(F)(Cl)=NP(Cl)(Cl)=N1"],
        ["CC1=C(C)C=CC=CC=C1", "CC1=CC=CC=CC=C1C", "Cc1ccccccc1C"],
        ["c1ccccc1-c1ccc2c(c1)-c1ccccc1-2", "c1ccccc1-c1ccc2c(c1)=c1ccccc1=2"],
    ],
)
def test_kekule_forms_that_rdkit_tells_apart_give_the_most_aromatic(forms):
    assert len({Chem.CanonSmiles(form) for form in forms}) > 1
    assert {canonical_smiles(form) for form in forms} == {Chem.CanonSmiles(forms[0])}


@pytest.mark.parametrize("v3000", [False, True])
def test_a_mol_block_keeps_its_stereochemistry(v3000):
    smiles = "C/C=C\\[C@H]1CCCC[C@H]1C"
    block = Chem.MolToMolBlock(Chem.MolFromSmiles(smiles), forceV3000=v3000)
    assert canonical_smiles(block) == canonical_smiles(smiles)


@pytest.mark.parametrize(
    "cuts",
    [
        ["*CCO*", "*COC*", "*CCOCCO*", "[*:1]CCO[*:2]", "*OCCOCCOCC*", "[1*]CCO[2*]"],
        ["*C*", "*CC*", "*CCCCC*"],
        ["*CC(*)C", "*CC(C)CC(*)C", "*C(C)C*", "*C[C@H](C)C[C@H](*)C"],
        ["*C/C=C\\C*", "*/C=C\\CC*", "*C/C=C\\CC/C=C\\C*"],
        ["*/C=C\\*", "*/C=C\\C=C/*"],
        ["*CC=CC*", "*=CCCC=*"],
        ["*c1ccc(O*)cc1", "*Oc1ccc(Oc2ccc(*)cc2)cc1"],
    ],
)
def test_a_polymer_has_one_repeat_unit(cuts):
    assert len({canonical_smiles(cut) for cut in cuts}) == 1


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("*CC(*)C", "*CC(C)C(C)C*"),
        ("*C/C=C\\C*", "*C/C=C/C*"),
        ("*C/C=C\\C*", "*C/C=C\\CC/C=C/C*"),
        ("*CCO*", "*CCOCO*"),
        ("CC1=CC=CC=CC1", "CC1C=CC=CC=C1"),
        ("C[C@H](Cl)[C@@H](C)Cl", "C[C@H](Cl)[C@H](C)Cl"),
    ],
)
def test_different_substances_stay_apart(one, other):
    assert canonical_smiles(one) != canonical_smiles(other)


def test_a_copolymer_keeps_the_order_of_its_units():
    assert read_structure("*OCC*.*CC*").components == (canonical_smiles("*CCO*"), "*C*")
    assert read_structure("*CC*.*OCC*").components == ("*C*", canonical_smiles("*CCO*"))


@pytest.mark.parametrize(
    ("structure", "cause"),
    [
        (None, "no structure"),
        (float("nan"), "no structure"),
        (" ", "no structure"),
        (Chem.Mol(), "no structure"),
        (1.43, "not a structure"),
        (b"junk", "RDKit"),
        ("CC O", "space"),
        ("CCOé", "é"),
        ("acetic acid", "name"),
        ("C(C)(C)(C)(C)C", "too many bonds on C"),
        ("CC(=[H])C", "too many bonds on H"),
        ("c1cccc1", "kekulised"),
        ("CCO.O", "mixture"),
        ("*CC*.CCO", "mixture"),
        ("[Na+].[Cl-]", "metal Na"),
        ("C[NH3+]", "net charge"),
        ("C[CH2]", "radical on C"),
        ("[2H]O[2H]", "isotope 2H"),
        ("[H][H]", "no heavy atom"),
        ("**", "no heavy atom"),
        ("*CCO", "has 1"),
        ("C*C*", "one bond"),
        ("*CCCC(=*)Cl", "end bonds"),
        ("CC(:O):O", "aromatic bond"),
        ("*:CC:*", "aromatic bond"),
        ("N->[Pt](Cl)Cl", "dative"),
        ("InChI=1S/4CH3.Sn/h4*1H3;", "metal"),
        ("InChI=1S/nonsense", "InChI"),
    ],
)
def test_a_refusal_names_its_cause(structure, cause):
    with pytest.raises(BadStructure, match=re.escape(cause)):
        canonical_smiles(structure)


def test_the_size_limit_lies_at_a_thousand_atoms():
    assert canonical_smiles("C" * 1000) == "C" * 1000
    with pytest.raises(BadStructure, match="1,000 heavy atoms"):
        canonical_smiles("C" * 1001)
    with pytest.raises(BadStructure, match="limit"):
        canonical_smiles("C(" * 100_000 + "C" + ")" * 100_000)
    with pytest.raises(BadStructure, match="150 rings"):
        canonical_smiles("C1CC1" * 151)
