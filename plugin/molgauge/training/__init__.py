"""Training: from a table of measurements to a calibrated model."""

from molgauge.training.api import plan_training, train
from molgauge.training.fitting import fit_model
from molgauge.training.reading import read_measurements
from molgauge.training.scale import Scale

__all__ = ["Scale", "fit_model", "plan_training", "read_measurements", "train"]
