import csv
from pathlib import Path

import pytest

import molgauge
from molgauge_structures import read_structure

pytestmark = pytest.mark.usefixtures("without_opsin")

with (Path(__file__).parents[1] / "data" / "names.csv").open(encoding="utf-8") as file:
    CASES = list(csv.DictReader(file))


def resolved(text):
    row = molgauge.resolve([text], jobs=1).fillna("").iloc[0]
    return row["structure_used"], row["structure_note"]


def canonical(smiles):
    return ".".join(read_structure(smiles).labelled)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["query"])
def test_a_case_is_right_or_refused(case):
    structure, note = resolved(case["query"])
    if case["group"] == "refuse" or (case["group"] == "systematic" and not structure):
        assert not structure
        assert note
    else:
        assert structure == canonical(case["expected"])


@pytest.mark.parametrize(
    ("smiles", "spellings"),
    [
        ("O=C1CCCO1", ["\u03b3-Butyrolactone", "GAMMA BUTYROLACTONE", "\u03b3\u2013butyrolactone"]),
        ("CCOC(C)=O", [" Ethyl\u00a0Acetate ", "ethyl  acetate", "ethylacetate", "etoac"]),
        ("CS(C)=O", ["dimethylsulphoxide", "Dimethyl sulfoxide", "dmso"]),
        ("ClCCCl", ["1,2 dichloroethane", "1, 2-Dichloroethane", "1,2\u2011dichloroethane"]),
        ("CCO", ["64\u201317\u20135", "CAS 64-17-5", "000064-17-5", "CAS No. 64-17-5"]),
        ("CCC(C)O", ["(±)-2-butanol", "butan-2-ol", "sec-butyl alcohol", "rac-2-butanol"]),
        ("[2H]C(Cl)(Cl)Cl", ["CDCl₃", "chloroform-d", "865-49-6"]),
        ("FCC(F)(F)F", ["R134a", "R-134a", "HFC-134a", "R 134A"]),
        ("*CC(*)(C)C(=O)OC", ["PMMA", "poly(methyl methacrylate)", "Polymethylmethacrylate"]),
        (
            "CCCC[n+]1ccn(C)c1.F[B-](F)(F)F",
            [
                "[BMIM][BF4]",
                "bmim-BF4",
                "[C4mim]BF4",
                "1-butyl-3-methylimidazolium tetrafluoroborate",
            ],
        ),
        ("CC[n+]1ccn(C)c1.N#C[N-]C#N", ["[emim][N(CN)2]", "EMIM DCA"]),
    ],
)
def test_spelling_does_not_matter(smiles, spellings):
    assert {each: resolved(each)[0] for each in spellings} == dict.fromkeys(
        spellings, canonical(smiles)
    )


@pytest.mark.parametrize(
    ("name", "smiles"),
    [
        ("2-butene", "CC=CC"),
        ("cis-2-butene", r"C/C=C\C"),
        ("(E)-2-butene", "C/C=C/C"),
        ("cinnamaldehyde", "O=CC=Cc1ccccc1"),
        ("104-55-2", "O=CC=Cc1ccccc1"),
        ("decalin", "C1CCC2CCCCC2C1"),
        ("493-01-6", "C1CC[C@H]2CCCC[C@H]2C1"),
        ("oleic acid", r"CCCCCCCC/C=C\CCCCCCCC(=O)O"),
        ("R1234ze", "FC=CC(F)(F)F"),
        ("R1234ze(Z)", r"F/C=C\C(F)(F)F"),
    ],
)
def test_a_name_gets_the_stereochemistry_that_it_states(name, smiles):
    assert resolved(name)[0] == canonical(smiles)


@pytest.mark.parametrize(
    ("name", "smiles"),
    [
        ("methyl phenylacetate", "COC(=O)Cc1ccccc1"),
        ("4-methylphenyl acetate", "CC(=O)Oc1ccc(C)cc1"),
        ("triethylsilane", "CC[SiH](CC)CC"),
        ("dibutyl phosphate", "CCCCOP(=O)(O)OCCCC"),
        ("MDEA", "CN(CCO)CCO"),
        ("149-74-6", "C[Si](Cl)(Cl)c1ccccc1"),
    ],
)
def test_names_that_a_source_gets_wrong(name, smiles):
    assert resolved(name)[0] == canonical(smiles)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("xylene", "o-xylene, m-xylene or p-xylene"),
        ("butanol", "2-butanol"),
        ("methoxyphenol", "isomers"),
        ("picoline", "isomers"),
        ("pentylene glycol", "1,2-pentanediol"),
        ("dichlorobenzene", "p-dichlorobenzene"),
        ("cyclohexylmethylamine", "more than one structure"),
        ("petroleum ether", "mixture"),
        ("hexanes", "mixture"),
        ("TEA", "triethanolamine"),
        ("64-17-6", "check digit"),
        ("C4H10O", "formula"),
        ("tolune", "did you mean toluene?"),
        ("2-methyl-5-propyl-7-ethyltetradecane", "molgauge[opsin]"),
        ("C1CC", "not valid SMILES"),
    ],
)
def test_a_refusal_says_why(text, said):
    structure, note = resolved(text)
    assert not structure
    assert said in note or said in note.lower()


def test_words_and_mixtures_get_no_structure():
    words = "control standard unknown total solvent mixture none n/a test garlic_oil spirit acid"
    numbers = ["25321-22-6", "1300-71-6", "25167-67-3", "8001-79-4", "25154-52-3", "26471-62-5"]
    texts = [*(each.replace("_", " ") for each in words.split()), *numbers]
    assert [text for text in texts if resolved(text)[0]] == []


@pytest.mark.parametrize(("text", "smiles"), [("CO", "CO"), ("NO", "NO"), ("PP", "PP")])
def test_smiles_come_before_names_with_a_note(text, smiles):
    structure, note = resolved(text)
    assert structure == smiles
    assert "SMILES" in note


@pytest.mark.parametrize(
    "text",
    [
        "batch,material,remark\n1,toluene,clear\n2,xylene,cloudy\n3,THF,dried over sodium\n",
        "toluene\nxylene\nTHF\n",
        "id;registry\n1;108-88-3\n2;1330-20-7\n3;109-99-9\n",
    ],
)
def test_a_column_of_names_is_found(text, tmp_path):
    (tmp_path / "in.csv").write_text(text)
    found = molgauge.resolve(tmp_path / "in.csv", jobs=1)["structure_used"].fillna("")
    assert list(found) == ["Cc1ccccc1", "", "C1CCOC1"]


def test_a_first_row_that_is_ambiguous_or_systematic_is_no_header(tmp_path):
    for first in ("xylene", "7-ethyl-2-methyl-5-propyltetradecane"):
        (tmp_path / "in.csv").write_text(f"{first}\ntoluene\n")
        assert len(molgauge.resolve(tmp_path / "in.csv", jobs=1)) == 2


def test_m_ethyl_is_not_methyl():
    assert resolved("m-ethylphenol")[0] == canonical("CCc1cccc(O)c1")
    assert resolved("methylcumene")[0] != canonical("CCc1cccc(C(C)C)c1")
