"""MOL blocks, CXSMILES, InChI and RDKit molecules: what is read, and what is refused by name."""

import csv
import re
from pathlib import Path

import pytest
from rdkit import Chem
from rdkit.Chem import rdAbbreviations

from molgauge_structures import BadStructure, NotAStructure, canonical_smiles, read_structure

FILES = Path(__file__).parent / "files"
POLYSTYRENE = "*CC(*)c1ccccc1"


def records(name):
    return (FILES / name).read_text().split("$$$$\n")[:-1]


def v2000(smiles, *lines):
    block = Chem.MolToMolBlock(Chem.MolFromSmiles(smiles))
    return block.replace("M  END", "\n".join([*lines, "M  END"]))


def sgroup(smiles, kind, atoms, label, *lines):
    listed = f"M  SAL   1{len(atoms):3}" + "".join(f"{atom:4}" for atom in atoms)
    return v2000(smiles, f"M  STY  1   1 {kind}", listed, f"M  SMT   1 {label}", *lines)


def v3000(smiles, pattern, addition):
    """With the addition after the first line that matches."""
    block = Chem.MolToV3KMolBlock(Chem.MolFromSmiles(smiles))
    return re.sub(f"(?m)^M  V30 {pattern}.*", lambda line: line[0] + addition, block, count=1)


def v3000_block(name, line):
    return v3000("CCO", "END BOND", f"\nM  V30 BEGIN {name}\nM  V30 {line}\nM  V30 END {name}")


def forms(mol):
    """A molecule as each notation saves it."""
    return [Chem.MolToMolBlock(mol), Chem.MolToV3KMolBlock(mol), mol, mol.ToBinary()]


def assert_refused(cell, cause=""):
    with pytest.raises(BadStructure) as caught:
        read_structure(cell)
    assert cause in str(caught.value)
    assert not isinstance(caught.value, NotAStructure)


@pytest.mark.parametrize(
    ("name", "causes"),
    [
        ("atom_aliases.sdf", ["'OMe'", "'CF3'", "R group"]),
        ("atom_list.sdf", ["query: a list"]),
        ("link_nodes.sdf", ["link node", "link node", "any polymer", "modified polymer"]),
        ("r_groups_and_query_atoms.sdf", ["R group", "atom (A)", "atom (X)", "atom (Q)"]),
    ],
)
def test_files_of_queries_are_refused_as_text_and_as_molecules(name, causes):
    for block, cause in zip(records(name), causes, strict=True):
        assert_refused(block, cause)
        assert_refused(Chem.MolFromMolBlock(block))


def test_labels_in_a_file_of_cxsmiles():
    with (FILES / "labels_cx.csv").open() as file:
        nitro, r_groups, polymer = (row["smiles"] for row in csv.DictReader(file))
    assert_refused(nitro, "'NO2'")
    assert_refused(r_groups, "R group R1")
    assert read_structure(polymer) == read_structure(POLYSTYRENE)


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("name", "smiles"),
    [
        ("no_version.mol", "C=CC"),
        ("lost_title.mol", "CCO"),
        ("bracketed_polystyrene.mol", POLYSTYRENE),
    ],
)
def test_mol_files(name, smiles, newline):
    block = (FILES / name).read_text().replace("\n", newline)
    assert read_structure(block) == read_structure(block.strip()) == read_structure(smiles)


