"""The short lists are model-labelled, so each is held against a second source or a rule."""

import re
from collections import Counter

import pytest
from rdkit import Chem
from rdkit.Chem import rdCIPLabeler

import molgauge
from molgauge_estimators.names import RESOLVERS, curated, table
from molgauge_estimators.names.spelling import name_key
from molgauge_structures import BadStructure, read_structure


def test_common_names_agree_with_the_large_table():
    compared = 0
    for key, smiles in curated.answers("common").items():
        listed = table.look_up(key)
        if listed and not listed.startswith(table.AMBIGUOUS):
            assert read_structure(listed).labelled == read_structure(smiles).labelled, key
            compared += 1
    assert compared > 200


def test_every_common_name_resolves():
    pairs = [(name, smiles) for smiles, *names in curated.rows("common") for name in names]
    found = molgauge.resolve([name for name, _ in pairs], jobs=1)["structure_used"]
    assert list(found) == [read_structure(smiles).labelled[0] for _, smiles in pairs]


def test_no_name_is_listed_for_two_things():
    lines = [*curated.rows("common"), *curated.rows("ambiguous")]
    keys = Counter(key for _, *names in lines for key in set(map(name_key, names)))
    assert [key for key, count in keys.items() if count > 1] == []


def test_listed_cas_numbers_have_their_check_digit():
    names = [name for each in ("common", "ambiguous") for row in curated.rows(each) for name in row]
    numbers = [name for name in names if re.fullmatch(r"\d+-\d\d-\d", name)]
    assert len(numbers) > 30
    assert all(map(table.has_right_check_digit, numbers))


def test_refrigerant_numbers_spell_their_formulas():
    for smiles, number in curated.rows("refrigerants"):
        digits = re.match(r"[CE]?(\d+)", number)[1].zfill(4)
        if digits[1] in "67":
            continue
        mol = Chem.AddHs(Chem.MolFromSmiles(smiles))
        atoms = Counter(atom.GetSymbol() for atom in mol.GetAtoms())
        assert digits == f"{smiles.count('=')}{atoms['C'] - 1}{atoms['H'] + 1}{atoms['F']}", number


def test_double_bonds_have_the_geometry_of_their_names():
    for smiles, name, *_ in [*curated.rows("refrigerants"), *curated.rows("common")]:
        if "/" in smiles:
            mol = Chem.MolFromSmiles(smiles.replace("*", "C"))
            rdCIPLabeler.AssignCIPLabels(mol)
            [label] = [b.GetProp("_CIPCode") for b in mol.GetBonds() if b.HasProp("_CIPCode")]
            assert label == ("Z" if re.search(r"cis|\(Z\)", name) else "E"), name


def test_homonyms_are_smiles():
    for text in RESOLVERS[0].homonyms:
        try:
            read_structure(text)
        except BadStructure:
            pytest.fail(text)
