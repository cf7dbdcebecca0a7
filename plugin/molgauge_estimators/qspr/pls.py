"""The `pls` and `pls-consensus` estimators."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from molgauge import (
    CONSENSUS_RULES,
    Estimates,
    Fit,
    Flag,
    MolgaugeError,
    State,
    Training,
    Verdict,
    consensus_weights,
    option,
    weighted_consensus,
)
from molgauge_estimators.qspr import genetic
from molgauge_estimators.qspr.base import (
    DescriptorEstimator,
    DescriptorOptions,
    graded,
    leverage_flags,
    terms_option,
)
from molgauge_estimators.qspr.latent import LatentModel, Reading, fit_latent
from molgauge_estimators.qspr.reliability import POOR
from molgauge_estimators.qspr.sample import Inputs, Sample
from molgauge_structures import Floats, Ints

_COMMON = ("Mi", "MLFER_E", "B01[O-Si]")
PUBLISHED = (
    ((*_COMMON, "SpPosA_D/Dt", "Mp", "B01[C-F]"), 3),
    ((*_COMMON, "SpMaxA_D/Dt", "nCIC", "SpMax_EA(bo)"), 4),
    ((*_COMMON, "SpPosA_D/Dt", "Mp", "TI1_L"), 3),
    ((*_COMMON, "SpPosA_D/Dt", "Eta_betaP_A", "piPC10"), 3),
)
"""The paper's four models: descriptors, and the number of latent variables."""

_COLLINEAR = 0.9
_INNER_FOLDS = 10


