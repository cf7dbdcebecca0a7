"""Training: from a table of measurements to a calibrated model."""

from molgauge.training.api import DataWarning, train
from molgauge.training.fitting import fit_model
from molgauge.training.measurements import Measurements

__all__ = ["DataWarning", "Measurements", "fit_model", "train"]