@pytest.mark.parametrize(
    ("cell", "smiles"),
    [
        (v2000("CCN", "A    3", "N1"), "CCN"),
        (v2000("CCN", "A    3", "NH2", "A    1", "Me"), "CCN"),
        (v2000("CCN", "A    1", "C2", "A    2", "C1"), "CCN"),
        (v2000("C1CC1", "A    1", "C12"), "C1CC1"),
        (v2000("COc1ccccc1", "G    2  3", "OMe"), "COc1ccccc1"),
        (v2000("*CC*").replace(" R ", " * "), "*C*"),
        (v2000("*CC*"), "*C*"),
        (sgroup("CCOC(=O)CCl", "SUP", range(1, 6), "^CO\\s2\\nEt"), "CCOC(=O)CCl"),
        (sgroup("CC(C)N(C(C)C)CCl", "SUP", range(1, 8), "N(i-Pr)2"), "CC(C)N(C(C)C)CCl"),
        (sgroup("CCCCO", "SUP", range(1, 5), "n-C4H9"), "CCCCO"),
        (sgroup("CCCO", "MUL", [2, 3], 2, "M  SPA   1  1   2"), "CCCO"),
        (v2000("CCO", "V    1 a remark", "G    2  3", "Et", "M  ZZC   1 7"), "CCO"),
        (v2000("CCO", "M  STY  1   1 SUP", "M  SAL   1  2   1   2", "M  SMT   1 Et"), "CCO"),
        ("é\n" + v2000("CCO") + "> <n>\n1.36\n\n$$$$\n", "CCO"),
        (v3000("CCO", "1 C", " HCOUNT=0 -\nM  V30 STBOX=1"), "CCO"),
        (v3000_block("COLLECTION", "MDLV30/HILITE ATOMS=(1 1)"), "CCO"),
        ("CCN |$;;N1$,$_AV:a;b;c$,lp:2:1,(0,0,;1,1,;2,0,),atomProp:0.shift.12|", "CCN"),
        ("C1=CCCCC1 |c:0|", "C1=CCCCC1"),
        ("C[C@H](O)[C@H](C)Cl |&1:1,3,r|", "C[C@H](O)[C@H](C)Cl"),
        ("C[NH3+].[Cl-] |f:0.1|", "C[NH3+].[Cl-]"),
        ("*CC* |$star_e;;;star_e$|", "*C*"),
        ("InChI=1/C2H6O/c1-2-3/h3H,2H2,1H3", "CCO"),
        (Chem.MolToInchi(Chem.MolFromSmiles("CC[n+]1ccn(C)c1.[Br-]")), "CCn1cc[n+](C)c1.[Br-]"),
        (Chem.MolToInchi(Chem.MolFromSmiles("[2H]O[2H]")), "[2H]O[2H]"),
    ],
)
def test_what_is_harmless_changes_nothing(cell, smiles):
    assert read_structure(cell) == read_structure(smiles)


