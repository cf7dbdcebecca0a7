"""What holds for every descriptor."""

import pickle
from unittest import mock

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from rdkit import Chem
from rdkit.Chem import Descriptors

import molgauge_estimators
from molgauge_descriptors import DEFINITIONS, GROUPS, spatial
from molgauge_descriptors.capping import capped
from molgauge_structures import Molecules

ALL = [definition.name for definition in DEFINITIONS]
VARIED = ["CCC(C)=O", "*CC(*)c1ccccc1", "[Ar]", "Cl[Ti](Cl)(Cl)Cl", "O=[N+]([O-])c1ccccc1O", "C"]
FULLERENE = (
    "c12c3c4c5c1c1c6c7c2c2c8c3c3c9c4c4c%10c5c5c1c1c6c6c%11c7c2c2c7c8c3c3c8c9c4c4c9c%10c5c5c1c1c6c6"
    "c%11c2c2c7c3c3c8c4c4c9c5c1c1c6c2c3c41"
)


def test_names_are_distinct_and_fit_in_a_list():
    names = [name.lower() for name in (*ALL, *GROUPS)]
    assert len(set(names)) == len(names)
    assert not set("".join(names)) & set(",; ")


def test_the_hook_lists_every_group_whole():
    listed = list(molgauge_estimators.molgauge_descriptors())
    members = {group: {each.name for each in listed if group in each.groups} for group in GROUPS}
    assert members == {group: set(names) for group, names in GROUPS.items()}
    assert [len(members[group]) for group in ("polymer", "critical", "carbonyl")] == [13, 27, 3]
    assert members["2d"] ^ members["3d"] == set(ALL)


@pytest.mark.parametrize("smiles", ["CC(=O)Oc1ccccc1C(=O)O", "CCN(C)CC(Cl)CS", "FC(F)(F)C#N"])
def test_the_rdkit_group_equals_rdkit(table, smiles):
    batch = Molecules.parse([smiles])
    found = dict(zip(GROUPS["rdkit"], table(batch, GROUPS["rdkit"])[0], strict=True))
    assert found == pytest.approx(Descriptors.CalcMolDescriptors(Chem.Mol(batch.mols[0])))


def test_a_value_depends_neither_on_other_rows_nor_on_what_was_asked_before(table):
    alone = [table([smiles], ALL[::-1])[0, ::-1] for smiles in VARIED]
    assert_allclose(table(VARIED, ALL), alone, rtol=1e-12, atol=1e-12)


def test_a_value_does_not_depend_on_the_spelling(table):
    one, other = table(["C[C@H](O)CCc1ccccc1", "C1=CC=CC=C1CC[C@@]([H])(C)O"], ALL)
    assert_array_equal(one, other)


def test_shared_molecules_are_left_as_they_were(table):
    batch = Molecules.parse(["CCC(C)=O", "Oc1ccccn1"])

    def state():
        return [mol.ToBinary(Chem.PropertyPickleOptions.AllProps) for mol in batch]

    before = state()
    table(batch, ALL)
    assert state() == before


def test_one_conformer_serves_every_descriptor_and_every_part_of_a_batch(table):
    batch = Molecules.parse(["CCO", "CCN"])
    with mock.patch.object(spatial, "with_conformers", wraps=spatial.with_conformers) as embed:
        whole = table(batch, GROUPS["3d"])
        part = table(pickle.loads(pickle.dumps(batch.take([1]))), GROUPS["3d"])
    assert embed.call_count == 1
    assert_array_equal(part, whole[1:])


def test_an_empty_batch_has_no_rows(table):
    assert table([], ALL).shape == (0, len(ALL))


@pytest.mark.parametrize(
    ("unit", "molecule"),
    [
        ("*C*", "CC"),
        ("*CCCC*", "CC"),
        ("*C(F)(F)C(F)(F)*", "FC(F)C(F)F"),
        ("*CC(*)c1ccccc1", "CCc1ccccc1"),
        ("*COC*", "CCO"),
        ("*OCCOCC*", "CCO"),
        ("*O[Si](*)(C)C", "C[SiH](C)O"),
        ("*c1ccc(*)cc1", "c1ccccc1"),
        ("*n1ccc(*)c1", "c1cc[nH]c1"),
        ("*C/C=C/C*", "C=CCC"),
        ("*=C=*", "C=C"),
    ],
)
def test_a_repeat_unit_is_capped_with_hydrogen(table, unit, molecule):
    assert capped(Molecules.parse([unit])).smiles == [Chem.CanonSmiles(molecule)]
    assert_array_equal(*table([unit, molecule], [*GROUPS["polymer"], "MolWt", "TMSA"]))


@pytest.mark.parametrize(
    ("smiles", "missing", "present"),
    [
        (FULLERENE, ["SpPosA_D/Dt", "SpMaxA_D/Dt", "TMSA"], ["nCIC", "piPC10", "TI1_L", "ZEP"]),
        ("C" * 1000, ["TMSA", "Ipc", "BalabanJ", "BCUT2D_MWHI"], ["SpPosA_D/Dt", "MLFER_E"]),
        ("C1C[C@H]2CC[C@H]1C2", ["TMSA"], ["SpPosA_D/Dt"]),  # inside out: it has no geometry
        (
            "Cl[Ti](Cl)(Cl)Cl",
            ["Mi", "MLFER_E", "PolarityParameter", "RNCS", "FPSA3", "PEOE_VSA14", "MolMR"],
            ["nCl", "MolWt", "MolecularVolume"],
        ),
        ("[Xe]", ["Mp", "Polarizability", "SMR_VSA1", "MaxPartialCharge", "TMSA"], ["nAtoms"]),
    ],
    ids=["fullerene", "long chain", "impossible cage", "titanium", "xenon"],
)
def test_what_cannot_be_done_is_missing_and_the_rest_is_there(table, smiles, missing, present):
    found = dict(zip(ALL, table([smiles], ALL)[0], strict=True))
    assert [name for name in missing + present if np.isnan(found[name])] == missing


def test_a_salt_has_counts_but_no_distances(table):
    names = ["nCIC", "Unsaturation", "nC", "TI1_L", "SpMaxA_D/Dt", "BalabanJ", "TMSA"]
    found = table(["CC[n+]1ccn(C)c1.CC(=O)[O-]"], names)[0]
    assert_array_equal(found, [1, 4, 8, *[float("nan")] * 4])
