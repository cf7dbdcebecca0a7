"""`unrooted-graph-machine`, the default estimator."""

from molgauge_estimators.unrooted.estimator import UnrootedGraphMachine

__all__ = ["UnrootedGraphMachine"]