@pytest.mark.parametrize(
    ("cell", "cause"),
    [
        (v2000("CCN", "A    3", "N3"), "'N3'"),
        (v2000("CCN", "A    1", "C12"), "'C12'"),
        (v2000("CCN", "A    1", "C12", "A    2", "C1"), "'C12'"),
        (v2000("CCN", "A    3", "N3", "A    2", "2"), "'N3'"),
        (v2000("OCO", "A    2", "C12"), "'C12'"),
        (v2000("CCCC", "A    1", "C2", "A    2", "C1", "A    3", "C2"), "'C2'"),
        (v2000("Cc1ccccc1", "G    1  2", "OMe"), "'OMe'"),
        (v2000("CCCO", "G    2  3", "Ph"), "'Ph'"),
        (v2000("CCCO", "G    9  3", "Et"), "malformed"),
        (sgroup("CCCO", "SUP", [1, 2], "C12H25"), "'C12H25'"),
        (sgroup("CCCO", "SUP", [1, 2], "NHBoc"), "'NHBoc'"),
        (sgroup("CCCO", "MUL", [2], 10, "M  SPA   1  1   2"), "repeats '10' times"),
        (sgroup("CCCO", "MUL", [2, 3], 10), "repeats '10' times"),
        (v2000("*c1ccc(*)cc1").replace("RDKit", "Draws"), "R group"),
        (v3000("*c1ccc(*)cc1", "END BOND", "").replace("RDKit", "Draws"), "R group"),
        ("*c1ccc(*)cc1 |$R;;;;;R;;$|", "R group"),
        ("*CC*.*CO* |$;;;;R;;;R$,Sg:n:1,2::ht|", "R group"),
        ("*NCC(=O)* |Sg:n:2:n:ht|", "between a bracket and a *"),
        ("*CC(*)C(=O)OCCOC |Sg:n:7,8,9:m:ht|", "between a bracket and a *"),
        (v2000("CCN", "A    1", "N1"), "'N1'"),
        (v2000("CCN", "A    3", "NH"), "'NH'"),
        (v2000("*CC*", "A    1", "Ph"), "'Ph'"),
        (v2000("CCO", "M  STY  1   1 SUP", "M  SAL   1  1   1", "M  SMT   1 Boc"), "'Boc'"),
        (v2000("CCO", "M  STY  1   1 SRU", "M  SAL   1  1   9"), "not a valid MOL block"),
        (v2000("CCO", "M  ALS   3  2 F O   S   "), "list of atoms"),
        (v2000("*CC*").replace(" R ", " L "), "query atom (L)"),
        (v2000("CCO", "M  SUB  1   1   2"), "substituents"),
        (v2000("CCO", "M  UNS  1   1   1"), "unsaturation"),
        (v2000("CCO", "M  RBC  1   1   2"), "ring bonds"),
        (v2000("CCO", "M  APO  1   1   1"), "attachment point"),
        (v2000("CCO", "M  RAD  1   1   2"), "radical on C"),
        (v2000("CCO", "M  XYZ  1   1   2"), "'XYZ'"),
        (v2000("CCO").replace("O   0  0", "O   0  4"), "radical on O"),
        (v2000("CCO").replace("O   0  0  0  0", "O   0  0  0  2"), "hydrogens"),
        (v2000("CCO").replace(" O  ", " OMe"), "'OMe'"),
        (v2000("CCO").replace(" O   0", " COOH0"), "'COOH"),
        (v2000("CCO").replace("  2  3  1  0", "  2  3  5  0"), "query bond"),
        (v2000("CCO").replace("  2  3  1  0", "  2  3  8  0"), "query bond"),
        (v2000("CCO").replace("  2  3  1  0", "  2  3  1  0  0  1"), "query bond"),
        (v2000("CCO").replace("  2  3  1  0", "  2  3  3  0"), "too many bonds on O"),
        (v2000("CCO").replace("  3  2  0", "  3  1  0"), "line 9"),
        (v2000("CCO").replace("  3  2  0", "  2  2  0"), "line 7"),
        (v2000("CCO").replace("M  END", ""), "cut short"),
        (v2000("CCO") + "$$$$\n" + v2000("CCN"), "several"),
        ("$RXN\n\n\n\n  1  0\n$MOL\n" + v2000("CCO"), "reaction"),
        (v3000("CCO", "1 C", " SUBST=2"), "substituents"),
        (v3000("CCO", "1 C", " ATTCHPT=1"), "attachment point"),
        (v3000("CCO", "1 C", " NEW=1"), "'NEW'"),
        (v3000("CCO", "1 1 1 2", " TOPO=1"), "ring or chain"),
        (v3000("*CC*", "1 1 1 2", " ENDPTS=(2 2 3) ATTACH=ANY"), "position varies"),
        (v3000("CCO", "END BOND", "").replace("3 O", "3 [O,S]"), "list of atoms"),
        (v3000_block("COLLECTION", "MDLV30/STEBRAC1 BONDS=(1 1)"), "STEBRAC1"),
        (v3000_block("OBJ3D", "1 -7"), "3D query"),
        ("CCO |LN:1:1.3|", "link node"),
        ("*C.*C.c1ccccc1 |m:0:4.5,2:6.7|", "position varies"),
        ("CCO |rb:1:2|", "ring bonds"),
        ("CCO |s:1:2|", "substituents"),
        ("CCO |u:1|", "unsaturation"),
        ("CCO |^1:0|", "radical on C"),
        ("CCO |C:2.1|", "dative"),
        ("CCO |new:1|", "'new'"),
        ("CCO |$;;;OMe$|", "does not fit"),
        ("CCO |Sg:n:1,9::ht|", "does not fit"),
        ("CCO |atomProp:0.molFileAlias.OMe|", "'OMe'"),
        ("*CC* |$_AP1;;;_AP2$|", "'_AP1'"),
        ("*CC* |$AH_p;;;AH_p$|", "'AH_p'"),
        ("*CC* |$Pol_p;;;Pol_p$|", "'Pol'"),
        ("*CC* |RG:_R1={C}|", "R groups"),
        ("CCO |Sg:gen:1::|", "generic"),
        ("C=C |Sg:mon:0,1::|", "monomer"),
        ("*CC* |Sg:n:1,2:4:ht|", "repeats '4' times"),
        ("*CC(*)C |Sg:n:1,2,4:n:hh|", "head-to-head"),
        ("C=C |Sg:n:0,1::ht|", "cross two bonds"),
        ("C1COCCO1 |Sg:n:0,1,2::ht|", "cross two bonds"),
        ("*OCC* |Sg:n:1,2,3::ht,Sg:n:2::ht|", "within brackets"),
        ("OCCNCCO |Sg:n:1,2::ht,Sg:n:4,5::ht|", "one core"),
        ("InChI=1B/C2H4Zz2/c3-1-2-4/h1-2H2/z101-1-2(3-1,4-2)", "polymer"),
        (Chem.MolFromSmarts("c1ccccc1[F,Cl]"), "query"),
        (v2000("*CC*", "V    1 [C,N;R]"), "[C,N;R]"),
        (v2000("Cc1ccccc1", "V    1 OMe"), "OMe"),
        (Chem.MolFromSmiles("*C.*C.c1ccccc1 |m:0:4.5,2:6.7|"), "position varies"),
        (Chem.MolFromSmiles("CCO |u:1|"), "query"),
        (
            rdAbbreviations.CondenseMolAbbreviations(
                Chem.MolFromSmiles("COc1ccc(OC)cc1"), rdAbbreviations.GetDefaultAbbreviations()
            ),
            "'OMe'",
        ),
    ],
)
def test_all_else_is_refused_by_name(cell, cause):
    assert_refused(cell, cause)


