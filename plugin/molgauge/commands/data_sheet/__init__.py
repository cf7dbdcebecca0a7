"""The data sheet of one substance."""

from molgauge.commands.data_sheet.curves import Curve
from molgauge.commands.data_sheet.sheet import DataSheet, data_sheet

__all__ = ["Curve", "DataSheet", "data_sheet"]
