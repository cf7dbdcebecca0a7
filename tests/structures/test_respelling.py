"""However a structure is spelled, it is read the same, and as RDKit reads it."""

import csv
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rdkit import Chem
from tests.structures.generated import PIECES, check_graph, check_respelling, check_shortest_cut

from molgauge_structures import BadStructure, canonical_smiles, read_structure

chains = st.lists(st.sampled_from(PIECES), min_size=1, max_size=4).map("".join)
seeded = settings(derandomize=True, deadline=None, max_examples=100, database=None)

with (Path(__file__).parent / "files" / "awkward_structures.csv").open(encoding="utf-8") as file:
    AWKWARD = list(csv.DictReader(file))
# For the host to judge: a name, a blend without fractions, and an element that no model saw.
NOT_OURS = {"ethanol", "CCO.CCO", "F[U](F)(F)(F)(F)F"}


@seeded
@given(
    chains,
    st.sampled_from(["C{}C", "O{}F", "*{}*", "C{}[NH3+].[Cl-]", "C{}C.O"]),
    st.integers(1, 9999),
)
def test_spelling_does_not_matter(chain, template, seed):
    smiles = template.format(chain)
    check_respelling(smiles, seed)
    check_graph(smiles)


@pytest.mark.parametrize(
    "spellings",
    [
        "CC(N)=NC(N)=N[O-] CC(=N)NC(N)=N[O-] CC(=N)N[C-](N)N=O CC(N)=N[C-](N)N=O",
        "CC(=N)[N-]C(N)=NC CC([NH-])=NC(=N)NC CC(N)=NC([NH-])=NC",
    ],
)
def test_an_anion_with_several_amidine_groups_has_one_form(spellings):
    [salt] = {canonical_smiles(f"[NH4+].{anion}") for anion in spellings.split()}
    assert canonical_smiles(salt) == salt


@seeded
@given(chains, st.integers(1, 3))
def test_a_repeat_unit_is_cut_where_its_smiles_comes_first(chain, repeats):
    check_shortest_cut(chain, repeats)


@pytest.mark.parametrize(
    "row", [row for row in AWKWARD if row["structure"] not in NOT_OURS], ids=lambda row: row["why"]
)
def test_awkward_structures(row):
    structure, outcome = row["structure"], row["outcome"]
    if outcome == "refused" or structure == "[H][H]":
        with pytest.raises(BadStructure):
            read_structure(structure)
    elif outcome in ("same", "differs"):
        same = canonical_smiles(structure) == canonical_smiles(row["compared_with"])
        assert same == (outcome == "same")
    else:
        assert canonical_smiles(structure) == Chem.CanonSmiles(structure)


@pytest.mark.parametrize(
    ("unit", "expected"),
    [
        ("*" + "C" * 1000 + "*", "*C*"),
        ("*" + "C" * 500 + "O" + "C" * 499 + "*", "*" + "C" * 999 + "O*"),
        ("*" + "CC(c1ccccc1)" * 125 + "*", "*CC(*)c1ccccc1"),
    ],
    ids=["polyethylene", "polyether", "polystyrene"],
)
def test_a_repeat_unit_of_a_thousand_atoms(unit, expected):
    assert canonical_smiles(unit) == expected


@pytest.mark.parametrize(
    "cell",
    ["*" + "CC(C)" * 330 + "O*", "C" * 50_000_000, b"C" * 50_000_000, "C" * 400_000],
    ids=["repeat unit", "text", "bytes", "atoms"],
)
def test_what_is_too_large_is_refused(cell):
    with pytest.raises(BadStructure, match="limit"):
        read_structure(cell)
