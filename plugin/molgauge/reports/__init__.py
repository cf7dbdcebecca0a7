"""Reports: each is one HTML page that needs no other file and no network."""

from molgauge.reports.api import report

__all__ = ["report"]
