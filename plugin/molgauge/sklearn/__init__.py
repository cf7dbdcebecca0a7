"""scikit-learn in both directions: its regressors as estimators, and estimators in pipelines."""

from molgauge.sklearn.wrapping import SklearnEstimator, SklearnOptions

# A plugin imports this package for every command, so scikit-learn waits until it is needed.
lazy from molgauge.sklearn.steps import DescriptorTransformer, MolgaugeRegressor

__all__ = ["DescriptorTransformer", "MolgaugeRegressor", "SklearnEstimator", "SklearnOptions"]
