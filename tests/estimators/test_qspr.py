from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.stats import f
from sklearn.cross_decomposition import PLSRegression

import molgauge
from molgauge import Molecules, MolgaugeError, Property, Registry, Training, Verdict
from molgauge.contract import make_options
from molgauge_estimators.qspr.mlp import is_saturated_carbonyl
from molgauge_estimators.qspr.pls import PUBLISHED

IDS = ["mlr", "rbf-network", "mlp", "pls", "pls-consensus"]
REGISTRY = Registry.installed()
LIQUIDS = pd.read_csv(Path(__file__).parents[1] / "data" / "measured_liquids.csv")
MOLECULES, INDEX = Molecules.parse(LIQUIDS["smiles"]), LIQUIDS["refractive_index"].to_numpy()
FEW = ["Mi", "Mp", "MLFER_E", "nCIC", "Chi1"]
KETONES = Molecules.parse(
    ["C" * one + "C(=O)" + "C" * other for one in range(1, 9) for other in range(one + 1)]
)


def fitted(name, molecules=MOLECULES, values=INDEX, **options):
    kind = REGISTRY.estimator(name)
    settings, targets = make_options(kind.Options, options), [Property("y")]
    training = Training(molecules, np.array(values, float)[:, None])
    fit = kind(settings, targets, {}, REGISTRY.descriptors).fit(training)
    return kind(settings, targets, fit.state, REGISTRY.descriptors), fit


def reasons(answer, verdict):
    return [flag.reason for flag in answer.flags if flag.verdict == verdict and np.any(flag.rows)]


def rmse(errors):
    return np.sqrt(np.nanmean(errors**2))


@pytest.mark.parametrize("name", IDS)
def test_defaults_learn_from_many_rows_and_from_few(name):
    test = np.arange(200, 300)
    for rows, share in ((200, 0.55), (30, 0.9)):
        estimator, fit = fitted(name, MOLECULES.take(np.arange(rows)), INDEX[:rows])
        answer = estimator.predict(MOLECULES.take(test))
        assert np.isfinite(answer.values).mean() > 0.95
        assert rmse(answer.values - INDEX[test]) < share * INDEX.std()
        assert fit.held_out is None  # after selection, only the host's refits are honest
        assert fit.rows["leverage"].shape == fit.rows["fitted"].shape == (rows,)


@pytest.mark.parametrize("name", IDS)
def test_the_unit_of_the_property_changes_nothing(name):
    """Polarizabilities in cm³, say, are near 1e-24."""
    molecules = MOLECULES.take(np.arange(40))

    def predicted(unit):
        estimator, _ = fitted(name, molecules, INDEX[:40] * unit, descriptors=FEW, terms=3)
        return estimator.predict(molecules).values / unit

    np.testing.assert_allclose(predicted(2.0**-80), predicted(1), rtol=1e-6)


@pytest.mark.parametrize("name", IDS)
def test_five_rows_train_and_the_model_survives_its_file(name):
    model = molgauge.train(LIQUIDS[:5], name, "refractive_index", jobs=1)
    copy = molgauge.load_model(model.to_bytes())
    before, after = (molgauge.predict(LIQUIDS[:9], model=each, jobs=1) for each in (model, copy))
    pd.testing.assert_frame_equal(before, after)
    assert before["refractive_index_pred"][:5].notna().all()


@pytest.mark.parametrize("name", IDS)
def test_an_undefined_descriptor_is_named_and_never_filled_in(name):
    molecules = Molecules.parse(["CCO", *KETONES.smiles])
    values = np.sqrt(molecules.molar_mass)
    estimator, fit = fitted(name, molecules, values, descriptors="carbonyl")
    assert fit.left_out == {0: "the descriptor Carbonyl_P is undefined for it"}
    answer = estimator.predict(molecules.take([0, 20]))
    assert np.isnan(answer.values[0])
    assert answer.values[1] == pytest.approx(values[20], rel=0.05)
    assert fit.left_out[0] in reasons(answer, Verdict.REFUSED)


