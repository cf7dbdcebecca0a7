"""The `mlp` estimator."""

from dataclasses import dataclass, replace
from functools import partial
from itertools import product

import numpy as np

from molgauge import (
    DiagnosticTable,
    Estimates,
    Fit,
    Flag,
    Molecules,
    MolgaugeError,
    State,
    Training,
    Verdict,
    option,
)
from molgauge_estimators.linear import Equation, least_squares
from molgauge_estimators.qspr.base import StepwiseEstimator, StepwiseOptions, leverage_flags
from molgauge_estimators.qspr.pruning import standardised
from molgauge_estimators.qspr.sample import Inputs
from molgauge_gm.least_squares import Cost
from molgauge_gm.perceptron import RULES, Perceptron, stop_early
from molgauge_structures import Bools, Floats, Ints

_FOLDS = 5
_MOST_WEIGHTS = 2000
_LEVENBERG_MARQUARDT = "levenberg-marquardt"
_ANY, _CARBONYLS = "any", "aldehydes-and-ketones"
_RULES = {
    _LEVENBERG_MARQUARDT: ("Levenberg-Marquardt", "Few large steps; the best for a small network."),
    "gradient": ("Gradient descent", "Plain back-propagation."),
    "momentum": ("With momentum", "Gradient descent that keeps part of the last step."),
    "adaptive": ("With an adaptive rate", "Gradient descent whose steps grow while they help."),
    "adaptive-momentum": ("With momentum and an adaptive rate", "Both of these together."),
}
_FAMILIES = {
    _ANY: ("Any", "Every molecule."),
    _CARBONYLS: ("Aldehydes and ketones", "Only saturated and acyclic ones, with one C=O."),
}
_FOREIGN = "not a saturated acyclic aldehyde or ketone"


