import io
import subprocess
import sys
import zipfile
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.ensemble import RandomForestRegressor
from sklearn.linear_model import Ridge
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler
from tests.plugins.quick import QUICK_OPTIONS
from tests.plugins.toys import plugins

import molgauge
from molgauge import MolgaugeError
from molgauge.sklearn import DescriptorTransformer, MolgaugeRegressor, SklearnEstimator
from molgauge.testing import LIQUIDS, Conformance

TABLE = pd.read_csv(LIQUIDS)
X, Y = TABLE["smiles"], TABLE["refractive_index"]
OPTIONS = {"descriptors": "Mp,Mi,Eta_betaP_A,RelativeF"}


class Line(SklearnEstimator):
    id = "line"

    def regressor(self):
        return make_pipeline(StandardScaler(), Ridge())


class UntrustedForest(SklearnEstimator):
    id = "untrusted-forest"

    def regressor(self):
        return make_pipeline(StandardScaler(), RandomForestRegressor(3))


class Forest(UntrustedForest):
    id = "forest"
    trusted_types = ("sklearn.tree._tree.Tree",)


PLUGINS = plugins(Line, Forest, UntrustedForest)
REGISTRY = molgauge.Registry(PLUGINS)


class TestForest(Conformance):
    estimator = "forest"
    options = OPTIONS
    plugins = PLUGINS


def train(estimator, options=OPTIONS):
    return molgauge.train(
        TABLE, estimator, "refractive_index", options=options, jobs=1, registry=REGISTRY
    )


@pytest.fixture(scope="module")
def line():
    return train("line")


def predict_with(model, payload):
    state = model.parts[0].state | {"regressor": np.frombuffer(payload, np.uint8)}
    forged = replace(model, parts=(replace(model.parts[0], state=state),))
    return molgauge.predict("CCO", model=molgauge.load_model(forged.to_bytes()), registry=REGISTRY)


def test_both_directions_give_the_same_numbers(line):
    steps = DescriptorTransformer(OPTIONS["descriptors"].split(",")), StandardScaler(), Ridge()
    expected = make_pipeline(*steps).fit(X, Y).predict(X)
    rows = molgauge.predict(X, model=molgauge.load_model(line.to_bytes()), registry=REGISTRY)
    np.testing.assert_allclose(rows["refractive_index_pred"], expected, rtol=1e-6)
    assert (rows["refractive_index_low"] < expected).all()


def test_a_row_without_a_descriptor_is_counted_in_training_and_refused_after():
    with pytest.warns(molgauge.DataWarning, match="Carbonyl_P is undefined"):
        model = train("line", {"descriptors": "Mp,Carbonyl_P"})
    rows = molgauge.predict(["CCO", "CCC=O"], model=model, registry=REGISTRY)
    assert rows["refractive_index_note"][0] == "Carbonyl_P is undefined"
    assert rows["refractive_index_pred"].notna().tolist() == [False, True]


def test_an_untrusted_type_is_named_in_training():
    with pytest.raises(MolgaugeError, match=r"sklearn.tree._tree.Tree.*trusted_types"):
        train("untrusted-forest")


CALLS = []


def witness(matrix):
    CALLS.append(matrix)
    return matrix


def test_a_function_named_in_a_model_file_is_never_called(line):
    import skops.io

    payload = skops.io.dumps(make_pipeline(FunctionTransformer(witness), Ridge()))
    with pytest.raises(MolgaugeError, match=r"witness.*does not trust"):
        predict_with(line, payload)
    assert not CALLS


def test_a_compressed_payload_is_not_unpacked(line):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("schema.json", bytes(100_000))
    with pytest.raises(MolgaugeError, match="compressed"):
        predict_with(line, stream.getvalue())


def test_a_regressor_that_answers_otherwise_after_loading_is_refused(line):
    import skops.io

    with pytest.raises(MolgaugeError, match="no longer gives the answers"):
        predict_with(line, skops.io.dumps(Ridge().fit(np.eye(4), [1.3, 1.4, 1.5, 1.6])))


def test_a_plugin_can_import_the_wrapper_without_loading_scikit_learn():
    code = "import sys; from molgauge.sklearn import SklearnEstimator; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert {"molgauge", "sklearn", "skops"} & set(loaded.stdout.split()) == {"molgauge"}


@pytest.mark.filterwarnings("ignore::molgauge.DataWarning")
@pytest.mark.parametrize("name", molgauge.Registry.installed().estimators)
def test_any_estimator_works_in_a_pipeline(name):
    regressor = MolgaugeRegressor(name, "boiling_point", QUICK_OPTIONS.get(name))
    pipeline = clone(make_pipeline(FunctionTransformer(), regressor))
    acid, nonsense = pipeline.fit(X, TABLE["boiling_point_K"]).predict(["CCCCCCC(=O)O", "C(C"])
    assert 350 < acid < 600
    assert np.isnan(nonsense)


def test_a_search_reaches_the_options_and_swaps_estimators():
    grid = [
        {"molgaugeregressor__options__descriptors": ["nO", "Mp,Mi,Eta_betaP_A"]},
        {"molgaugeregressor__estimator": ["group-additive"]},
    ]
    search = GridSearchCV(make_pipeline(MolgaugeRegressor("mlr")), grid, cv=2, error_score="raise")
    poor, better, other = search.fit(TABLE[["smiles"]], Y).cv_results_["mean_test_score"]
    assert poor < better < other
    assert search.best_estimator_[-1].model_.card.estimator == "group-additive"


def test_a_misspelt_option_is_an_error():
    with pytest.raises(MolgaugeError, match="no option 'term'"):
        MolgaugeRegressor("mlr").set_params(options__term=3).fit(X, Y)


def test_a_refusal_scores_as_the_mean():
    regressor = MolgaugeRegressor("mlr", options=OPTIONS).fit(X.to_numpy()[:, None], Y)
    assert regressor.score(["C(C"] * len(Y), Y) == pytest.approx(0, abs=1e-9)
    assert regressor.predict_frame(["C(C"])["target_domain"][0] == "refused"
    assert regressor.set_params(refused="mean").predict(["C(C"]) == pytest.approx(Y.mean())
    errors = -cross_val_score(regressor, X, Y, cv=2, scoring="neg_mean_absolute_error")
    assert (errors < Y.std()).all()
