"""Training the unrooted graph machine."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from rdkit import Chem

import molgauge
from molgauge.training.fitting import fit_model
from molgauge_estimators.unrooted.recombining import recombined
from molgauge_estimators.unrooted.rehearsal import everyday_structures

LIQUIDS = pd.read_csv(Path(__file__).parents[1] / "data" / "measured_liquids.csv")
TRAIN, TEST = LIQUIDS[:240], LIQUIDS[240:]
QUICK = {"width": 24, "rounds": 2, "epochs": 40, "networks": 3}
N = "refractive_index"

pytestmark = pytest.mark.filterwarnings("ignore:.*left out")


def train(rows, target=N, start_from=None, **options):
    estimator, options = "unrooted-graph-machine", QUICK | options
    return molgauge.train(rows, estimator, target, options=options, start_from=start_from, jobs=1)


def values(smiles, model, stem=N):
    return molgauge.predict(list(smiles), model=model)[f"{stem}_pred"].to_numpy()


def relative_error(model, rows=TEST, stem=N):
    """Over that of answering the median."""
    errors = np.abs(values(rows["smiles"], model, stem) - rows[stem])
    return errors.median() / (rows[stem] - rows[stem].median()).abs().median()


@pytest.fixture(scope="module")
def model():
    return train(TRAIN)


def test_it_learns_the_refractive_index(model):
    assert relative_error(model) < 0.3


def test_wrong_values_move_it_little(model):
    wrong = TRAIN.assign(**{N: TRAIN[N] + 0.3 * (np.arange(len(TRAIN)) % 12 == 0)})
    assert relative_error(train(wrong)) < 1.6 * relative_error(model)


def test_two_targets_with_gaps_in_both():
    rows, density = TRAIN.copy(), "density_g_cm3"
    rows.loc[::3, N] = rows.loc[1::3, density] = np.nan
    model = train(rows, [N, density])
    assert relative_error(model) < 0.4
    assert relative_error(model, stem=density) < 0.4


def test_a_rare_target_may_fall_wholly_in_one_fold():
    rows = TRAIN[:30]
    fold = molgauge.Training(molgauge.Molecules.parse(rows["smiles"]), np.zeros((30, 1))).folds(2)
    rows = rows.assign(rare=rows[N].where(fold == 0))
    assert np.isfinite(values(["CCCO"], train(rows, [N, "rare"], networks=2, epochs=2), "rare"))


def test_a_property_of_ones_own_may_grow_in_proportion_to_size():
    rows = LIQUIDS.assign(mass=molgauge.Molecules.parse(LIQUIDS["smiles"]).molar_mass)
    model = train(rows, "mass", networks=2, epochs=50)
    assert values(["C" * 80], model, "mass") == pytest.approx(1124, rel=0.2)


def test_one_distilled_network_does_as_well_as_its_teachers():
    rows, options = TRAIN[:80], QUICK | {"distilled_width": 24}
    teachers = train(rows)
    data = molgauge.read_measurements(rows, N)
    student = fit_model(data, "unrooted-graph-machine", options, calibrate=False)
    assert len(student.parts[0].state["members"]) == 1
    assert relative_error(student) < 1.3 * relative_error(teachers)
    # Only refitting can tell the student's errors, and its teachers' do not stand in for them.
    assert "MAE" not in student.card.scores[N]


def test_made_up_molecules_join_halves_of_real_ones():
    made = recombined(molgauge.Molecules.parse(["ClCCCl", "BrCCBr"]), 60, np.random.default_rng(0))
    assert set(made) == {"ClCCCl", "ClCCBr", "BrCCBr"}


def test_it_goes_on_from_liquids_to_a_few_polymers(model):
    units = ["*CC*", "*CC(*)C", "*CC(*)Cl", "*CCO*", "*CC(*)OC(C)=O", "*CC(*)C(=O)OC", "*CC(*)O"]
    rows = pd.DataFrame({"smiles": units, N: [1.51, 1.49, 1.54, 1.46, 1.467, 1.479, 1.50]})
    adapted, fresh = (
        values(["*CC(*)c1ccccc1"], train(rows, start_from=start))[0] for start in (model, None)
    )
    # No polymer here has a ring, so only the liquids can have taught that it raises n, to 1.59.
    assert fresh < 1.55 < adapted < 1.66


def test_the_critical_temperature_stays_above_the_boiling_point_whatever_the_data_say():
    boiling = 300 + 400 * (LIQUIDS[N] - 1.2)
    rows, stems = (
        TRAIN.assign(boiling_point_K=boiling),
        ["boiling_point_K", "critical_temperature_K"],
    )
    data = molgauge.read_measurements(rows.assign(critical_temperature_K=boiling + 150), stems)
    data = replace(data, values=data.values - [0, 170])
    options = QUICK | {"epochs": 5}
    model = fit_model(data, "unrooted-graph-machine", options, keep_outliers=True)
    tb, tc = molgauge.predict(TEST["smiles"], model=model).filter(like="_pred").dropna().T.values
    assert len(tb) > 50
    assert (tb < tc).all()


def test_only_a_training_molecule_that_is_reproduced_counts_as_known():
    rows = pd.concat([TRAIN, pd.DataFrame({"smiles": ["CO", "CC#N"], N: [1.329, 1.6]})])
    model = train(rows.drop_duplicates("smiles", keep="last"), networks=4)
    answers = molgauge.predict(["CO", "CC#N", "CN"], model=model)
    known, *others = answers[f"{N}_high"] - answers[f"{N}_low"]
    assert answers[f"{N}_domain"][0] == "inside"
    assert 1.2 * known < min(others)


def test_a_model_without_slopes_refuses_other_temperatures(model):
    rows = pd.DataFrame({"smiles": ["CCCO"] * 2, "t": [20, 25]})
    answers = molgauge.predict(rows, model=model, temperature="t")
    assert answers[f"{N}_pred"].notna().tolist() == [True, False]
    assert answers[f"{N}_note"][1].endswith("predicts at 20 °C only")


def test_a_student_too_narrow_to_learn_is_refused():
    with pytest.raises(molgauge.MolgaugeError, match="width of 8 or more"):
        train(TRAIN, distilled_width=2)


def test_a_curve_of_ones_own_is_learnt_with_each_molecules_slope():
    rows = LIQUIDS[["smiles", N]].merge(pd.DataFrame({"T (°C)": [0, 40, 80]}), how="cross")
    rows["mine"] = 100 * rows[N] - 4 * (rows[N] - 1.3) * rows["T (°C)"]
    is_test = rows["smiles"].isin(TEST["smiles"])
    model = train(rows[~is_test].drop(columns=N), "mine", networks=2)
    rows = molgauge.predict(rows[is_test], model=model)
    hot, cold = (rows[rows["T (°C)"] == t][["mine", "mine_pred"]].to_numpy() for t in (80, 0))
    true, found = (hot - cold).T
    assert np.nanmedian(np.abs(found / true - 1)) < 0.15


def test_a_target_that_spans_decades_is_learnt_as_its_logarithm():
    rows = LIQUIDS.assign(mine=10 ** (20 * (LIQUIDS[N] - 1.45)))
    found = molgauge.predict(TEST["smiles"], model=train(rows[:240], "mine", networks=2))
    assert np.nanmedian(np.abs(np.log(found["mine_pred"] / rows["mine"][240:].to_numpy()))) < 0.6
    assert found["mine_low"].min() > 0


def test_a_model_that_has_learnt_slopes_answers_from_0_to_60_degrees():
    rows = TRAIN[:60].assign(refractive_index_slope=-4e-4 * TRAIN[N] / 1.45)
    model = train(rows, [N, "refractive_index_slope"], networks=2)
    asked = pd.DataFrame({"smiles": rows["smiles"][0], "T (°C)": [20, 50]})
    cold, warm = molgauge.predict(asked, N, model)[f"{N}_pred"]
    assert (warm - cold) / 30 == pytest.approx(rows["refractive_index_slope"][0], rel=0.15)


def test_a_salt_is_learnt_as_one_graph():
    cations = [f"{'C' * n}n1cc[n+](C)c1" for n in range(2, 9)]
    anions = {"[Cl-]": 1.56, "F[B-](F)(F)F": 1.41, "N#C[N-]C#N": 1.51}
    rows = [(f"{c}.{a}", n + 0.001 * len(c)) for c in cations for a, n in anions.items()]
    rows = pd.DataFrame(rows, columns=["smiles", N])
    found = values(rows["smiles"][9:12], train(rows.drop(range(9, 12)), networks=2))
    assert found == pytest.approx(rows[N][9:12], abs=0.01)


@pytest.mark.parametrize("polymers", [False, True])
def test_the_structures_for_rehearsal_are_all_valid(polymers):
    smiles = everyday_structures(300, polymers, np.random.default_rng(0))
    assert len(smiles) > 200
    assert all(Chem.MolFromSmiles(each) for each in smiles)
    assert (molgauge.Molecules(smiles).is_polymer == polymers).all()


def test_adapting_a_shipped_model_to_a_few_rows_keeps_what_it_knew():
    start, rows = "unrooted-graph-machine-liquids", TRAIN[:10].assign(**{N: TRAIN[N] + 0.01})
    with pytest.warns(molgauge.DataWarning):
        adapted = train(rows, start_from=start, networks=2, epochs=15)
    before, after = (molgauge.predict(TEST["smiles"], N, each) for each in (start, adapted))
    assert (after[f"{N}_pred"] - before[f"{N}_pred"]).abs().max() < 0.005
    assert (after[f"{N}_domain"] == "inside").sum() >= (before[f"{N}_domain"] == "inside").sum() - 2