@dataclass(frozen=True)
class PerceptronOptions(StepwiseOptions):
    hidden: tuple[int, ...] = option(
        (4, 6, 8),
        "Hidden neurons. Of several sizes, the validation error chooses one.",
        minimum=1,
        maximum=48,
        title="Hidden neurons",
    )
    rule: str = option(
        _LEVENBERG_MARQUARDT,
        "How the weights are moved at each step.",
        choices=_RULES,
        title="Training rule",
        advanced=True,
    )
    starts: int = option(
        1,
        "Random starts for each fold and size.",
        minimum=1,
        maximum=100,
        title="Random starts",
        advanced=True,
    )
    epochs: int = option(
        1000,
        "The most training steps.",
        minimum=1,
        maximum=100_000,
        title="Most training steps",
        advanced=True,
    )
    patience: int = option(
        0,
        "Steps without a better validation error that end training; "
        "0 takes 6 for Levenberg-Marquardt and 100 for the rules with smaller steps.",
        minimum=0,
        maximum=100_000,
        unit="steps",
        advanced=True,
    )
    decay: tuple[float, ...] = option(
        (0.01, 0.3),
        "Weight decay, chosen among these like the size.",
        minimum=0,
        maximum=1000,
        title="Weight decay",
        advanced=True,
    )
    family: str = option(
        _ANY,
        "Learn from and answer only this family: saturated and acyclic, with one C=O.",
        choices=_FAMILIES,
        title="Family of molecules",
        advanced=True,
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if not (self.hidden and self.decay):
            raise MolgaugeError("options hidden and decay each need at least one value")


class MultilayerPerceptron(StepwiseEstimator):
    """A small back-propagation network on a few descriptors, trained with early stopping.

    After Cheng and Zhang's 3-6-1 network for the boiling points of aldehydes and ketones. Each
    fifth of the rows stops the training of one network, and the five networks are averaged.
    The shipped model answers for saturated acyclic aldehydes and ketones only.
    """

    id = "mlp"
    title = "Multilayer Perceptron"
    Options = PerceptronOptions
    options: PerceptronOptions

    def predict(self, molecules: Molecules) -> Estimates:
        answer, foreign = super().predict(molecules), self._foreign(molecules)
        return replace(answer, flags=[Flag(foreign, Verdict.REFUSED, _FOREIGN), *answer.flags])

    def fit(self, training: Training) -> Fit:
        foreign = np.flatnonzero(self._foreign(training.molecules)).tolist()
        sample = self._selected(training, dict.fromkeys(foreign, _FOREIGN))
        weights = (len(sample.names) + 2) * max(self.options.hidden) + 1
        if weights > _MOST_WEIGHTS:
            raise MolgaugeError(
                f"a network of {weights:,} weights is over the limit of {_MOST_WEIGHTS:,}; "
                "lower option terms or hidden"
            )
        standard, response = sample.inputs.standard(sample.matrix), sample.response
        settings = list(product(sorted(set(self.options.hidden)), sorted(set(self.options.decay))))
        train = partial(self._train, standard, standardised(response), sample.folds(_FOLDS))
        trained = training.workers.map(partial(train, training.seed), settings, "Training")
        errors = [float(response.std() * error) for _, error in trained]
        best = int(np.argmin(errors))
        linear = least_squares(sample.matrix, response)
        state = {
            "networks": trained[best][0],
            "response": [response.mean(), response.std()],
            "linear": linear.equation._asdict(),
            "mean leverage": float(linear.leverage.mean()),
        }
        table: DiagnosticTable = {
            "hidden": [hidden for hidden, _ in settings],
            "decay": [decay for _, decay in settings],
            "early-stopping RMSE": errors,
            "chosen": [index == best for index in range(len(settings))],
        }
        return self._outcome(sample, state, {"hidden sizes": table}, ["leverage"])

    def _train(
        self,
        standard: Floats,
        targets: Floats,
        fold_of: Ints,
        seed: int,
        setting: tuple[int, float],
    ) -> tuple[Floats, float]:
        """A network for each fold, and their RMS error on the rows that stopped them."""
        (hidden, decay), options = setting, self.options
        generator = np.random.default_rng([seed, hidden])
        patience = options.patience or (6 if options.rule == _LEVENBERG_MARQUARDT else 100)
        networks, squares = [], 0.0
        for stopping in (fold_of == fold for fold in np.unique(fold_of)):
            network = Perceptron(standard[~stopping])
            error = partial(Perceptron(standard[stopping]).squared_error, targets[stopping])
            results = []
            for _ in range(options.starts):
                start = network.random_start(hidden, generator)
                steps = RULES[options.rule](network, targets[~stopping], start, Cost(decay))
                results.append(stop_early(steps, start, error, options.epochs, patience))
            parameters, least = min(results, key=lambda result: result[1])
            networks.append(parameters)
            squares += least
        return np.array(networks), float(np.sqrt(squares / len(targets)))

    def _respond(self, state: State, matrix: Floats) -> Estimates:
        network = Perceptron(Inputs(**state["inputs"]).standard(matrix))
        mean, deviation = state["response"]
        outputs = mean + deviation * np.array([network.outputs(p) for p in state["networks"]])
        leverage = Equation(**state["linear"]).leverage(matrix)
        flags = list(leverage_flags(leverage / state["mean leverage"]))
        return Estimates(outputs.mean(axis=0), outputs.std(axis=0), flags, {"leverage": leverage})

    def _foreign(self, molecules: Molecules) -> Bools:
        if self.options.family == _ANY:
            return np.zeros(len(molecules), bool)
        return ~is_saturated_carbonyl(molecules)


def is_saturated_carbonyl(molecules: Molecules) -> Bools:
    """Whether each is an acyclic aldehyde or ketone CnH2nO."""
    graphs = molecules.graphs

    def count(atoms: Floats | Bools) -> Floats:
        return np.bincount(graphs.molecule, atoms, len(molecules)).astype(float)

    carbons = count(graphs.element == 6)
    oxo = count((graphs.element == 8) & (graphs.degree == 1) & (graphs.hydrogens == 0))
    # The C=O takes the formula's only degree of unsaturation, which leaves none for a ring.
    saturated = count(graphs.hydrogens.astype(float)) == 2 * carbons
    return np.asarray(
        (oxo == 1) & (graphs.sizes == carbons + 1) & saturated & ~molecules.is_polymer
    )
