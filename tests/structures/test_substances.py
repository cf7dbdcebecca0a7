"""Blends, salts, deuterium and tautomers."""

import re

import pytest
from rdkit import Chem

from molgauge_structures import (
    BadStructure,
    Kind,
    Molecules,
    atom_numbers,
    canonical_smiles,
    molar_mass,
    read_structure,
)

EMIM = "CC[n+]1ccn(C)c1"


@pytest.mark.parametrize(
    ("cell", "components"),
    [
        ("OCC.O", ["CCO", "O"]),
        ("O.OCC", ["O", "CCO"]),
        ("CCO.CCO", ["CCO", "CCO"]),
        ("*OCC*.*CC*", ["*CCO*", "*C*"]),
        ("[Cl-].O.Cn1cc[n+](CC)c1", [f"{EMIM}.[Cl-]", "O"]),
        (f"{EMIM}.[Cl-].{EMIM}.[Cl-]", [f"{EMIM}.[Cl-]"]),
        ("[NH4+].[O-]C(=O)[O-].[NH4+]", ["[NH4+].[NH4+].O=C([O-])[O-]"]),
    ],
)
def test_components_keep_the_order_written(cell, components):
    for form in (cell, Chem.MolToMolBlock(Chem.MolFromSmiles(cell)).replace(" R ", " * ")):
        assert list(read_structure(form).components) == components


@pytest.mark.parametrize(
    ("forms", "other"),
    [
        ([EMIM, "CCn1cc[n+](C)c1", "CCN1C=CN(C)[CH+]1", "CCN1C=C[N+](C)=C1"], "[Cl-]"),
        (["CC[n+]1cccn1C", "CCn1ccc[n+]1C"], "[Cl-]"),
        (["CN(C)C(=[NH2+])N(C)C", "CN(C)C(N)=[N+](C)C", "CN(C)[C+](N)N(C)C"], "[Cl-]"),
        (["CN(C)c1cc[n+](C)cc1", "CN1C=CC(=[N+](C)C)C=C1"], "[Cl-]"),
        (["N#C[N-]C#N", "N#CN=C=[N-]"], EMIM),
        (["N#C[S-]", "[N-]=C=S"], EMIM),
        (["O=S(=O)(F)[N-]S(=O)(=O)F", "O=S(=O)(F)N=S(=O)([O-])F"], EMIM),
        (["c1nc[n-]n1", "c1nnc[n-]1"], EMIM),
        (["CS(=O)(=O)[O-]", "C[S+2]([O-])([O-])[O-]"], EMIM),
        (["C[C@H](O)C(=O)[O-]", "CC(O)C(=O)[O-]"], EMIM),
    ],
)
def test_an_ion_has_one_form_wherever_its_charge_is_drawn(forms, other):
    [salt] = {canonical_smiles(f"{form}.{other}") for form in forms}
    assert canonical_smiles(salt) == salt


@pytest.mark.parametrize(
    ("cell", "cause"),
    [
        ("CC(=O)[O-].[Na+]", "metal Na"),
        ("[Fe+2].[Cl-].[Cl-]", "metal Fe"),
        (f"{EMIM}.Cl[Al-](Cl)(Cl)Cl", "metal Al"),
        ("CC(=O)[O-]", "an ion, with a net charge of -1"),
        ("CC(=O)[O-].O", "an ion, with a net charge of -1"),
        (f"{EMIM}.[Cl-].[Cl-]", "do not balance"),
        (f"{EMIM}.[Cl-].[NH4+].[Br-]", "more than two kinds"),
        ("*CC(*)C(=O)[O-].[NH4+]", "charged polymer"),
        ("C" * 200 + "[NH3+].[Cl-]", "limit of 200"),
        ("[3H]O[3H]", "isotope 3H"),
        ("[13CH3]O[2H]", "isotope 13C"),
        ("*CC([2H])([2H])*", "only some"),
    ],
)
def test_a_refusal_names_its_cause(cell, cause):
    with pytest.raises(BadStructure, match=re.escape(cause)):
        read_structure(cell)


def test_a_salt_is_one_disconnected_graph():
    molecules = Molecules.parse(["CCO", "[Cl-].C[n+]1ccccc1", "*CC*"])
    assert molecules.kinds.tolist() == [Kind.MOLECULE, Kind.SALT, Kind.POLYMER]
    assert molecules.is_polymer.tolist() == [False, False, True]
    salt = molecules.take([1])
    assert salt.graphs.degree.tolist() == [1, 3, 2, 2, 2, 2, 2, 0]
    assert salt.graphs.ring_size.tolist() == [0, 6, 6, 6, 6, 6, 6, 0]
    assert salt.graphs.charge.tolist() == [0, 1, 0, 0, 0, 0, 0, -1]
    assert salt.molar_mass == pytest.approx(129.59, abs=0.01)


@pytest.mark.parametrize(
    ("cell", "ordinary", "mass"),
    [
        ("[2H]O[2H]", "O", 20.03),
        ("[2H]C(Cl)(Cl)Cl", "ClC(Cl)Cl", 120.38),
        ("[2H]C([2H])([2H])[S+]([O-])C([2H])([2H])[2H]", "CS(C)=O", 84.17),
        ("[2H]C([2H])(*)C([2H])([2H])*", "*C*", 16.04),
        ("C[C@H]([2H])O", "CCO", 47.08),
    ],
)
def test_deuterium_is_read_with_a_doubt(cell, ordinary, mass):
    components, [labelled], [doubt], _ = read_structure(cell)
    assert components == (ordinary,)
    assert molar_mass(labelled) == pytest.approx(mass, abs=0.01)
    assert "deuterated" in doubt


