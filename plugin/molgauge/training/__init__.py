"""Training: from a table of measurements to a calibrated model."""

from molgauge.training.api import plan_training, train
from molgauge.training.fitting import fit_model
from molgauge.training.reading import read_measurements

__all__ = ["fit_model", "plan_training", "read_measurements", "train"]
