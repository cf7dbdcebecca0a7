"""A whole network: its weights, its answers, and how far a molecule lies from what it has seen."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from molgauge_gm.unrooted.atom_features import ATOM_FEATURES, BOND_KINDS
from molgauge_gm.unrooted.batches import Batch
from molgauge_gm.unrooted.dropout import Dropout
from molgauge_gm.unrooted.head import SHAPED, SIZE_TERMS, Head
from molgauge_gm.unrooted.message_passing import MessagePassing, Weights
from molgauge_gm.unrooted.shape_features import SHAPE_FEATURES
from molgauge_structures import Bools, Floats, Ints

_RIDGE = 1e-4


class Size(NamedTuple):
    """Of a network."""

    width: int
    """Of an atom's state."""
    rounds: int
    channels: int
    """Of the vector that is averaged over atoms."""
    hidden: int
    """The units of each layer in the head."""
    deeper: int = 0
    """The layers in the head after the first."""


@dataclass(frozen=True)
class Network:
    weights: Weights
    growth: Ints
    """Of each output with the size of the molecule."""

    @classmethod
    def random(cls, size: Size, growth: Ints, seen: Bools, random: np.random.Generator) -> Network:
        """A start for training, with outputs of 0. Atom features not `seen` will have no effect."""
        width, rounds, channels, hidden, deeper = size
        inputs, shaped = channels + SIZE_TERMS, hidden * (growth == SHAPED).any()

        def normal(*shape: int, gain: float) -> Floats:
            return random.normal(0, gain / max(shape[-2], 1) ** 0.5, shape).astype(np.float32)

        weights = {
            "embed": normal(ATOM_FEATURES, width, gain=1) * seen[:, None],
            "own": normal(rounds, width, width, gain=0.5),
            "send": normal(rounds, width, width, gain=0.25),
            "gates": normal(rounds, BOND_KINDS + 1, width, gain=0),
            "update": normal(rounds, width, width, gain=0.25),
            "emit": normal(width, channels, gain=0.15),
            "skip": normal(ATOM_FEATURES, channels, gain=0),
            "ends": normal(1, channels, gain=0),
            "hidden": normal(inputs, hidden, gain=0.5),
            "deeper": normal(deeper, hidden, hidden, gain=0.3),
            "shaped": normal(inputs + SHAPE_FEATURES, shaped, gain=0.5),
            "shaped deeper": normal(deeper, shaped, shaped, gain=0.3),
            "out": normal(inputs + hidden + 1 + channels + shaped, len(growth), gain=0),
        }
        for name in ("hidden", "shaped"):
            weights[name][channels] = 0  # being a polymer means nothing until one is seen
        return cls(weights, growth)

    @property
    def rounds(self) -> int:
        return len(self.weights["own"])

    @property
    def has_seen_polymers(self) -> bool:
        return bool(np.abs(self.weights["hidden"][self.weights["ends"].size]).max() > 1e-3)

    def forward(
        self, batch: Batch, of_atoms: Dropout | None = None, of_shapes: Dropout | None = None
    ) -> tuple[MessagePassing, Head]:
        atoms = MessagePassing(self.weights, batch, of_atoms)
        return atoms, Head(self.weights, self.growth, atoms.means, batch, of_shapes)

    def backward(self, atoms: MessagePassing, head: Head, d_outputs: Floats) -> Weights:
        """The gradient of the weights, given that of the outputs of a pass from `forward`."""
        of_head, d_means = head.backward(d_outputs.astype(head.outputs.dtype))
        return of_head | atoms.backward(d_means)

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
        of a molecule of the same shape that is made of reference atoms.
        """
        atoms, head = self.forward(batch)
        sizes = batch.sizes[:, None]
        moves = (atoms.vectors[atoms.row] - reference) / sizes[atoms.molecule]
        start = reference + atoms.ends / sizes
        shares = np.zeros((len(moves), head.outputs.shape[1]))
        for along in (np.arange(steps) + 0.5) / steps:
            means = (start + along * (atoms.means - start)).astype(atoms.means.dtype)
            on_way = Head(self.weights, self.growth, means, batch)
            for output, unit in enumerate(np.eye(shares.shape[1], dtype=means.dtype)):
                _, slopes = on_way.backward(np.tile(unit, (len(means), 1)))
                shares[:, output] += (slopes[atoms.molecule] * moves).sum(axis=1) / steps
        return shares

    def mean_atom(self, batches: Sequence[Batch]) -> Floats:
        passes = (MessagePassing(self.weights, batch) for batch in batches)
        sums = [(each.vectors[each.row].sum(axis=0), len(each.row)) for each in passes]
        return np.asarray(sum(total for total, _ in sums) / sum(count for _, count in sums))


def whitening(features: Floats) -> Floats:
    """W such that |x W| is the Mahalanobis distance from these rows: √(leverage), near 1."""
    rows, size = max(len(features), 1), features.shape[1]  # a fold may hold all of a rare target
    moments = features.T.astype(float) @ features / rows
    lower = np.linalg.cholesky(size * (moments + (_RIDGE + 0.01 / rows) * np.eye(size)))
    return np.linalg.inv(lower).T.astype(np.float32)