@pytest.mark.parametrize(
    ("bracketed", "smiles", "has_end_groups"),
    [
        ("*CC(*)Cl |Sg:n:1,2,4:n:ht|", "*CC(*)Cl", False),
        ("*CC(*)Cl |Sg:n:0,1,2,3,4::eu|", "*CC(*)Cl", False),
        ("*C/C=C\\C* |Sg:n:1,2,3,4::ht|", "*C/C=C\\C*", False),
        ("C/C=C\\CCCO |Sg:n:1,2,3,4::ht|", "*C/C=C\\C*", True),
        ("COCCO |Sg:n:1,2,3:n:ht|", "*CCO*", True),
        ("*OCCCC(*)Cl |Sg:n:1,2,3:n:ht,Sg:n:4,5,7:m:ht|", "*CCO*.*CC(*)Cl", False),
    ],
)
def test_a_bracketed_repeat_unit_is_a_polymer(bracketed, smiles, has_end_groups):
    for cell in [bracketed, *forms(Chem.MolFromSmiles(bracketed))]:
        components, _, doubts, notes = read_structure(cell)
        assert components == read_structure(smiles).components
        assert ["end groups" in doubt for doubt in doubts] == [True] * has_end_groups
        assert not notes


@pytest.mark.parametrize("cell", ["[*:1]CCO[*:2]", "[1*]CCO[2*]"])
def test_stars_that_may_be_r_groups_get_a_note(cell):
    components, _, doubts, [note] = read_structure(cell)
    assert (components, doubts) == (("*CCO*",), ())
    assert "R groups" in note


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        ("CCN |SgD:1:salt:HCl::::|", "'HCl'"),
        (
            v2000("CCN", "M  STY  1   1 DAT", "M  SAL   1  1   3", "M  SDT   1 z", "M  SED   1 +1"),
            "'+1'",
        ),
        (sgroup("CCN", "SUP", [1, 2], "Resin"), "'Resin'"),
    ],
)
def test_text_that_is_not_understood_is_a_doubt(cell, text):
    components, _, [doubt], _ = read_structure(cell)
    assert components == ("CCN",)
    assert text in doubt


@pytest.mark.parametrize("smiles", ["CCCCO", "CC(=O)Nc1ccccc1", "C/C=C/C=C\\[C@H](C)[C@H](C)Br"])
def test_an_inchi_that_is_cut_short_is_no_other_molecule(smiles):
    inchi = Chem.MolToInchi(Chem.MolFromSmiles(smiles))
    assert canonical_smiles(inchi) == canonical_smiles(smiles)
    for length in range(len("InChI="), len(inchi)):
        # What ends before a layer of stereochemistry is the whole InChI of the plain skeleton.
        if inchi[length : length + 2] not in ("/b", "/t"):
            assert_refused(inchi[:length])


def test_a_molecule_that_is_handed_in_stays_as_it_was():
    mol = Chem.MolFromSmiles("C[C@H](O)[C@H](C)COCCO |&1:1,&2:3,Sg:n:6,7,8::ht|")
    before = Chem.MolToCXSmiles(mol)
    read_structure(mol)
    assert Chem.MolToCXSmiles(mol) == before


@pytest.mark.parametrize(
    "text", ["ethanol", "acetic acid", "64-17-5", "THF", "CCl4", "CFC", "CC O"]
)
def test_a_text_that_is_no_structure_may_be_a_name(text):
    with pytest.raises(NotAStructure):
        read_structure(text)
