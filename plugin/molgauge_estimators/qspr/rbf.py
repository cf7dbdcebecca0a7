"""The `rbf-network` estimator."""

from dataclasses import dataclass
from functools import partial

import numpy as np
lazy from scipy.spatial.distance import cdist

from molgauge import Estimates, Fit, MolgaugeError, State, Training, option
from molgauge_estimators.qspr.base import (
    StepwiseEstimator,
    StepwiseOptions,
    graded,
    leverage_flags,
)
from molgauge_estimators.qspr.sample import Inputs
from molgauge_gm.radial_basis import OutputLayer, activations, grow
from molgauge_structures import Bools, Floats, Ints

_FOLDS = 5
_NEURONS_PER_ROW = 0.3
_MOST_CANDIDATES = 1000
_DECAYS = (1e-8, 1e-6, 1e-4, 1e-2)


@dataclass(frozen=True)
class RadialOptions(StepwiseOptions):
    spreads: tuple[float, ...] = option(
        (2.0, 4.0, 8.0, 16.0),
        "Widths of a neuron to try, in standard deviations of the descriptors.",
        minimum=0.01,
        maximum=1000,
        title="Widths of a neuron",
        advanced=True,
    )
    neurons: int = option(
        150,
        "The most neurons; never over 30 % of the rows.",
        minimum=1,
        maximum=_MOST_CANDIDATES,
        title="Most neurons",
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.spreads:
            raise MolgaugeError("option spreads needs at least one width")


@dataclass(frozen=True)
class _Problem:
    distances: Floats
    """From each row to each candidate centre."""
    candidates: Ints
    response: Floats
    most: int

    def grown(self, spread: float, rows: Bools) -> tuple[Ints, Floats]:
        """The centres that these rows choose among themselves, and their outputs on all rows."""
        own = rows[self.candidates]
        outputs = activations(self.distances[:, own], spread)
        order = grow(outputs[rows], self.response[rows], self.most)
        return self.candidates[own][order], outputs[:, order]

    def errors(self, fold_of: Ints, spread: float) -> Floats:
        """Shape (decays, sizes): the mean absolute error on rows held out of the growth."""
        total = np.zeros((len(_DECAYS), self.most))
        for held in (fold_of == fold for fold in np.unique(fold_of)):
            _, outputs = self.grown(spread, ~held)
            for index, decay in enumerate(_DECAYS if outputs.size else ()):
                layer = OutputLayer.fit(outputs[~held], self.response[~held], decay)
                errors = np.abs(layer.predictions(outputs[held]).T - self.response[held]).sum(1)
                total[index] += np.pad(errors, (0, self.most - len(errors)), "edge")
        return total / len(fold_of)


class RadialBasisNetwork(StepwiseEstimator):
    """A network of Gaussian neurons, each centred on a training molecule, added one at a time.

    The method of *Comparison between Multi-Linear- and Radial-Basis-Function-Neural-Network-Based
    QSPR Models*, on the descriptors that `mlr` would select. The neurons' width and number are
    chosen by cross-validation. A molecule far from every centre is outside the domain.
    """

    id = "rbf-network"
    title = "RBF Network"
    Options = RadialOptions
    options: RadialOptions

    def fit(self, training: Training) -> Fit:

        sample, spreads = self._selected(training), self.options.spreads
        standard, response = sample.inputs.standard(sample.matrix), sample.response
        rows = len(response)
        candidates = np.random.default_rng(training.seed).permutation(rows)[:_MOST_CANDIDATES]
        most = min(self.options.neurons, int(_NEURONS_PER_ROW * rows))
        problem = _Problem(cdist(standard, standard[candidates]), candidates, response, most)
        trial = partial(problem.errors, sample.folds(_FOLDS))
        errors = np.array(training.workers.map(trial, spreads, "Choosing the spread"))
        decays, sizes = np.divmod(errors.reshape(len(spreads), -1).argmin(axis=1), most)
        best = int(errors.min(axis=(1, 2)).argmin())

        centres, outputs = problem.grown(spreads[best], np.ones(rows, bool))
        centres, outputs = centres[: sizes[best] + 1], outputs[:, : sizes[best] + 1]
        layer = OutputLayer.fit(outputs, response, _DECAYS[decays[best]])
        state = {
            "centres": standard[centres],
            "spread": spreads[best],
            "layer": layer._asdict(),
            "mean leverage": float(layer.leverage(outputs).mean()),
            "reach": float(cdist(standard, standard[centres]).min(axis=1).max()),
        }
        table = {
            "spread": list(spreads),
            "neurons": (sizes + 1).tolist(),
            "decay": [_DECAYS[index] for index in decays],
            "inner MAE": errors.min(axis=(1, 2)).tolist(),
            "chosen": [index == best for index in range(len(spreads))],
        }
        return self._outcome(sample, state, {"spreads": table}, ["leverage"])

    def _respond(self, state: State, matrix: Floats) -> Estimates:

        distances = cdist(Inputs(**state["inputs"]).standard(matrix), state["centres"])
        layer, outputs = OutputLayer(**state["layer"]), activations(distances, state["spread"])
        leverage, nearest = layer.leverage(outputs), distances.min(axis=1)
        reach = state["reach"] + 1e-9
        flags = [
            *graded(nearest, reach, 1.5 * reach, "it is over {} from the nearest neuron's centre"),
            *leverage_flags(leverage / state["mean leverage"]),
        ]
        # Far from every centre the neurons fall silent, and the leverage stops growing.
        spread = np.sqrt(leverage + np.maximum(nearest - reach, 0) ** 2)
        details = {"leverage": leverage, "distance to the nearest centre": nearest}
        return Estimates(layer.predictions(outputs)[:, -1], spread, flags, details)
