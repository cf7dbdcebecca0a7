"""The refractive index along homologous series, and its limit for the infinite chain."""

from molgauge.commands.series.law import Curve
from molgauge.commands.series.table import Series, SeriesFit, series

__all__ = ["Curve", "Series", "SeriesFit", "series"]
