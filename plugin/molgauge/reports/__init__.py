"""Reports: each is one HTML page that needs no other file, no script and no network."""

from molgauge.reports.api import report
from molgauge.reports.model import model_report

__all__ = ["model_report", "report"]
