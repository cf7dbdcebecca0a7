"""The refractive index along homologous series, and its limit for the infinite chain."""

from molgauge.homologues.law import Curve
from molgauge.homologues.table import Series, SeriesFit, series

__all__ = ["Curve", "Series", "SeriesFit", "series"]
