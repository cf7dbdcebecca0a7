"""A fitted model's networks, which answer together."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from molgauge import Estimates, Flag, Molecules, State, Verdict
from molgauge_estimators.unrooted.laws import Laws
from molgauge_gm.unrooted import Inputs, Network
from molgauge_gm.unrooted.batches import Batch
from molgauge_gm.unrooted.network import whitening
from molgauge_structures import Bools, Floats

type Member = Mapping[str, Any]
"""One network as a model file holds it."""

_ENOL = "a 1,3-dicarbonyl, whose share of enol is uncertain"
_ENOL_SPREAD = 2
"""Their held-out errors in n are about twice those of other liquids."""


def described(network: Network, batches: Sequence[Batch], measured: Bools) -> Member:
    """A network with a summary of its training rows. `measured` is (rows, targets)."""
    _, features = network.predict(batches)
    return {
        "weights": network.weights,
        "mean_atom": network.mean_atom(batches),
        "whitening": np.array([whitening(features[rows]) for rows in measured.T]),
    }


class Committee:
    def __init__(self, state: State) -> None:
        self.laws, self.members = Laws(state["scales"]), state["members"]
        self.networks = [Network(each["weights"], self.laws.readout) for each in self.members]
        self.rounds = len(self.networks[0].weights["own"])

    def answer(self, molecules: Molecules) -> Estimates:
        inputs = self._inputs(molecules)
        outputs, spread = self.outputs(inputs)
        for column in self.laws.optical.values():
            spread[inputs.enolising, column] *= _ENOL_SPREAD
        flags = [Flag(inputs.enolising, Verdict.BORDERLINE, _ENOL, n) for n in self.laws.optical]
        return Estimates(self.laws.values(outputs, molecules), spread, flags)

    def outputs(self, inputs: Inputs) -> tuple[Floats, Floats]:
        """Averaging outputs rather than targets keeps the laws exact. The spread is √(leverage)."""
        batches, outputs, squares = inputs.batches(), [], []
        for network, member in zip(self.networks, self.members, strict=True):
            own, features = network.predict(batches)
            white = features @ member["whitening"]
            outputs.append(own)
            squares.append(np.einsum("tmf,tmf->mt", white, white))
        return np.mean(outputs, axis=0), np.sqrt(np.mean(squares, axis=0, dtype=float))

    def shares(self, molecules: Molecules, steps: int = 8) -> Floats:
        """Shape (atoms, targets): what each atom adds by not being an average training atom."""
        inputs, owner = self._inputs(molecules), molecules.graphs.molecule
        batch = inputs.batch(np.arange(len(molecules)))
        pairs = zip(self.networks, self.members, strict=True)
        moves = np.mean([each.shares(batch, member["mean_atom"]) for each, member in pairs], axis=0)
        whole_move = np.add.reduceat(moves, molecules.graphs.first_atom[:-1])
        outputs, _ = self.outputs(inputs)
        shares = np.zeros((len(moves), len(self.laws.laws)))
        for back in (np.arange(steps) + 0.5) / steps:
            on_way = outputs - back * whole_move
            for output, nudge in enumerate(1e-4 * np.eye(outputs.shape[1])):
                up, down = (self.laws.values(on_way + each, molecules) for each in (nudge, -nudge))
                shares += (up - down)[owner] / 2e-4 * moves[:, [output]] / steps
        return shares

    def network_for(self, index: int, laws: Laws) -> Network:
        """A member, to go on training under other laws. Outputs that it lacks start from 0."""
        weights = self.networks[index % len(self.networks)].weights
        same = np.equal.outer(np.array(self.laws.outputs), np.array(laws.outputs))
        return Network({**weights, "out": weights["out"] @ same.astype(np.float32)}, laws.readout)

    def _inputs(self, molecules: Molecules) -> Inputs:
        return Inputs(molecules.graphs, molecules.is_polymer, self.rounds)
