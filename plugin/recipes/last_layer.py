"""Bayesian regression on a network's last layer, for rows too few and too noisy to train it all."""

from dataclasses import dataclass

import numpy as np

from molgauge_estimators.unrooted.fitting import TrainingSet
from molgauge_gm.unrooted import Featurised, Network
from molgauge_structures import Floats

_ROUNDS = 12
_TAILS = 3
"""The degrees of freedom of the errors' t distribution."""
_FIRST_SIZE, _LEVEL_SIZE, _HINT_SIZE = 0.02, 0.05, 0.5
"""Standard deviations before any data: of all the features' effect, a constant, a hint's weight."""


@dataclass(frozen=True)
class LastLayer:
    """The ways in which some outputs of a network may be corrected."""

    network: Network
    columns: list[int]
    """Of the outputs."""
    basis: Floats
    """Shape (features, ways). The first `known` ways have a size that is not estimated."""
    known: int

    @classmethod
    def of(
        cls, network: Network, columns: list[int], hints: Floats, population: Featurised
    ) -> LastLayer:
        """`hints` holds the weights of side outputs, of which any share may be added.

        Each feature is standardised over a `population` of typical structures.
        """
        features = _features(network, population, columns)
        mean, deviation = features.mean(axis=0), features.std(axis=0)
        varies = deviation > 1e-4
        constant = np.argmax(~varies * np.abs(mean))
        level = np.eye(len(mean))[:, [constant]] / mean[constant]
        free = np.eye(len(mean))[:, varies] / deviation[varies] / np.sqrt(varies.sum())
        ways = np.hstack([_HINT_SIZE * hints, free])
        basis = np.hstack([_LEVEL_SIZE * level, ways - level * (mean @ ways)])
        return cls(network, columns, basis, known=1 + hints.shape[1])

    def fitted(self, data: TrainingSet) -> Network:
        """Gauss and Newton's steps, with a value's weight as its precision but for a factor.

        That factor for each target, and the size of each output's correction, are those that make
        the values most likely (MacKay's updates). So nothing is left to be chosen by hand.
        """
        trainer, observed = data.trainer(self.network.rounds), data.observations
        everyone, target = np.arange(len(data.molecules)), observed.target
        ways = _features(self.network, trainer.molecules, self.columns) @ self.basis
        before, _ = self.network.predict(trainer.molecules.batches())
        is_free = np.arange(ways.shape[1]) >= self.known
        sizes = np.tile(np.where(is_free, _FIRST_SIZE, 1.0), (len(self.columns), 1))
        moves, trust = np.zeros_like(sizes), np.ones(len(target))
        noise, doubt = np.full(target.max() + 1, 25.0), np.zeros(len(target))
        for step in range(_ROUNDS):
            outputs = before.copy()
            outputs[:, self.columns] += ways @ moves.T
            values, slopes = trainer.readout.linearised(outputs, everyone, observed)
            errors = observed.value - values
            if step:
                squares = observed.weight * (errors**2 + doubt)
                trust = (_TAILS + 1) / (_TAILS + squares / noise[target])
                noise = np.bincount(target, trust * squares) / np.bincount(target)
            design = np.hstack([slopes[:, [c]] * ways[observed.molecule] for c in self.columns])
            weighted = design.T * (observed.weight * trust / noise[target])
            covariance = np.linalg.inv(weighted @ design + np.diag(sizes.ravel() ** -2))
            moves = covariance @ (weighted @ (errors + design @ moves.ravel()))
            moves, doubt = moves.reshape(sizes.shape), (design @ covariance * design).sum(axis=1)
            settled = 1 - covariance.diagonal().reshape(sizes.shape) / sizes**2
            variance = (moves[:, is_free] ** 2).sum(axis=1) / settled[:, is_free].sum(axis=1)
            sizes[:, is_free] = np.sqrt(variance)[:, None]
        out = self.network.weights["out"].copy()
        out[:, self.columns] += self.basis @ moves.T
        return Network({**self.network.weights, "out": out}, self.network.growth)


def _features(network: Network, molecules: Featurised, columns: list[int]) -> Floats:
    """What the last weights of some outputs multiply: 0 for a feature that one does not see."""
    heads = (network.forward(batch)[1] for batch in molecules.batches())
    seen = [head.features * head.gains[:, columns].min(axis=1) for head in heads]
    return np.vstack(seen, dtype=float)
