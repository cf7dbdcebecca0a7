"""The only code that imports KNIME: it hands each node to KNIME's Python API."""

from molgauge_knime.adapter.registration import register

__all__ = ["register"]
