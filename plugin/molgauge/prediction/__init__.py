"""Prediction: from a column of structures to values with their intervals and verdicts."""

from molgauge.prediction.api import predict, predict_parts
from molgauge.prediction.asking import ask, in_full, joined
from molgauge.prediction.assessment import Assessment, BoundModel
from molgauge.prediction.choosing import ModelSource, Route, choose_routes
from molgauge.prediction.parts import write_parts
from molgauge.prediction.predictor import Predictor
from molgauge.prediction.rows import Batch, Rows
from molgauge.prediction.streaming import Reading, Tally, predicted_tables, stream_predictions

__all__ = [
    "Assessment",
    "Batch",
    "BoundModel",
    "ModelSource",
    "Predictor",
    "Reading",
    "Route",
    "Rows",
    "Tally",
    "ask",
    "choose_routes",
    "in_full",
    "joined",
    "predict",
    "predict_parts",
    "predicted_tables",
    "stream_predictions",
    "write_parts",
]
