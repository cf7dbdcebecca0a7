import csv
import os
import shutil
from pathlib import Path

import pytest

import molgauge
from molgauge_estimators.names import curated, opsin
from molgauge_structures import canonical_smiles

needs_java = pytest.mark.skipif(not (shutil.which("java") or os.getenv("CI")), reason="no Java")
RARE = "7-ethyl-2-methyl-5-propyltetradecane"


def resolved(names):
    frame = molgauge.resolve(list(names), jobs=1).fillna("")
    return dict(
        zip(names, zip(frame["structure_used"], frame["structure_note"], strict=True), strict=True)
    )


@needs_java
def test_systematic_names_are_read_and_doubtful_ones_refused():
    with (Path(__file__).parents[1] / "data" / "names.csv").open(encoding="utf-8") as file:
        expected = {row["query"]: row["expected"] for row in csv.DictReader(file)}
    doubtful = ["chloropentadecane", "tetracontanol", "bromoheptylsilane"]
    doubtful += ["nonyl malonyl chloride", "nonyl 3-methylthiopropionate"]
    expected |= dict.fromkeys(
        [*doubtful, "1-aminotetracosane hydrochloride", "caf\u00e9 au lait"], ""
    )
    expected |= {
        RARE.upper(): "CC(C)CCC(CCC)CC(CC)CCCCCCC",
        "(Z)\u20137-bromotetradec-3-ene": r"CC/C=C\CCC(Br)CCCCCCC",
        "7-bromotetradec-3-ene": "CCC=CCCC(Br)CCCCCCC",
        "poly(oxyhexane-1,6-diyl)": "*OCCCCCC*",
    }
    found = resolved(expected)
    assert {name: structure for name, (structure, _) in found.items()} == {
        name: smiles and canonical_smiles(smiles) for name, smiles in expected.items()
    }
    assert all("more than one structure" in found[name][1] for name in doubtful)


@needs_java
def test_the_listed_ions_are_those_that_opsin_reads():
    cations, anions = list(curated.rows("cations")), list(curated.rows("anions"))
    pairs = [(cation, anions[0]) for cation in cations] + [(cations[1], each) for each in anions]
    readings = opsin.read_names([f"{cation[1]} {anion[1]}" for cation, anion in pairs])
    compared = [
        (pair, each.smiles) for pair, each in zip(pairs, readings, strict=True) if each.smiles
    ]
    assert len(compared) > 50
    for (cation, anion), smiles in compared:
        assert canonical_smiles(f"{cation[0]}.{anion[0]}") == canonical_smiles(smiles), anion


def test_missing_java_is_named_and_the_table_still_works(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    found = resolved([RARE, "toluene"])
    assert "need Java" in found[RARE][1]
    assert found["toluene"] == ("Cc1ccccc1", "")


@needs_java
def test_a_java_that_fails_is_quoted(monkeypatch, tmp_path):
    monkeypatch.setattr(opsin, "_jar", lambda: tmp_path / "lost.jar")
    assert "Java, which failed" in resolved([RARE])[RARE][1]


def test_cells_that_are_no_chemical_names_start_no_java(monkeypatch):
    monkeypatch.delattr(opsin, "read_names")
    notes = [note for _, note in resolved(["missing", "none", "foo", "sample 12"]).values()]
    assert set(notes) == {"not a known name; give the CAS number or a SMILES"}
