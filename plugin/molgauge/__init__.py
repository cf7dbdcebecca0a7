"""Predict physical properties from molecular structure."""

from molgauge.contract import *  # noqa: F403
from molgauge.workers import Workers
from molgauge_structures import Molecules
