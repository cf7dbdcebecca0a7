"""Finding groups, and the two estimators that fit their values."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from rdkit import Chem

import molgauge
from molgauge import Molecules, MolgaugeError, Property, Registry, Training, Verdict
from molgauge.contract import make_options
from molgauge_estimators.groups import ConstantinouGani, Joback, assignment
from molgauge_estimators.groups.constantinou_gani import FIRST_ORDER, SECOND_ORDER
from molgauge_estimators.groups.patterns import Matcher

DATA, REGISTRY = Path(__file__).parents[1] / "data", Registry.installed()
LIQUIDS = pd.read_csv(DATA / "measured_liquids.csv")
MOLECULES, INDEX = Molecules.parse(LIQUIDS["smiles"]), LIQUIDS["refractive_index"].to_numpy()
ASSORTED = Molecules.parse(pd.read_csv(DATA / "constantinou_gani_groups.csv")["smiles"])
CHAINS = [(size, end) for size in range(2, 8) for end in ("C", "O", "Cl")]
HOMOLOGUES = Molecules.parse(["C" * size + end for size, end in CHAINS])
TRAINED = ["geometrical-fragments", "group-additive"]


def fitted(name, molecules, values, target="y", **options):
    kind = REGISTRY.estimator(name)
    settings, targets = make_options(kind.Options, options), [Property(target)]
    fit = kind(settings, targets, {}, REGISTRY.descriptors).fit(
        Training(molecules, np.array(values, float)[:, None])
    )
    return kind(settings, targets, fit.state, REGISTRY.descriptors), fit


def coefficients(fit):
    return dict(zip(*(fit.tables["equation"][key] for key in ("term", "coefficient")), strict=True))


def refusals(answer):
    refused = [flag for flag in answer.flags if flag.verdict == Verdict.REFUSED]
    return [flag.reason for flag in refused if np.arange(len(answer.values))[flag.rows].size]


def test_the_matcher_finds_what_rdkit_finds():
    tables = [Joback.table, FIRST_ORDER, SECOND_ORDER]
    patterns = [smarts for table in tables for each in table.patterns.values() for smarts in each]
    patterns += [spot.smarts for spot in Joback.weak_spots + ConstantinouGani.weak_spots]
    molecules = Molecules(ASSORTED.smiles + MOLECULES.smiles[:100])
    matcher, first = Matcher(molecules.graphs), molecules.graphs.first_atom
    for smarts in patterns:
        query = Chem.MolFromSmarts(smarts)
        expected = [
            sorted(start + atom for atom in match)
            for start, mol in zip(first, molecules, strict=False)
            for match in mol.GetSubstructMatches(query)
        ]
        assert matcher.matches(smarts).tolist() == sorted(expected), smarts


@pytest.mark.parametrize("table", [Joback.table, FIRST_ORDER])
def test_a_partition_holds_no_atom_twice_and_ignores_atom_order(table):
    awkward = ["CCOCc1ccccc1", "ClCOCCO", "CCC(=O)OC(=O)CCC", "CCN(CCl)Cc1ccccc1", "C=CCSCC#N"]
    mols = [*map(Chem.MolFromSmiles, awkward), *MOLECULES]
    results = []
    for seed in (1, 2, 3):
        shuffled = [Chem.MolToRandomSmilesVect(mol, 1, seed)[0] for mol in mols]
        graphs = Molecules(shuffled).graphs
        groups, left = assignment.partition(
            graphs, assignment.find(Matcher(graphs), table.patterns)
        )
        held = np.concatenate([atoms.ravel() for atoms in groups.values()])
        assert (np.bincount(held, minlength=len(left)) + left == 1).all()
        results.append(assignment.counts(graphs, groups, list(table.patterns)))
    assert (results[0] == results[1:]).all()


def test_geometrical_fragments_are_those_of_the_published_table():
    estimator = REGISTRY.estimator("geometrical-fragments")(None, [], {}, REGISTRY.descriptors)
    groups = estimator.groups(Molecules.parse(["OC(C1CC1)c1ccncc1"]))
    assert {name: len(atoms) for name, atoms in groups.items()} == {
        **{"O21": 1, "C41": 2, "C42": 2, "C30a": 1, "C31a": 4, "N20a": 1},
        **{"R<5": 1, "R6": 1, "aromat": 1},
    }


def test_equation_8_recovers_the_refractions_that_made_the_data():
    refraction = {"C43": 5.7, "C42": 4.6, "O21": 2.5, "Cl10": 5.9}
    volume = {"C43": 29.58, "C42": 16.57, "O21": 11.78, "Cl10": 24.74}
    ends = {"C": "C43", "O": "O21", "Cl": "Cl10"}

    def total(table):
        return np.array([table["C43"] + (n - 1) * table["C42"] + table[ends[e]] for n, e in CHAINS])

    ratio = total(refraction) / total(volume)
    index = np.sqrt((1 + 2 * ratio) / (1 - ratio))
    estimator, fit = fitted("geometrical-fragments", HOMOLOGUES, index, "refractive_index")
    assert coefficients(fit) == pytest.approx(refraction)
    assert estimator.predict(HOMOLOGUES).values == pytest.approx(index)


@pytest.mark.parametrize("form", ["hoshino", "cai", "plain"])
def test_each_form_recovers_the_values_that_made_the_data(form):
    values = {"-CH3": 0.21, "-CH2-": 0.27, "-OH (alcohol)": 0.24, "-Cl": 0.3}
    ends = {"C": "-CH3", "O": "-OH (alcohol)", "Cl": "-Cl"}
    sums = np.array([0.21 + (size - 1) * 0.27 + values[ends[end]] for size, end in CHAINS])
    mean = sums / HOMOLOGUES.graphs.sizes
    measured = {
        "hoshino": HOMOLOGUES.molar_mass / sums,
        "cai": np.sqrt((1 + 2 * mean) / (1 - mean)),
        "plain": 1 + sums,
    }[form]
    estimator, fit = fitted("group-additive", HOMOLOGUES, measured, "refractive_index", form=form)
    assert estimator.predict(HOMOLOGUES).values == pytest.approx(measured)
    # Every chain has two ends, so beside a constant only the middle group has a value of its own.
    fixed = ["-CH2-"] if form == "plain" else values
    assert [coefficients(fit)[name] for name in fixed] == pytest.approx([values[n] for n in fixed])


@pytest.mark.parametrize("name", TRAINED)
def test_held_out_liquids(name):
    estimator, _ = fitted(name, MOLECULES.take(np.arange(240)), INDEX[:240], "refractive_index")
    errors = estimator.predict(MOLECULES.take(np.arange(240, 300))).values - INDEX[240:]
    assert np.nanmedian(np.abs(errors)) < 0.012


@pytest.mark.parametrize(("name", "group"), [(TRAINED[0], "O20"), (TRAINED[1], "-O- (non-ring)")])
def test_an_unseen_group_is_refused_by_name(name, group):
    estimator, _ = fitted(name, HOMOLOGUES, HOMOLOGUES.molar_mass)
    assert not refusals(estimator.predict(Molecules.parse(["ClCCCCO"])))
    answer = estimator.predict(Molecules.parse(["CCOCC"]))
    assert refusals(answer)[0] == f"no training molecule has the group {group}"


def test_groups_only_ever_seen_together_are_not_told_apart():
    seen = Molecules.parse(["C" * n for n in range(2, 7)] + ["O" + "C" * n + "Cl" for n in (2, 3)])
    estimator, _ = fitted("group-additive", seen, seen.molar_mass)
    assert "do not fix the value" in refusals(estimator.predict(Molecules.parse(["CCCO"])))[0]


@pytest.mark.parametrize("name", TRAINED)
def test_the_atoms_shares_leave_one_baseline_for_all_molecules(name):
    estimator, _ = fitted(name, MOLECULES, INDEX, "refractive_index")
    shares = estimator.contributions(HOMOLOGUES)[:, 0]
    rest = estimator.predict(HOMOLOGUES).values - np.bincount(HOMOLOGUES.graphs.molecule, shares)
    assert rest == pytest.approx(np.median(INDEX), abs=1e-3)
    assert np.ptp(rest) < 1e-9


@pytest.mark.parametrize("name", TRAINED)
def test_a_copolymer_is_the_polymer_of_its_joined_units(name):
    estimator, _ = fitted(name, MOLECULES, INDEX, "refractive_index")
    units = Molecules.parse(["*CC(*)Cl", "*CC(*)c1ccccc1"])
    joined = estimator.predict(Molecules.parse(["*CC(Cl)CC(*)c1ccccc1"])).values
    assert estimator.blend(units, units.molar_mass / units.molar_mass.sum()) == pytest.approx(
        joined
    )


def test_a_mass_over_a_sum_needs_positive_values():
    with pytest.raises(MolgaugeError, match="needs values above 0"):
        fitted("group-additive", HOMOLOGUES, HOMOLOGUES.molar_mass - 60, form="hoshino")


@pytest.mark.parametrize(
    ("model", "stem", "measured", "tolerance"),
    [
        ("geometrical-fragments", "refractive_index", 1.394, 0.015),
        ("geometrical-fragments", "density_g_cm3", 0.882, 0.02),
        ("geometrical-fragments", "molar_refraction_cm3_mol", 31.5, 0.6),
        ("group-additive", "refractive_index", 1.394, 0.015),
    ],
)
def test_shipped_models_on_butyl_acetate(model, stem, measured, tolerance):
    row = molgauge.predict(["CCCCOC(C)=O"], stem, model=model, jobs=1).iloc[0]
    assert row[f"{stem}_pred"] == pytest.approx(measured, abs=tolerance)
    assert row[f"{stem}_low"] < measured < row[f"{stem}_high"]
    assert row[f"{stem}_domain"] == "inside"
