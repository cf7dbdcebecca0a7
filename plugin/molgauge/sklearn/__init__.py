"""scikit-learn in both directions: its regressors as estimators, and estimators in pipelines."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from molgauge.sklearn.wrapping import SklearnEstimator, SklearnOptions

if TYPE_CHECKING:
    from molgauge.sklearn.steps import DescriptorTransformer, MolgaugeRegressor

__all__ = ["DescriptorTransformer", "MolgaugeRegressor", "SklearnEstimator", "SklearnOptions"]


def __getattr__(name: str) -> Any:
    """A plugin imports this package for every command, so scikit-learn waits until it is needed."""
    if name not in __all__:
        raise AttributeError(f"module '{__name__}' has no attribute '{name}'")
    return getattr(import_module(f"{__name__}.steps"), name)
