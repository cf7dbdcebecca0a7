"""The conformance kit: what the host takes for granted of every estimator, as pytest tests.

`pytest --pyargs molgauge.testing` checks every installed third-party plugin. To choose the
options or the data, derive a test class from `Conformance`.
"""

from molgauge.testing.subject import LIQUIDS
from molgauge.testing.suite import Conformance, check_descriptor

__all__ = ["LIQUIDS", "Conformance", "check_descriptor"]
