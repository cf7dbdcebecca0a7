import numpy as np
import pytest
from rdkit import Chem

from molgauge.contract import MolgaugeError
from molgauge.tables import named_column, numbers, structure_column

METHANE = "InChI=1S/CH4/h1H4"


def find(columns, wanted=None):
    return structure_column(list(columns), columns.__getitem__, wanted)


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ({"id": ["C"], " Canonical_SMILES ": ["CCO"]}, " Canonical_SMILES "),
        ({"InChI": [METHANE], "smiles": ["C"]}, "smiles"),
        ({"InChIKey": ["VNWK-UHFF"], "InChI": [METHANE]}, "InChI"),
        ({"smiles": ["CCO"], "smiles source": ["book"]}, "smiles"),
        ({"x": ["CCO"], "smiles source": ["book"]}, "x"),
        ({"smiles": ["bad"], "formula": ["CO"]}, "smiles"),
        ({"molecule": ["ethanol"], "toxic": ["N"], 0: ["CCO"]}, 0),
        ({"a": [1.0], "b": [Chem.MolFromSmiles("C")]}, "b"),
        ({"molblock": [Chem.MolToMolBlock(Chem.Mol())], "SMILES": ["C"]}, "SMILES"),
        ({"smiles valid": ["N", "Y"], "structure": ["CCO", "CC"]}, "structure"),
        ({"Isomeric SMILES": ["N"], "product": ["CCN"]}, "Isomeric SMILES"),
        ({"solute smiles": ["C"], "solute inchi": [METHANE]}, "solute smiles"),
        ({"formula": ["CO"], "x": ["[C-]#[O+]"]}, "x"),
        ({"smiles": ["CCO"], "solvent smiles": ["O"]}, "smiles"),
        ({"ConnectivitySMILES": ["CC=CC"], "SMILES": ["C/C=C/C"]}, "SMILES"),
        ({"SMILES": ["CC=CC"], "Isomeric SMILES": ["C/C=C/C"]}, "Isomeric SMILES"),
        ({"smiles": ["CCO", "CC=CC"], "isomeric smiles": ["", "C/C=C/C"]}, "smiles"),
        ({"smiles": ["", "CC=CC"], "isomeric smiles": ["", "C/C=C/C"]}, "isomeric smiles"),
        ({"smiles": ["C", None], "InChI": [METHANE, METHANE]}, "InChI"),
        ({"smiles": ["C", None], "molecule": ["methane", "tar"]}, "smiles"),
        ({"QSAR_READY_SMILES": ["CC(O)=O"], "Original SMILES": ["CC(O)=O.O"]}, "Original SMILES"),
        ({"id": ["a"], "blend": ["CCO + O"]}, "blend"),
        ({"id": [], "InChI": []}, "InChI"),
    ],
)
def test_the_structure_column_is_found(columns, expected):
    assert find(columns) == expected


@pytest.mark.parametrize(
    "names", [("solute smiles", "solvent smiles"), ("solvent smiles", "compound"), ("a", "b")]
)
def test_two_candidates_are_both_named(names):
    columns = {name: ["CCO"] for name in names}
    with pytest.raises(MolgaugeError, match=f"'{names[0]}' or '{names[1]}'"):
        find(columns)
    assert find(columns, names[1].upper()) == names[1]


def test_flags_are_not_molecules():
    with pytest.raises(MolgaugeError, match="no column holds"):
        find({"name": ["water", "ethanol"], "toxic": ["N", "N"]})


@pytest.mark.parametrize("others", [{}, {"name": ["carbon monoxide"]}])
def test_a_formula_is_not_taken_for_smiles(others):
    with pytest.raises(MolgaugeError, match="no column holds"):
        find({"Molecular Formula": ["CO"], **others})


def test_named_column():
    assert named_column(["n", "N"], "N") == "N"
    assert named_column(["Boiling Point"], "boiling_point") == "Boiling Point"
    with pytest.raises(MolgaugeError, match=r"'n \(1\)' or 'n \(2\)'"):
        named_column(["n (1)", "n (2)"], "n")
    with pytest.raises(MolgaugeError, match="there is no column 'm'"):
        named_column(["n"], "m")


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ([" 1.333", "\u22125", "1e-3", ".5", 2, np.float32(0.5)], [1.333, -5, 0.001, 0.5, 2, 0.5]),
        (["1,333", "1,36"], [1.333, 1.36]),
        (["1,333", "0,789"], [1.333, 0.789]),
        (["1,234.5", "1.234,5", "1\xa0234,5", "1 234.5"], [1234.5] * 4),
    ],
)
def test_numbers(cells, expected):
    values, reasons = numbers(cells, "n")
    assert (values.tolist(), reasons) == (expected, {})


def test_every_gap_has_a_reason():
    cells = [
        None,
        "",
        np.nan,
        "n/a",
        ">300",
        "1.43-1.44",
        "inf",
        np.inf,
        "1e999",
        True,
        "1_0",
        "35 352",
    ]
    values, reasons = numbers([*cells, "1"], "n")
    assert np.isnan(values[:-1]).all()
    assert list(reasons) == list(range(len(cells)))
    assert reasons[0] == reasons[1] == reasons[2] == "empty"
    assert "limit" in reasons[4]
    assert "range" in reasons[5]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1,361", "2"], [1.361, 2]),
        (["1.100,5", "2,125"], [1100.5, 2.125]),
        (["1.361", "0.789"], [1.361, 0.789]),
    ],
)
def test_numbers_of_a_file_with_semicolons(cells, expected):
    assert numbers(cells, "n", decimal_commas=True)[0].tolist() == expected


@pytest.mark.parametrize(
    "cells", [["1,361", "1.361"], ["1,5", "1.234"], ["1.013"], ["1.250", "750"]]
)
def test_semicolons_do_not_settle_a_point_before_three_digits(cells):
    with pytest.raises(MolgaugeError, match="could be"):
        numbers(cells, "n", decimal_commas=True)


@pytest.mark.parametrize("cells", [["1,234", "2"], ["1,234", "1.5"], ["1.234", "1,5"]])
def test_ambiguous_numbers_are_not_guessed(cells):
    with pytest.raises(MolgaugeError, match=r"row 1 of 'n' could be 1\.234 or 1234"):
        numbers(cells, "n")


def test_an_earlier_runs_neighbours_are_never_the_structures():
    table = {"solvent": ["ethanol"], "density_g_cm3_neighbour1": ["CCCO"]}
    assert structure_column(list(table), table.__getitem__, None, "ethanol".__eq__) == "solvent"