@pytest.mark.parametrize("name", IDS)
def test_extrapolation_is_outside_with_a_wider_spread(name):
    estimator, _ = fitted(name, descriptors=FEW)
    near, far = (estimator.predict(Molecules.parse([each])) for each in ("CCCCCO", "C" * 150))
    assert not reasons(near, Verdict.OUTSIDE)
    assert any("range of Chi1" in reason for reason in reasons(far, Verdict.OUTSIDE))
    assert far.spread[0] > 2 * near.spread[0]


@pytest.mark.parametrize("name", IDS)
def test_a_given_descriptor_that_never_varied_marks_what_differs_in_it(name):
    estimator, _ = fitted(name, KETONES, KETONES.molar_mass, descriptors="nC,nF")
    answer = estimator.predict(Molecules.parse(["CCCC(=O)CCCF"]))
    assert "far beyond the training range of nF, 0 to 0" in reasons(answer, Verdict.OUTSIDE)


@pytest.mark.parametrize("name", IDS)
@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"descriptors": "nF"}, "hardly vary"),
        ({"descriptors": "nF,nCl", "terms": 1}, "hardly vary"),
        ({"descriptors": ""}, "at least one"),
        ({"descriptors": "nothing"}, "no descriptor"),
        ({"log": True}, "positive"),
    ],
)
def test_settings_that_cannot_work_are_explained(name, options, message):
    with pytest.raises(MolgaugeError, match=message):
        fitted(name, KETONES, KETONES.molar_mass - 100, **options)


def test_a_row_is_kept_if_only_a_descriptor_that_was_not_selected_lacks_it():
    molecules = Molecules.parse([*MOLECULES.smiles[:99], "C[Sn](C)(C)C"])
    pool = "MolWt,MaxPartialCharge,Carbonyl_P"
    _, fit = fitted("mlr", molecules, molecules.molar_mass, descriptors=pool, terms=1)
    assert not fit.left_out
    assert fit.tables["equation"]["term"] == ["intercept", "MolWt"]
    assert fit.tables["equation"]["coefficient"] == pytest.approx([0, 1], abs=1e-6)


@pytest.mark.parametrize("name", ["rbf-network", "mlp"])
def test_the_networks_follow_a_curve_that_a_line_cannot(name):
    values, held = np.log(KETONES.molar_mass), np.arange(len(KETONES)) % 4 == 2
    errors = {}
    for each in ("mlr", name):
        estimator, _ = fitted(each, KETONES.take(~held), values[~held], descriptors="carbonyl")
        errors[each] = rmse(estimator.predict(KETONES.take(held)).values - values[held])
    assert errors[name] < errors["mlr"] / 2


def test_the_pls_equation_gives_the_predictions_and_matches_scikit_learn():
    estimator, fit = fitted("pls", descriptors=FEW, components=3, log=True)
    matrix = REGISTRY.descriptors.matrix(MOLECULES, FEW)
    known = np.isfinite(matrix).all(axis=1)
    matrix, answer = matrix[known], estimator.predict(MOLECULES.take(known))
    theirs = PLSRegression(3).fit(matrix, np.log10(INDEX[known]))
    np.testing.assert_allclose(answer.values, 10 ** theirs.predict(matrix).ravel())
    intercept, *slopes = fit.tables["equation"]["coefficient"]
    np.testing.assert_allclose(answer.values, 10 ** (intercept + matrix @ slopes))
    residuals = (matrix - theirs.inverse_transform(theirs.transform(matrix))) / matrix.std(axis=0)
    squares, freedom = (residuals**2).sum(axis=1), len(matrix) - 3 - 1
    np.testing.assert_allclose(answer.details["DModX"], np.sqrt(squares * freedom / squares.sum()))
    limit = np.sqrt(f.ppf(0.95, 2, 2 * freedom))
    assert fit.tables["statistics"]["DModX limit (95 %)"] == [pytest.approx(limit)]
    assert answer.details["leverage"].sum() == pytest.approx(4)


def test_with_every_latent_variable_pls_is_mlr():
    values = KETONES.graphs.sizes + np.random.default_rng(0).normal(size=len(KETONES))
    names = "Carbonyl_P,Carbonyl_N"
    latent = fitted("pls", KETONES, values, descriptors=names, components=2)[1].tables["equation"]
    linear = fitted("mlr", KETONES, values, descriptors=names)[1].tables["equation"]
    assert latent["coefficient"] == pytest.approx(linear["coefficient"])
    assert latent["standard error"] == pytest.approx(linear["standard error"], rel=0.35)


