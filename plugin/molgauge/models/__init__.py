"""Fitted models and their files."""

from molgauge.models.file import FORMAT_VERSION
from molgauge.models.model import Card, Evidence, Model, Part, load_card, load_model
from molgauge.models.probes import check_probes, probe
from molgauge.models.transform import TargetTransform

__all__ = [
    "FORMAT_VERSION",
    "Card",
    "Evidence",
    "Model",
    "Part",
    "TargetTransform",
    "check_probes",
    "load_card",
    "load_model",
    "probe",
]
