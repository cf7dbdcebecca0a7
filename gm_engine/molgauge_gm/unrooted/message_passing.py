"""The first half of a network: rounds of a node function over all bonds, and a mean over atoms."""

import numpy as np

from molgauge_gm.unrooted import layers
from molgauge_gm.unrooted.atom_features import LOUDNESS
from molgauge_gm.unrooted.batches import Batch
from molgauge_gm.unrooted.dropout import Dropout
from molgauge_structures import Floats, Ints

type Weights = dict[str, Floats]


class MessagePassing:
    """One pass over the atoms of a batch, kept so that it can be differentiated.

    `means` is (Σ positive atom vectors + a term for the molecule's ends) / atoms.
    """

    def __init__(self, weights: Weights, batch: Batch, dropout: Dropout | None = None) -> None:
        self.weights, self.batch = weights, batch
        self.rounds = []
        state = (batch.features * LOUDNESS) @ weights["embed"]
        for r in range(len(weights["own"])):
            atoms, source = batch.levels[r + 1].examples, batch.levels[r].row
            own, sent = state @ weights["own"][r], state @ weights["send"][r]
            sums = np.empty((len(atoms), own.shape[1]), own.dtype)
            layers.aggregate(sums, own, sent, weights["gates"][r], atoms, source, batch.bonds)
            active = np.empty_like(sums)
            layers.activate(active, sums)
            mask = dropout.applied(active) if dropout else None
            self.rounds.append((state, sent, sums, active, mask))
            before, state = state, active @ weights["update"][r]
            layers.add_rows(state, _each(atoms), before, source[atoms])
        last = batch.levels[len(self.rounds)]
        self.state, self.types = state, batch.levels[0].row[last.examples]
        self.vectors = state @ weights["emit"]
        layers.add_rows(self.vectors, _each(state), batch.features @ weights["skip"], self.types)
        layers.positive(self.vectors)
        self.row, self.molecule = last.row[batch.atoms], np.repeat(_each(batch.sizes), batch.sizes)
        self.ends = np.where(batch.is_polymer[:, None], np.float32(0), np.exp(weights["ends"]))
        self.means = self.ends.copy()
        layers.add_rows(self.means, self.molecule, self.vectors, self.row)
        self.means /= batch.sizes[:, None]

    def backward(self, d_means: Floats) -> Weights:
        """The gradient of the weights, given that of `means`."""
        weights, batch = self.weights, self.batch
        d = {name: np.zeros_like(weights[name]) for name in ("own", "send", "gates", "update")}
        d_totals = (d_means / batch.sizes[:, None]).astype(self.means.dtype)
        d["ends"] = (d_totals * self.ends).sum(axis=0, keepdims=True)
        d_vectors = np.zeros_like(self.vectors)
        layers.add_rows(d_vectors, self.row, d_totals, self.molecule)
        squares = self.vectors**2
        d_vectors *= squares / (squares + 1)
        d_types = np.zeros((len(batch.features), d_vectors.shape[1]), d_vectors.dtype)
        layers.add_rows(d_types, self.types, d_vectors, _each(d_vectors))
        d["skip"], d["emit"] = batch.features.T @ d_types, self.state.T @ d_vectors
        d_state = d_vectors @ weights["emit"].T
        for r, (state, sent, sums, active, mask) in reversed(list(enumerate(self.rounds))):
            atoms, source = batch.levels[r + 1].examples, batch.levels[r].row
            d["update"][r] = active.T @ d_state
            d_sums = d_state @ weights["update"][r].T
            if mask is not None:
                d_sums *= mask
            layers.activate_backward(d_sums, sums)
            d_own, d_sent = np.zeros_like(sent), np.zeros_like(sent)
            inputs = (sent, weights["gates"][r], atoms, source, batch.bonds)
            layers.aggregate_backward(d_own, d_sent, d["gates"][r], d_sums, *inputs)
            d["own"][r], d["send"][r] = state.T @ d_own, state.T @ d_sent
            d_after, d_state = d_state, d_own @ weights["own"][r].T
            d_state += d_sent @ weights["send"][r].T
            layers.add_rows(d_state, source[atoms], d_after, _each(atoms))
        d["embed"] = (batch.features * LOUDNESS).T @ d_state
        return d


def _each(items: Floats | Ints) -> Ints:
    return np.arange(len(items), dtype=np.int32)
