"""A sound estimator, and a way to make a plugin of it or of its faulty kin."""

from types import SimpleNamespace

import numpy as np

import molgauge


class Sound(molgauge.Estimator):
    id = "sound"

    def fit(self, training):
        line = np.polyfit(np.log(training.molecules.molar_mass), training.values[:, 0], 1)
        return {"line": line}

    def predict(self, molecules):
        return np.polyval(self.state["line"], np.log(molecules.molar_mass))


def plugins(*estimators, descriptors=()):
    plugin = SimpleNamespace(
        molgauge_estimators=molgauge.hookimpl(lambda: estimators),
        molgauge_descriptors=molgauge.hookimpl(lambda: descriptors),
    )
    return {"toys": plugin}