@dataclass(frozen=True)
class LatentOptions(DescriptorOptions):
    terms: int = terms_option(6)
    components: int = option(
        0,
        "Latent variables; 0 lets leave-one-out choose.",
        minimum=0,
        maximum=100,
        title="Latent variables (0 for automatic)",
    )
    runs: int = option(
        4,
        "Runs of the genetic selection.",
        minimum=1,
        maximum=100,
        title="Runs of the genetic selection",
        advanced=True,
    )
    generations: int = option(
        30,
        "Generations of a run.",
        minimum=1,
        maximum=10_000,
        title="Generations of a run",
        advanced=True,
    )
    reliability: tuple[float, ...] = option(
        (0.5, 0.0, 0.5),
        "Weights in the reliability indicator of nearby errors, descriptors and response.",
        minimum=0,
        maximum=1,
        title="Weights of the reliability indicator",
        advanced=True,
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if len(self.reliability) != 3 or not any(self.reliability):
            raise MolgaugeError("option reliability takes three weights, not all 0")


@dataclass(frozen=True)
class SingleOptions(LatentOptions):
    published: int = option(
        0,
        "Refit the paper's model 1, 2, 3 or 4, whatever the descriptors option; 0 does not.",
        minimum=0,
        maximum=len(PUBLISHED),
        title="Published model to refit (0 for none)",
        advanced=True,
    )


@dataclass(frozen=True)
class ConsensusOptions(LatentOptions):
    models: int = option(
        4,
        "Models to select.",
        minimum=2,
        maximum=10,
        title="Models to select",
        when=("published", (False,)),
    )
    published: bool = option(
        False, "Refit the paper's four models, and select none.", title="Refit the published models"
    )
    rule: str = option(
        "CM2",
        "CM0: mean of all models; CM1: of those with training compounds nearby; "
        "CM2: weighted by their errors there; CM3: the best of them.",
        choices=CONSENSUS_RULES,
        after_training=True,
        title="Consensus rule",
    )


class _LatentEstimator(DescriptorEstimator):
    """One PLS model is a consensus of one."""

    options: LatentOptions

    @abstractmethod
    def _weights(self, each: Reading) -> Floats:
        """Each model's share, from readings of shape (models, compounds)."""

    def _fit(
        self, training: Training, published: Sequence[tuple[Sequence[str], int]], models: int
    ) -> Fit:
        names = [name for each, _ in published for name in each] or self.options.descriptors
        sample = self._sample(training, names)
        if published:
            sets = [np.array([sample.names.index(name) for name in each]) for each, _ in published]
        elif len(sample.names) <= self.options.terms:
            sets = [np.arange(len(sample.names))]
        else:
            pool = sample.candidates(_COLLINEAR)
            chosen = genetic.diverse(self._ranked_sets(pool), models)
            sample = pool.only(used := np.unique(chosen))
            sets = list(np.searchsorted(used, chosen))
        counts = [count for _, count in published] or [0] * len(sets)
        fits = [
            fit_latent(sample, columns, self.options.components or count)
            for columns, count in zip(sets, counts, strict=True)
        ]
        tables = {
            name if models == 1 else f"{name} of model {number}": table
            for number, (_, own) in enumerate(fits, 1)
            for name, table in own.items()
        }
        state = {"models": [model._asdict() for model, _ in fits]}
        return self._outcome(sample, state, tables, ["leverage", "DModX"])

    def _ranked_sets(self, pool: Sample) -> Ints:
        matrix, response, size = pool.matrix, pool.response, self._most_terms(pool)
        generator = np.random.default_rng(pool.training.seed)
        effort = self.options.runs, self.options.generations
        winners = genetic.pooled_winners(matrix, response, size, *effort, generator)
        fold_of = pool.folds(_INNER_FOLDS)
        return winners[
            genetic.double_cross_validation(matrix[:, winners], response, size, fold_of, generator)
        ]

    def _respond(self, state: State, matrix: Floats) -> Estimates:
        standard = Inputs(**state["inputs"]).standard(matrix)
        readings = [
            LatentModel(**model).read(standard, self.options.reliability)
            for model in state["models"]
        ]
        each = Reading(*np.stack(readings, axis=1))
        weights = self._weights(each)
        joint = Reading(*(weighted_consensus(field, weights) for field in each))
        flags = [
            *graded(joint.relative_dmodx, 1, 2, "its ratio of DModX to the 95 % limit is above {}"),
            *leverage_flags(joint.relative_leverage),
            Flag(joint.reliability < POOR, Verdict.OUTSIDE, "its reliability indicator is bad"),
            Flag(
                np.flatnonzero(np.isnan(each.local_error).all(axis=0)),
                Verdict.OUTSIDE,
                "fewer than three training compounds have descriptors near its own",
            ),
        ]
        extrapolation = 1 + joint.relative_leverage + joint.relative_dmodx**2
        spread = np.sqrt(joint.usual_error**2 * extrapolation + each.value.var(axis=0))
        details = {
            "leverage": joint.leverage,
            "DModX": joint.dmodx,
            "reliability indicator": joint.reliability,
        }
        return Estimates(joint.value, spread, flags, details)


class PartialLeastSquares(_LatentEstimator):
    """Partial least squares on a few descriptors, for polymers, copolymers and molecules.

    The method of *QSPR Modeling of the Refractive Index for Diverse Polymers Using 2D
    Descriptors*: a genetic selection, then double cross-validation. It shows its equation, VIP
    and loadings, and judges each prediction by DModX, leverage and a reliability indicator.
    """

    id = "pls"
    title = "Partial Least Squares"
    Options = SingleOptions
    options: SingleOptions

    def fit(self, training: Training) -> Fit:
        number = self.options.published
        return self._fit(training, [PUBLISHED[number - 1]] if number else [], models=1)

    def _weights(self, each: Reading) -> Floats:
        return np.ones_like(each.value)


class LatentConsensus(_LatentEstimator):
    """Several PLS models on different descriptors, weighed anew for each compound.

    The intelligent consensus of *QSPR Modeling of the Refractive Index for Diverse Polymers Using
    2D Descriptors*: a model counts for more where it did well on the nearest training compounds.
    For polymers, copolymers and molecules.
    """

    id = "pls-consensus"
    title = "PLS Consensus"
    Options = ConsensusOptions
    options: ConsensusOptions

    def fit(self, training: Training) -> Fit:
        return self._fit(training, PUBLISHED if self.options.published else [], self.options.models)

    def _weights(self, each: Reading) -> Floats:
        return consensus_weights(each.value, each.local_error, self.options.rule)
