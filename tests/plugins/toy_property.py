"""A whole plugin: a property that falls with temperature and has a mixing rule, and its model."""

import numpy as np

import molgauge


class Stickiness(molgauge.Estimator):
    """Ten for each heavy atom, less a tenth for each °C."""

    id, predicts = "sticky", ("stickiness",)

    def predict(self, molecules):
        return self.predict_at(molecules, 20)

    def predict_at(self, molecules, celsius):
        return 10.0 * molecules.graphs.sizes - celsius / 10


def geometric_mean(blends):
    return np.exp(blends.total(blends.mole_fractions * np.log(blends.pure.values)))


@molgauge.hookimpl
def molgauge_estimators():
    return [Stickiness]


@molgauge.hookimpl
def molgauge_properties():
    rules = {"varies_with_temperature": True, "mixing": geometric_mean}
    return [molgauge.Property("stickiness", "St", "stickiness_St", possible=(0, 1e3), **rules)]