def test_cm0_is_the_mean_of_the_four_published_models_and_cm3_one_of_them():
    some = MOLECULES.take(np.arange(20))
    singles = [fitted("pls", published=number) for number in (1, 2, 3, 4)]
    for (_, fit), (names, count) in zip(singles, PUBLISHED, strict=True):
        assert set(fit.tables["descriptors"]["descriptor"]) == set(names)
        assert fit.tables["statistics"]["latent variables"] == [count]
    each = np.array([estimator.predict(some).values for estimator, _ in singles])
    mean, best = (
        fitted("pls-consensus", published=True, rule=rule)[0].predict(some).values
        for rule in ("CM0", "CM3")
    )
    np.testing.assert_allclose(mean, each.mean(axis=0))
    np.testing.assert_allclose(np.abs(each - best).min(axis=0), 0, atol=1e-12)
    assert len(set(np.abs(each - best).argmin(axis=0))) > 1


def test_a_copolymer_has_the_weighted_descriptors_of_its_units():
    estimator, _ = fitted("pls", descriptors=FEW, log=True)
    units, fractions = Molecules.parse(["*CC*", "*CC(*)c1ccccc1"]), np.array([0.72, 0.28])
    expected = np.prod(estimator.predict(units).values ** fractions)
    assert estimator.blend(units, fractions) == pytest.approx([expected])


def test_the_family_of_saturated_acyclic_aldehydes_and_ketones():
    members = ["C=O", "CC=O", "CC(C)=O", "CC(C)(C)C(=O)CC"]
    others = ["C=CC=O", "O=C1CCCC1", "C=CCO", "C1CO1", "CC(=O)CO", "O=CC=O", "ClCC=O", "*CC(*)=O"]
    found = is_saturated_carbonyl(Molecules.parse(members + others))
    assert found.tolist() == [True] * len(members) + [False] * len(others)


@pytest.mark.parametrize(
    ("model", "name", "smiles", "measured", "tolerance"),
    [
        ("mlr", "critical_temperature_K", "CCCCCCC", 540.2, 30),
        ("mlr", "critical_pressure_bar", "CCCCCCC", 27.4, 3),
        ("mlr", "acentric_factor", "CCCCCCC", 0.35, 0.05),
        ("mlr", "refractive_index", "Cc1ccccc1", 1.497, 0.03),
        ("rbf-network", "critical_temperature_K", "Cc1ccccc1", 591.8, 15),
        ("rbf-network", "critical_pressure_bar", "Cc1ccccc1", 41.1, 3),
        ("rbf-network", "acentric_factor", "Cc1ccccc1", 0.264, 0.04),
        ("mlp", "boiling_point_K", "CCCCC(C)=O", 400.8, 4),
        ("pls", "refractive_index", "*CC(*)c1ccccc1", 1.59, 0.03),
        ("pls-consensus", "refractive_index", "*CC(*)(C)C(=O)OC", 1.49, 0.03),
    ],
)
def test_shipped_models_on_well_known_values(model, name, smiles, measured, tolerance):
    row = molgauge.predict([smiles], name, model=model, jobs=1).iloc[0]
    assert row[f"{name}_pred"] == pytest.approx(measured, abs=tolerance)
    assert row[f"{name}_low"] < measured < row[f"{name}_high"]
    assert row[f"{name}_domain"] == "inside"


def test_the_shipped_network_refuses_other_families():
    rows = molgauge.predict(["C=CC=O", "CC(=O)CO", "CCO"], "boiling_point", model="mlp", jobs=1)
    assert set(rows["boiling_point_K_note"]) == {"not a saturated acyclic aldehyde or ketone"}
    assert rows["boiling_point_K_pred"].isna().all()


def test_a_network_too_large_to_train_is_refused():
    with pytest.raises(MolgaugeError, match="over the limit"):
        fitted("mlp", terms=500, hidden=48)


def test_pls_says_so_when_nothing_correlates():
    alkanes = Molecules.parse(["C" * count for count in range(1, 6)])
    with pytest.raises(MolgaugeError, match="do not correlate"):
        fitted("pls", alkanes, [1, 0, 3, 0, 1], descriptors="nC")
