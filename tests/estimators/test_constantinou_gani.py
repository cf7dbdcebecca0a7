import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import molgauge
from molgauge import Molecules
from molgauge_estimators.groups import assignment
from molgauge_estimators.groups.constantinou_gani import (
    FIRST_ORDER,
    SECOND_ORDER,
    second_order_groups,
)
from molgauge_estimators.groups.patterns import Matcher

KNOWN = pd.read_csv(Path(__file__).parents[1] / "data" / "constantinou_gani_groups.csv")
TB, TC = "boiling_point_K", "critical_temperature_K"
PC, OMEGA = "critical_pressure_bar", "acentric_factor"
TM, VC = "melting_point_K", "critical_volume_cm3_mol"
ENTHALPY, DENSITY = "vaporization_enthalpy_kJ_mol", "density_g_cm3"


def predicted(smiles, stem, temperature=None, **options):
    rows = molgauge.predict(
        smiles, stem, model="constantinou-gani", options=options, temperature=temperature, jobs=1
    )
    return rows.rename(columns=lambda name: name.removeprefix(f"{stem}_"))


def listed(text):
    entries = re.findall(r"(?:(\d+) )?([^;]+)(?:; |$)", text)
    return {name: int(count or 1) for count, name in entries}


def test_every_group_is_found_in_a_known_molecule():
    molecules = Molecules.parse(KNOWN["smiles"])
    graphs, matcher = molecules.graphs, Matcher(molecules.graphs)
    first, left = assignment.partition(graphs, assignment.find(matcher, FIRST_ORDER.patterns))
    assert not left.any()
    for column, table, groups, size in (
        ("first_order", FIRST_ORDER, first, 78),
        ("second_order", SECOND_ORDER, second_order_groups(molecules, matcher), 43),
    ):
        names = list(table.patterns)
        counts = assignment.counts(graphs, groups, names)
        found = [{n: c for n, c in zip(names, row, strict=True) if c} for row in counts]
        expected = KNOWN[column].fillna("").map(listed)
        assert dict(zip(KNOWN["smiles"], found, strict=True)) == dict(
            zip(KNOWN["smiles"], expected, strict=True)
        )
        assert np.count_nonzero(counts.any(axis=0)) == len(names) == size


def test_those_molecules_boil_near_their_measured_points():
    errors = (predicted(KNOWN["smiles"].tolist(), TB)["pred"] - KNOWN[TB]).dropna().abs()
    assert len(errors) >= 78
    assert errors.mean() < 6
    assert errors.max() < 25


# The worked examples of the two papers and of "The Properties of Gases and Liquids" (fifth
# edition), as the documentation of pychemqt reproduces them.
@pytest.mark.parametrize(
    ("smiles", "stem", "printed"),
    [
        ("CCCC(C)C(C)C", TB, "391.41"),
        ("CCC(C)CC(C)C", TB, "382.32"),
        ("CC(C)CCC(C)C", TB, "378.64"),
        ("CC(O)CC(C)(C)O", TB, "465.18"),
        ("CC(C)CC(=O)O", TB, "449.54"),
        ("Cc1ccc(O)c(C)c1", TB, "492.33"),
        ("CCC1CCCC1", TB, "377.69"),
        ("CC1CCC(C)C1", TB, "364.27"),
        ("CCCC(C)C(C)C", TC, "566.60"),
        ("CCc1ccccc1O", TC, "718.6"),
        ("CC(C)(C)O", TC, "497.46"),
        ("CCC(C)O", TC, "521.57"),
        ("CCc1ccccc1O", PC, "42.97"),
        ("CC(C)CO", PC, "41.66"),
        ("CC(C)C(C)C(C)C", OMEGA, "0.3167"),
        ("CC(=O)CC(C)C", OMEGA, "0.3863"),
        ("CCC(C)(C)C(C)C", OMEGA, "0.292"),
        ("CCc1ccccc1O", VC, "371.9"),
        ("CCCCO", VC, "276.9"),
        ("CC(C)(C)O", VC, "280.2"),
        ("Cc1ccc(O)c(C)c1", TM, "315.96"),
        ("C1CCCCCC1", TM, "266.15"),
        ("CCC1CCCC1", TM, "122.14"),
    ],
)
def test_worked_examples(smiles, stem, printed):
    digits = len(printed.partition(".")[2])
    assert f"{predicted([smiles], stem)['pred'][0]:.{digits}f}" == printed


@pytest.mark.parametrize(
    ("smiles", "printed"), [("CC(C)C(C)C(C)C", 160.08), ("CC(=O)CC(C)C", 125.49)]
)
def test_worked_examples_of_the_liquid_volume(smiles, printed):
    volume = Molecules.parse([smiles]).molar_mass[0] / predicted([smiles], DENSITY, 25)["pred"][0]
    assert volume == pytest.approx(printed, abs=0.005)


@pytest.mark.parametrize(
    ("stem", "celsius", "measured", "tolerance"),
    [
        (ENTHALPY, 25, 36.6, 0.05),
        (ENTHALPY, 98, 31.8, 0.06),
        (DENSITY, 0, 0.7005, 0.01),
        (DENSITY, 90, 0.622, 0.015),
    ],
)
def test_heptane_s_curves_follow_measurement(stem, celsius, measured, tolerance):
    row = predicted(["CCCCCCC"], stem, celsius).iloc[0]
    assert row["pred"] == pytest.approx(measured, rel=tolerance)
    assert row["low"] < measured < row["high"]


@pytest.mark.parametrize(("stem", "celsius"), [(ENTHALPY, 180), (DENSITY, 230), (DENSITY, -130)])
def test_a_curve_is_refused_beyond_its_range(stem, celsius):
    row = predicted(["CCCCCCC"], stem, celsius).iloc[0]
    assert row["domain"] == "refused"
    assert "times its estimate of the critical temperature" in row["note"]


def test_the_first_order_alone_cannot_tell_the_dimethylhexanes_apart():
    rows = predicted(["CCCC(C)C(C)C", "CC(C)CCC(C)C"], TC, second_order=False)
    assert rows["pred"].tolist() == pytest.approx([557.91] * 2, abs=0.005)


@pytest.mark.parametrize(
    ("smiles", "stem", "cause"),
    [
        ("CC(C)S", TB, "no Constantinou-Gani group covers the atom SH(-C)"),
        ("CNC(C)=O", TB, "no boiling_point value was published for the group CONHCH3"),
        ("OCCO", OMEGA, "no acentric_factor value was published for the group C(OH)C(OH)"),
        ("COc1ccccc1", DENSITY, "no liquid_volume value was published for the group AC-O-C"),
    ],
)
def test_a_gap_in_the_table_is_a_refusal_that_names_it(smiles, stem, cause):
    row = predicted([smiles], stem).iloc[0]
    assert np.isnan(row["pred"])
    assert (row["domain"], row["note"]) == ("refused", cause)


def test_classes_that_it_is_poor_for_are_outside_with_wider_intervals():
    rows = predicted(["CCOC(=O)CC", "O=C1CCCO1", "FC(F)=C(F)Cl", "c1ccc2ncccc2c1"], TB)
    assert rows["domain"].tolist() == ["inside", "outside", "outside", "outside"]
    assert rows["note"][1:].str.contains("method is poor for").all()
    widths = rows["high"] - rows["low"]
    assert (widths[1:] > 1.5 * widths[0]).all()
