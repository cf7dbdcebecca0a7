"""Steps for a scikit-learn pipeline whose `X` is a column of structures."""

from collections.abc import Mapping, Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, RegressorMixin, TransformerMixin
from sklearn.metrics import r2_score
from sklearn.utils.validation import check_is_fitted
lazy import pandas as pd

from molgauge.commands.describe import describe
from molgauge.commands.predict import predict
from molgauge.contract import MolgaugeError, options_of
from molgauge.inputs import InputTable, one_or_many
from molgauge.registry import Registry
from molgauge.training import train
from molgauge.workers import Jobs
from molgauge_structures import Floats

_OPTION = "options__"


class _Step(BaseEstimator):  # type: ignore[misc]
    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = tags.input_tags.one_d_array = True
        return tags


class MolgaugeRegressor(RegressorMixin, _Step):  # type: ignore[misc]
    """Any estimator as a regressor. A search reaches its options as `options__NAME`.

    Args:
        estimator: An id, such as `"graph-machine"`.
        property: What `y` holds, in its unit. Any new name is your own property.
        options: The estimator's options, by name.
        refused: What `predict` gives for a refused row: `"nan"`, or the `"mean"` of `y`,
            for scorers that take no NaN.
        seed: The same seed gives the same model.
        jobs: A number of processes. One by default, as searches bring their own.
        registry: The plugins to use; by default, those installed.

    Attributes:
        model_: The fitted `molgauge.Model`, which can be saved.
    """

    def __init__(
        self,
        estimator: str = "unrooted-graph-machine",
        property: str = "target",
        options: Mapping[str, Any] | None = None,
        *,
        refused: str = "nan",
        seed: int = 0,
        jobs: Jobs = 1,
        registry: Registry | None = None,
    ) -> None:
        self.estimator = estimator
        self.property = property
        self.options = options
        self.refused = refused
        self.seed = seed
        self.jobs = jobs
        self.registry = registry

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        params: dict[str, Any] = super().get_params(deep=False)
        if deep and (
            kind := (self.registry or Registry.installed()).estimators.get(self.estimator)
        ):
            for name, each in options_of(kind.Options).items():
                params[_OPTION + name] = (self.options or {}).get(name, each.default)
        return params

    def set_params(self, **params: Any) -> Self:
        options = {n.removeprefix(_OPTION): v for n, v in params.items() if n.startswith(_OPTION)}
        super().set_params(**{n: v for n, v in params.items() if not n.startswith(_OPTION)})
        if options:
            self.options = {**(self.options or {}), **options}
        return self

    def fit(self, X: Any, y: ArrayLike) -> Self:
        if self.refused not in ("nan", "mean"):
            raise MolgaugeError(f"refused takes 'nan' or 'mean', not {self.refused!r}")
        self.model_ = train(
            {"smiles": InputTable.of(X).structures(), "y": np.ravel(y).tolist()},
            self.estimator,
            "y",
            self.property,
            column="smiles",
            options=self.options,
            seed=self.seed,
            jobs=self.jobs,
            registry=self.registry,
        )
        [evidence] = self.model_.evidence.values()
        self.mean_ = float(evidence.examples.measured.mean())
        return self

    def predict(self, X: Any) -> Floats:
        values = self._values(X)
        return np.nan_to_num(values, nan=self.mean_) if self.refused == "mean" else values

    def predict_frame(self, X: Any) -> pd.DataFrame:
        """The whole of `molgauge.predict`: intervals, verdicts and the reasons for refusals."""
        check_is_fitted(self)
        structures = InputTable.of(X).structures()
        return predict(structures, model=self.model_, jobs=self.jobs, registry=self.registry)

    def score(self, X: Any, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """R², with the training mean for a refused row: refusing the hard ones earns nothing."""
        values = np.nan_to_num(self._values(X), nan=self.mean_)
        return float(r2_score(y, values, sample_weight=sample_weight))

    def _values(self, X: Any) -> Floats:
        frame = self.predict_frame(X)
        return np.array(frame[f"{self.model_.card.properties[0].stem}_pred"], float)


class DescriptorTransformer(TransformerMixin, _Step):  # type: ignore[misc]
    """Structures to descriptors, by name or by group. A bad structure gives a row of NaN."""

    def __init__(
        self,
        descriptors: str | Sequence[str] = "fast",
        *,
        jobs: Jobs = 1,
        registry: Registry | None = None,
    ) -> None:
        self.descriptors = descriptors
        self.jobs = jobs
        self.registry = registry

    def fit(self, X: Any, y: object = None) -> Self:
        known = (self.registry or Registry.installed()).descriptors
        self.names_ = known.expand(one_or_many(self.descriptors))
        return self

    def transform(self, X: Any) -> Floats:
        check_is_fitted(self)
        structures = InputTable.of(X).structures()
        frame = describe(structures, self.names_, jobs=self.jobs, registry=self.registry)
        return np.array(frame.iloc[:, 1:], float)

    def get_feature_names_out(self, input_features: object = None) -> NDArray[np.object_]:
        check_is_fitted(self)
        return np.array(self.names_, object)
