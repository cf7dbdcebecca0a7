"""Spreading work over processes or a cluster, with progress and cancelling."""

from molgauge.workers.spreading import Jobs, Workers

__all__ = ["Jobs", "Workers"]
