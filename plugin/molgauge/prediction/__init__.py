"""Prediction: from substances at stated conditions to values with their intervals and verdicts."""

from molgauge.prediction.bound import BoundModel, BoundPart
from molgauge.prediction.choosing import ALL_PROPERTIES, ModelSource, Route, choose_routes, loaded
from molgauge.prediction.components import PureComponents
from molgauge.prediction.predictor import Predictor
from molgauge.prediction.readable import Line, Sheet
from molgauge.prediction.results import Results, prediction_columns
from molgauge.prediction.safely import joined, normalised, predict_safely

__all__ = [
    "ALL_PROPERTIES",
    "BoundModel",
    "BoundPart",
    "Line",
    "ModelSource",
    "Predictor",
    "PureComponents",
    "Results",
    "Route",
    "Sheet",
    "choose_routes",
    "joined",
    "loaded",
    "normalised",
    "predict_safely",
    "prediction_columns",
]
