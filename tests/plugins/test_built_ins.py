"""Every built-in estimator passes the kit, freshly trained and with each of its shipped models."""

from tests.plugins.quick import QUICK_OPTIONS

import molgauge
from molgauge.testing import Conformance

for name, estimator in molgauge.Registry.installed().estimators.items():
    settings = {"estimator": name, "options": QUICK_OPTIONS.get(name, {})}
    if estimator.multi_target:
        settings["targets"] = ("refractive_index", "density", "boiling_point")
    globals()[f"Test_{name}"] = type(f"Test_{name}", (Conformance,), settings)
