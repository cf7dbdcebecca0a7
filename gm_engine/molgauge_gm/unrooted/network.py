"""A whole network: its weights, its answers, and how far a molecule lies from what it has seen."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from molgauge_gm.unrooted.atoms import Atoms, Weights
from molgauge_gm.unrooted.batches import Batch
from molgauge_gm.unrooted.head import GAIN, INTENSIVE, SIZE_TERMS, Head
from molgauge_gm.unrooted.labels import BOND_KINDS, LABELS
from molgauge_gm.unrooted.readout import Readout
from molgauge_structures import Bools, Floats

_RIDGE = 1e-4


@dataclass(frozen=True)
class Network:
    weights: Weights
    readout: Readout

    @classmethod
    def random(
        cls, width: int, rounds: int, readout: Readout, seen: Bools, random: np.random.Generator
    ) -> Network:
        """A start for training. Labels that are not `seen` in it will have no effect."""
        channels, outputs = width // 2, len(readout.growth)

        def normal(*shape: int, gain: float) -> Floats:
            return random.normal(0, gain / shape[-2] ** 0.5, shape).astype(np.float32)

        weights = {
            "embed": normal(LABELS, width, gain=1) * seen[:, None],
            "own": normal(rounds, width, width, gain=0.5),
            "send": normal(rounds, width, width, gain=0.25),
            "gates": normal(rounds, BOND_KINDS + 1, width, gain=0),
            "update": normal(rounds, width, width, gain=0.25),
            "emit": normal(width, channels, gain=0.15),
            "skip": normal(LABELS, channels, gain=0),
            "ends": normal(1, channels, gain=0),
            "hidden": normal(channels + SIZE_TERMS, width, gain=0.5),
            "out": normal(width + 2 * channels + SIZE_TERMS + 1, outputs, gain=0),
        }
        weights["hidden"][channels] = 0  # being a polymer means nothing until one is seen
        # Refraction and volume start as plain sums over atoms, each of a channel of its own.
        sums = np.flatnonzero(readout.growth == INTENSIVE)[:channels]
        weights["out"][np.arange(len(sums)), sums] = 1 / GAIN
        return cls(weights, readout)

    def forward(self, batch: Batch) -> tuple[Atoms, Head]:
        atoms = Atoms(self.weights, batch)
        growth = self.readout.growth
        return atoms, Head(self.weights, growth, atoms.means, batch.sizes, batch.is_polymer)

    def gradient(self, atoms: Atoms, head: Head, d_targets: Floats) -> Weights:
        """Of the weights, given that of the targets in a pass from `forward`."""
        of_head, d_means = head.back(self.readout.back(d_targets, head.outputs))
        return of_head | atoms.back(d_means)

    def predict(self, batches: Sequence[Batch]) -> tuple[Floats, Floats]:
        """Each molecule's outputs, and the features on which its leverage is measured."""
        outputs, features = [], []
        for batch in batches:
            _, head = self.forward(batch)
            outputs.append(head.outputs)
            features.append(head.intensive)
        return np.vstack(outputs).astype(float), np.vstack(features)

    def shares(self, batch: Batch, reference: Floats, steps: int = 8) -> Floats:
        """Shape (atoms, outputs): what each atom changes by not being the `reference` atom.

        These are integrated gradients, so a molecule's shares add up to its outputs less those
        of a molecule of as many reference atoms.
        """
        atoms, head = self.forward(batch)
        sizes = batch.sizes[:, None]
        moves = (atoms.vectors[atoms.row] - reference) / sizes[atoms.molecule]
        start = reference + atoms.ends / sizes
        shares = np.zeros((len(moves), head.outputs.shape[1]))
        for along in (np.arange(steps) + 0.5) / steps:
            means = (start + along * (atoms.means - start)).astype(atoms.means.dtype)
            on_way = Head(self.weights, self.readout.growth, means, batch.sizes, batch.is_polymer)
            for output, unit in enumerate(np.eye(shares.shape[1], dtype=means.dtype)):
                _, slopes = on_way.back(np.tile(unit, (len(means), 1)))
                shares[:, output] += (slopes[atoms.molecule] * moves).sum(axis=1) / steps
        return shares

    def mean_atom(self, batches: Sequence[Batch]) -> Floats:
        passes = (Atoms(self.weights, batch) for batch in batches)
        return np.asarray(np.vstack([each.vectors[each.row] for each in passes]).mean(axis=0))


def whitening(features: Floats) -> Floats:
    """W such that |x W| is the Mahalanobis distance from these rows: √(leverage), near 1."""
    rows, size = max(len(features), 1), features.shape[1]  # a fold may hold all of a rare target
    moments = features.T.astype(float) @ features / rows
    lower = np.linalg.cholesky(size * (moments + (_RIDGE + 0.01 / rows) * np.eye(size)))
    return np.linalg.inv(lower).T.astype(np.float32)
