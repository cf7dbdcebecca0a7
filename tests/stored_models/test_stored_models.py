import pandas as pd
import pytest
from tests.stored_models import CURRENT, FOLDER, predictions

import molgauge
from molgauge.models import FORMAT_VERSION

FILES = sorted(FOLDER.glob("format-*/*.molgauge"))


@pytest.mark.parametrize("path", FILES, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_a_stored_model_predicts_what_it_did(path):
    expected = pd.read_csv(path.with_suffix(".csv"))
    assert expected.filter(like="_pred").notna().any(axis=None)
    pd.testing.assert_frame_equal(predictions(path), expected, check_dtype=False, rtol=1e-4)


def test_every_format_and_estimator_has_one():
    advice = "run python -m tests.stored_models"
    formats = {f"format-{version}" for version in range(1, FORMAT_VERSION + 1)}
    assert {path.parent.name for path in FILES} == formats, advice
    stored = {path.stem for path in FILES if path.parent == CURRENT}
    assert stored == set(molgauge.Registry.installed().estimators), advice
