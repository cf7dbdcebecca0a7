"""What the estimators on descriptors share: options, the table to learn from, and answering."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from molgauge import (
    DiagnosticTable,
    Estimates,
    Estimator,
    Fit,
    Flag,
    Molecules,
    MolgaugeError,
    State,
    Training,
    Verdict,
    option,
)
from molgauge_estimators.qspr.sample import Inputs, Sample
from molgauge_estimators.qspr.stepwise import stepwise
from molgauge_structures import Floats

_ROWS_PER_TERM = 5
_TWINS = 0.99


def terms_option(default: int) -> int:
    help = (
        "The most descriptors to use. A list this short is used as given; a longer one is a pool."
    )
    return option(default, help, minimum=1, maximum=500, title="Most descriptors")


@dataclass(frozen=True)
class DescriptorOptions:
    descriptors: tuple[str, ...] = option(
        ("fast",),
        "Descriptors, or groups of them such as 2d, 3d, polymer or critical.",
        title="Descriptors to choose from",
    )
    terms: int = terms_option(10)
    log: bool = option(
        False,
        "Model the decimal logarithm of the property.",
        title="Fit the logarithm",
        advanced=True,
    )

    def __post_init__(self) -> None:
        if not self.descriptors:
            raise MolgaugeError("option descriptors needs at least one name")


@dataclass(frozen=True)
class StepwiseOptions(DescriptorOptions):
    collinear: float = option(
        0.8,
        "No two selected descriptors correlate this strongly.",
        minimum=0.1,
        maximum=1,
        title="Highest correlation between descriptors",
        advanced=True,
    )
    least_r2: float = option(
        0.0,
        "Select only descriptors that reach this R² alone.",
        minimum=0,
        maximum=1,
        title="Least R² of a descriptor alone",
        advanced=True,
    )


class DescriptorEstimator(Estimator):
    """A subclass writes `fit`, from `_sample` to `_outcome`, and `_respond`."""

    polymers = True
    options: DescriptorOptions

    def predict(self, molecules: Molecules) -> Estimates:
        return self._estimates(self.state, self._matrix(molecules))

    def blend(self, units: Molecules, fractions: Floats) -> Floats:
        """A copolymer's descriptors are the weighted means of those of its units."""
        return self._estimates(self.state, fractions[None] @ self._matrix(units)).values

    @abstractmethod
    def _respond(self, state: State, matrix: Floats) -> Estimates:
        """The response, which may be a logarithm, for rows of descriptors that are all defined."""

    def _matrix(self, molecules: Molecules) -> Floats:
        return self.descriptors.matrix(molecules, self.state["inputs"]["names"])

    def _estimates(self, state: State, matrix: Floats) -> Estimates:
        inputs = Inputs(**state["inputs"])
        defined = np.asarray(np.isfinite(matrix).all(axis=1))
        # The mean only holds the place of a row that is refused.
        answer = self._respond(state, np.where(defined[:, None], matrix, inputs.mean))
        values = 10**answer.values if self.options.log else answer.values
        return replace(
            answer,
            values=np.where(defined, values, np.nan),
            flags=[*inputs.flags(matrix), *answer.flags],
            details={name: np.where(defined, d, np.nan) for name, d in answer.details.items()},
        )

    def _sample(
        self, training: Training, names: Sequence[str], excluded: Mapping[int, str] | None = None
    ) -> Sample:
        values = training.values[:, 0]
        if self.options.log and values.min() <= 0:
            raise MolgaugeError(f"option log needs positive values, and one is {values.min():g}")
        responses = np.log10(values) if self.options.log else values
        return Sample.of(training, self.descriptors, names, responses, excluded or {})

    def _most_terms(self, pool: Sample) -> int:
        """Fewer in a small set, where some descriptors would fit by chance."""
        return max(min(self.options.terms, len(pool.rows) // _ROWS_PER_TERM, len(pool.names)), 1)

    def _outcome(
        self,
        sample: Sample,
        state: State,
        tables: Mapping[str, DiagnosticTable],
        diagnostics: Sequence[str],
    ) -> Fit:
        """`diagnostics` names the details of an answer that are kept for the training rows."""
        inputs = sample.inputs
        state = {**state, "inputs": inputs._asdict()}
        fitted = self._estimates(state, sample.values)
        ranges = {
            "descriptor": inputs.names,
            "lowest": inputs.lowest.tolist(),
            "highest": inputs.highest.tolist(),
        }
        rows = {"fitted": fitted.values} | {name: fitted.details[name] for name in diagnostics}
        return Fit(state, None, {**tables, "descriptors": ranges}, rows, sample.left_out)


class StepwiseEstimator(DescriptorEstimator):
    options: StepwiseOptions

    def _selected(self, training: Training, excluded: Mapping[int, str] | None = None) -> Sample:
        options = self.options
        sample = self._sample(training, options.descriptors, excluded)
        if len(sample.names) <= options.terms:
            return sample
        pool = sample.candidates(_TWINS)
        most = self._most_terms(pool)
        return pool.only(
            stepwise(pool.matrix, pool.response, most, options.collinear, options.least_r2)
        )


def graded(values: Floats, borderline: float, outside: float, reason: str) -> Iterator[Flag]:
    """Flags for values above two limits. `reason` has a `{}` for the limit."""
    far = values > outside
    yield Flag(far, Verdict.OUTSIDE, reason.format(f"{outside:.3g}"))
    yield Flag((values > borderline) & ~far, Verdict.BORDERLINE, reason.format(f"{borderline:.3g}"))


def leverage_flags(relative: Floats) -> Iterator[Flag]:
    """Borderline above the customary three times the training mean, and outside at thrice that."""
    return graded(relative, 3, 9, "its leverage is over {} times the training mean")
