"""Prediction: from a column of structures to values with their intervals and verdicts."""

from molgauge.prediction.api import predict
from molgauge.prediction.asking import ask, in_full, joined
from molgauge.prediction.assessment import Assessment, BoundModel
from molgauge.prediction.choosing import ModelSource, Route, choose_routes
from molgauge.prediction.predictor import Predictor
from molgauge.prediction.rows import Batch, Rows
from molgauge.prediction.streaming import Tally, stream_predictions

__all__ = [
    "Assessment",
    "Batch",
    "BoundModel",
    "ModelSource",
    "Predictor",
    "Route",
    "Rows",
    "Tally",
    "ask",
    "choose_routes",
    "in_full",
    "joined",
    "predict",
    "stream_predictions",
]
