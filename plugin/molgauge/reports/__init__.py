"""Reports: each is one HTML page that needs no other file, no script and no network."""

from molgauge.reports.api import report

__all__ = ["report"]