@pytest.mark.parametrize(
    ("usual", "others"),
    [
        ("CCO[PH](=O)OCC", ["CCOP(O)OCC"]),
        ("CCOP(O)(=S)OCC", ["CCOP(=O)(S)OCC"]),
        ("CNC(C)=O", ["CN=C(C)O", "C/N=C(/C)O"]),
        ("NC(N)=S", ["N=C(N)S"]),
        ("CC(C)=O", ["C=C(C)O"]),
        ("O=C1CCCCC1", ["OC1=CCCCC1"]),
        ("CCOC(=O)CC(C)=O", ["CCOC(=O)C=C(C)O", "CCOC(=O)CC(=C)O", "CCOC(O)=CC(C)=O"]),
        ("CC(=O)S", ["CC(O)=S"]),
        ("O=c1cccc[nH]1", ["Oc1ccccn1", "OC1=NC=CC=C1"]),
        ("O=c1cc[nH]c2ccccc12", ["Oc1ccnc2ccccc12"]),
        ("O=c1[nH]cnc2ccccc12", ["O=c1nc[nH]c2ccccc12"]),
        ("Cc1c[nH]cn1", ["Cc1cnc[nH]1"]),
        ("c1ccc2[nH]ncc2c1", ["c1ccc2n[nH]cc2c1"]),
        ("Cc1nnn[nH]1", ["Cc1nn[nH]n1"]),
        ("CCN=C(C)NC", ["CCNC(C)=NC", "CCN/C(C)=N/C"]),
        ("CN(C)C(N)=NC#N", ["CN(C)C(=N)NC#N"]),
        ("*CCCCCC(=O)N*", ["*CCCCCC(O)=N*", "*=NCCCCCC(O)=*"]),
    ],
)
def test_tautomers_get_the_usual_form(usual, others):
    expected = read_structure(usual)
    assert (expected.doubts, expected.notes) == ((), ())
    for other in others:
        components, _, doubts, [note] = read_structure(other)
        assert (components, doubts) == (expected.components, ())
        assert "tautomer" in note


@pytest.mark.parametrize(
    ("minor", "usual"),
    [
        ("Oc1ncccn1", "O=c1nccc[nH]1"),
        ("Sc1nc2ccccc2s1", "S=c1[nH]c2ccccc2s1"),
        ("N=c1cccc[nH]1", "Nc1ccccn1"),
        ("CCNC=CC", "CCC=NCC"),
        ("CC=[N+]([O-])O", "CC[N+](=O)[O-]"),
        ("CC(C)N=O", "CC(C)=NO"),
        ("O=C1C=CC=CC1", "Oc1ccccc1"),
        ("CC1CCC(=O)C1=O", "CC1=C(O)C(=O)CC1"),
    ],
)
def test_other_minor_tautomers_get_a_doubt(minor, usual):
    [doubt] = read_structure(minor).doubts
    assert "minor tautomer" in doubt
    assert read_structure(usual) == ((Chem.CanonSmiles(usual),),) * 2 + ((), ())


@pytest.mark.parametrize(
    "smiles",
    ["Oc1cccnc1", "C=CCO", "C=CC(=O)O", "COP(OC)OC", "C=COC", "CCOC(=O)C=C(C)N", "c1c[nH]cn1"],
)
def test_look_alikes_of_tautomers_are_left_alone(smiles):
    assert read_structure(smiles) == ((Chem.CanonSmiles(smiles),),) * 2 + ((), ())


@pytest.mark.parametrize(
    ("cell", "numbers"),
    [
        ("OCC", [3, 2, 1]),
        ("[H]OC([H])([H])C", [6, 3, 2]),
        ("[OH:7][CH2:20][CH3:5]", [5, 20, 7]),
        ("OCC |$O1;;$|", [3, 2, 1]),
        (Chem.MolToMolBlock(Chem.MolFromSmiles("[2H]OCC")), [4, 3, 2]),
        ("InChI=1S/C2H5NO/c1-3-2-4/h2H,1H3,(H,3,4)", [1, 3, 2, 4]),
        ("OC(C)=O", [3, 2, 4, 1]),
        ("OC(C)=NC", [5, 4, 2, 3, 1]),
        ("[O-][S+](C)CC", [5, 4, 2, 3, 1]),
        ("n1cc[nH]c1", [2, 3, 4, 5, 1]),
        ("[Br-].O.C[NH3+]", [3, 4, 1, 2]),
        ("*P(O)OO[S+]([O-])*", [4, 5, 6, 7, 2, 3]),
        ("*COC*", [2, 4, 3]),
        ("*C(C)CC(C)C*", [4, 2, 3]),
        ("NCCOCN |Sg:n:2,3,4::ht|", [3, 5, 4]),
    ],
)
def test_atoms_keep_the_users_numbers(cell, numbers):
    assert atom_numbers(cell) == numbers


def test_a_proton_between_two_carbonyls_comes_to_rest():
    assert read_structure("Nc1nc(=O)[nH]c(=O)[nH]1") == read_structure("Nc1[nH]c(=O)[nH]c(=O)n1")


def test_a_shift_that_rdkit_undoes_comes_to_an_end():
    assert read_structure("C[P+]([O-])=C") == read_structure("CP(=O)=C")
