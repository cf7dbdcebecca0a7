import io

import pandas as pd
import pytest
from click.testing import CliRunner
from rdkit import Chem

from molgauge import DataWarning, MolgaugeError
from molgauge.cli import main
from molgauge.commands.library import Library, library
from molgauge.reports.library import library_report

BENZENE = "".join(f"c{'1' * (n in (1, 6))}([*:{n}])" for n in range(1, 7))


def products(scaffold, *substituents, **how):
    return sorted(library(scaffold, substituents, **how)["smiles"])


def canonical(*smiles):
    return sorted(map(Chem.CanonSmiles, smiles))


def test_there_are_thirteen_chlorobenzenes_with_benzene():
    assert len(products(BENZENE, "H", "Cl")) == 13


def test_at_most_leaves_hydrogen_on_the_rest():
    found = products(BENZENE, "Cl", at_most=2)
    dichloro = "Clc1ccccc1Cl", "Clc1cccc(Cl)c1", "Clc1ccc(Cl)cc1"
    assert found == canonical("c1ccccc1", "Clc1ccccc1", *dichloro)
    assert Library(BENZENE, ["H", "F", "Cl"], at_most=2).combinations == 1 + 6 * 2 + 15 * 4


@pytest.mark.parametrize("scaffold", ["[*:1]CO", "*CO", "[1*]CO", "[R1]CO", "*CO |$_R1;;$|"])
@pytest.mark.parametrize("substituent", ["*OC", "CO*", "OC", "[*:1]OC", " [R1]O[CH3:4] "])
def test_the_usual_notations_agree(scaffold, substituent):
    assert library(scaffold, [substituent]).to_dict("records") == [{"smiles": "COCO", "R1": "*OC"}]


@pytest.mark.parametrize(
    ("scaffold", "cause"),
    [
        ("*c1ccccc1C |$_R1;;;;;;;OMe$|", "'OMe'"),
        ("*CCO |Sg:n:2:n:ht|", "repeat unit"),
        ("*CCN |SgD:3:salt:HCl::::|", "'HCl'"),
    ],
)
def test_what_a_scaffold_says_beside_its_atoms_is_not_dropped(scaffold, cause):
    with pytest.raises(MolgaugeError, match=cause):
        library(scaffold, ["*C"])


@pytest.mark.parametrize(("first", "product"), [("H", "O"), ("[R1]C", "CO")])
def test_a_file_without_a_header_keeps_its_first_line(first, product, tmp_path):
    (tmp_path / "list.txt").write_text(f"{first}\nF\nCl\n")
    assert list(library("*O", tmp_path / "list.txt")["smiles"]) == [product, "OF", "OCl"]


def test_a_sketch_with_r_groups_is_read():
    atoms = [f"    0.0000    0.0000    0.0000 {symbol:<3} 0  0" for symbol in ("O", "R#")]
    counts = "  2  1  0  0  0  0  0  0  0  0999 V2000"
    block = "\n".join(["", "", "", counts, *atoms, "  1  2  1  0", "M  RGP  1   2   3", "M  END"])
    assert library(block, [block]).to_dict("records") == [{"smiles": "OO", "R3": "*O"}]


def test_a_number_ties_positions_together_or_a_substituent_to_one():
    assert products("[*:1]CC[*:1]", "F", "Cl") == canonical("FCCF", "ClCCCl")
    assert products("[*:1]CO[*:2]", "[*:1]F", "[*:2]C") == ["COCF"]


@pytest.mark.parametrize(
    ("scaffold", "substituents", "expected"),
    [
        ("C/C=C/[*:1]", ["*/C=C\\F", "H"], ["C/C=C/C=C\\F", "C=CC"]),
        ("[*:1]/C([*:2])=C/C", ["[*:1][H]", "[*:2]Cl"], ["C/C=C\\Cl"]),
        ("C[C@H]1CC[C@@H]([*:1])CC1", ["O", "H"], ["C[C@H]1CC[C@@H](O)CC1", "CC1CCCCC1"]),
        (
            "[*:1][C@H]([*:2])C",
            ["F", "Cl"],
            ["F[C@H](Cl)C", "F[C@@H](Cl)C", "FC(F)C", "ClC(Cl)C"],
        ),
        ("C[C@](F)(Cl)[*:1]", ["*[C@](C)(O)N"], ["C[C@](F)(Cl)[C@](C)(O)N"]),
        ("*C/C=C(/[*:1])C*", ["H", "C"], ["*C/C=C\\C*", "*C/C=C(/C)C*"]),
        ("[*:1]n1cccc1", ["H"], ["[nH]1cccc1"]),
        ("CC=[*:1]", ["*=O"], ["CC=O"]),
    ],
)
def test_stereochemistry_and_bonds_carry_over(scaffold, substituents, expected):
    assert products(scaffold, *substituents) == canonical(*expected)


def test_a_repeat_unit_cut_elsewhere_is_a_duplicate_and_a_stereoisomer_is_not():
    assert len(products("*C([*:1])OC([*:2])O*", "H", "F")) == 3
    assert len(products("*C([*:1])CC([*:2])C*", "H", "F")) == 3
    assert len(products("*CC(*)[*:1]", "*[C@H](C)CC", "*[C@@H](C)CC")) == 2


@pytest.mark.parametrize(
    ("bad", "reason"),
    [
        ("CN", r"could mean \*C#N"),
        ("COCl", r"could mean \*C\(=O\)Cl"),
        ("*C*", "needs one"),
        ("methyl", "not valid"),
        ("*C Cl", "not valid"),
        ("*C.Cl", "not one connected"),
        ("*=O", "same order"),
        ("[*:7]C", "no R7"),
        (None, "no structure"),
    ],
)
def test_a_bad_substituent_is_left_out_and_named(bad, reason):
    with pytest.warns(DataWarning, match=f"{reason}.*row 2"):
        assert products("[*:1]O", "C", bad) == ["CO"]


@pytest.mark.parametrize("scaffold", ["CC", "*CC*", "*C(*)C*", "*C[*:1]", "C[*:1]C", "C(", ""])
def test_a_bad_scaffold_is_an_error(scaffold):
    with pytest.raises(MolgaugeError, match="scaffold"):
        Library(scaffold, ["F"])


def test_too_many_combinations_are_refused_before_any_is_made():
    with pytest.raises(MolgaugeError, match="1,000,000"):
        Library(BENZENE, ["C" * length for length in range(1, 12)])


def test_the_empty_table_and_the_report():
    made = Library("[*:2]CO[*:5]", ["F", "<b>"])
    [columns] = made.batches()
    assert list(columns) == list(Library.empty_columns("[*:2]CO[*:5]")) == ["smiles", "R2", "R5"]
    assert library_report(made).count("<img") == 1


def test_the_command_feeds_predict():
    arguments = ["library", "[*:1]c1ccc([*:2])cc1", "--substituents", "-"]
    made = CliRunner().invoke(main, arguments, "name,smiles\nfluoro,*F\niodo,*I\n")
    assert "3 distinct of 4" in made.stderr
    predicted = CliRunner().invoke(main, ["predict", "-", "-m", "graph-machine"], made.stdout)
    ranked = pd.read_csv(io.StringIO(predicted.stdout)).sort_values("refractive_index_pred")
    assert list(ranked["R1"] + ranked["R2"]) == ["*F*F", "*F*I", "*I*I"]
