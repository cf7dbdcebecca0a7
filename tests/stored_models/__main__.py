"""`python -m tests.stored_models` adds the missing files of the current format.

Users keep their models, so once a version is released its files here must stay as they are.
"""

import argparse

from tests.plugins.quick import QUICK_OPTIONS
from tests.stored_models import CURRENT, predictions

import molgauge
from molgauge.testing import LIQUIDS
from molgauge.training import fit_model, read_measurements

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--remake", action="store_true", help="also replace those that exist")
remake = parser.parse_args().remake

CURRENT.mkdir(exist_ok=True)
for name, estimator in molgauge.Registry.installed().estimators.items():
    path = CURRENT / f"{name}.molgauge"
    if remake or not path.exists():
        targets = ["boiling_point_K"] + ["refractive_index"] * (not estimator.predicts)
        fit_model(read_measurements(LIQUIDS, targets), name, QUICK_OPTIONS.get(name)).save(path)
        predictions(path).to_csv(path.with_suffix(".csv"), index=False, lineterminator="\n")
        print(path.name)
