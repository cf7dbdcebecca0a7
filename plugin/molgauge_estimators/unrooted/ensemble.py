"""A fitted model's networks, which answer together."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from molgauge import Estimates, Flag, Molecules, State, Verdict
from molgauge_estimators.unrooted.liquid import ROOM_KELVIN
from molgauge_estimators.unrooted.readout import Readout
from molgauge_estimators.unrooted.released import ReleasedReadout, is_released, narrowed, upgraded
from molgauge_gm.unrooted import Featurised, Network, Observations
from molgauge_gm.unrooted.network import whitening
from molgauge_structures import Bools, Floats, Graphs, Ints

type StoredNetwork = Mapping[str, Any]
"""A network as a model file holds it."""
type _Pass = tuple[Bools, Floats, Floats]
"""For each molecule: whether it enolises, the outputs, and the spreads."""

_ENOL = "a 1,3-dicarbonyl, whose share of enol is uncertain"
_ENOL_SPREAD = 2
"""Their held-out errors in n are about twice those of other liquids."""
_MOVED_BY_ENOL = ("refractive_index", "molar_refraction", "polarizability")
_DIMERS = "a small acid, whose vapour holds dimers: the heat for each mole of acid may be far less"
_DIMERISING_ATOMS = 7
_SUPERCRITICAL = "no liquid exists at this temperature, which is above the predicted critical one"


def stored(
    network: Network, readout: Readout, molecules: Featurised, observations: Observations
) -> StoredNetwork:
    """A network with a summary of the molecules that it has learnt from."""
    learnt, row = np.unique(observations.molecule, return_inverse=True)
    _, features = network.predict(molecules.batches(learnt))
    family = readout.family[observations.target]
    rows = [np.unique(row[family == each]) for each in range(readout.family.max() + 1)]
    return {
        "weights": network.weights,
        "mean_atom": network.mean_atom(molecules.batches(learnt[:: 1 + len(learnt) // 2000])),
        "whitening": np.array([whitening(features[each]) for each in rows]),
    }


class Ensemble:
    """From a state, which holds `scales` as `Readout` takes them and `members` from `stored`."""

    def __init__(self, state: State) -> None:
        self.state, self.members = state, state["members"]
        self.readout: Readout | ReleasedReadout
        if is_released(state):
            self.readout = ReleasedReadout(state["scales"])
            self.members = [upgraded(each) for each in self.members]
        else:
            self.readout = Readout(state["scales"])
        self.networks = [Network(each["weights"], self.readout.growth) for each in self.members]
        self._last: tuple[list[str], _Pass] | None = None

    def featurised(self, molecules: Molecules) -> Featurised:
        return Featurised(molecules.graphs, molecules.is_polymer, self.networks[0].rounds)

    def outputs(self, molecules: Featurised) -> tuple[Floats, Floats]:
        """The mean outputs, and for each target the spread, which is √(leverage).

        Averaging outputs and not targets keeps the physics exact.
        """
        batches, outputs, squares = molecules.batches(), [], []
        for network, member in zip(self.networks, self.members, strict=True):
            own, features = network.predict(batches)
            white = features @ member["whitening"]
            outputs.append(own)
            squares.append(np.einsum("tmf,tmf->mt", white, white))
        spread = np.sqrt(np.mean(squares, axis=0, dtype=float))
        return np.mean(outputs, axis=0), spread[:, self.readout.family]

    def answer(self, molecules: Molecules, kelvin: Floats) -> Estimates:
        enolising, outputs, spread = self._passed(molecules)
        names, spread = self.readout.names, spread.copy()
        spread[np.ix_(enolising, np.isin(names, _MOVED_BY_ENOL))] *= _ENOL_SPREAD
        flags = [
            Flag(enolising, Verdict.BORDERLINE, _ENOL, n) for n in names if n in _MOVED_BY_ENOL
        ]
        if isinstance(self.readout, ReleasedReadout):
            spread = narrowed(self.state, molecules, spread)
        elif "liquid range" in self.readout.outputs:
            tau = self.readout.liquid(outputs, molecules, kelvin).tau
            for column in self.readout.of_the_liquid:
                flags.append(Flag(tau == 0, Verdict.REFUSED, _SUPERCRITICAL, names[column]))
                steepening = self.readout.transforms[column].steepening
                spread[:, column] *= (0.5 / (np.minimum(tau, 0.48) + 0.02)) ** steepening
        if (
            "vaporization_enthalpy" in names
            and self.readout.scales["vaporization_enthalpy"] is None
        ):
            acids = _small_acids(molecules.graphs)
            flags.append(Flag(acids, Verdict.BORDERLINE, _DIMERS, "vaporization_enthalpy"))
        return Estimates(self.readout.values(outputs, molecules, kelvin), spread, flags)

    def _passed(self, molecules: Molecules) -> _Pass:
        """The last batch is kept, since the host may ask about it at many temperatures."""
        last = self._last
        if last is None or last[0] != molecules.smiles:
            featurised = self.featurised(molecules)
            last = self._last = (
                [*molecules.smiles],
                (featurised.enolising, *self.outputs(featurised)),
            )
        return last[1]

    def shares(self, molecules: Molecules, steps: int = 8) -> Floats:
        """Shape (atoms, targets): what each atom adds at 20 °C by not being an average atom."""
        featurised, owner = self.featurised(molecules), molecules.graphs.molecule
        batch, kelvin = featurised.batch(np.arange(len(molecules))), np.array(ROOM_KELVIN)
        pairs = zip(self.networks, self.members, strict=True)
        moves = np.mean([each.shares(batch, member["mean_atom"]) for each, member in pairs], axis=0)
        whole_move = np.add.reduceat(moves, molecules.graphs.first_atom[:-1])
        outputs, _ = self.outputs(featurised)
        shares = np.zeros((len(moves), len(self.readout.names)))
        for back in (np.arange(steps) + 0.5) / steps:
            on_way = outputs - back * whole_move
            for output, nudge in enumerate(1e-4 * np.eye(outputs.shape[1])):
                up = self.readout.values(on_way + nudge, molecules, kelvin)
                down = self.readout.values(on_way - nudge, molecules, kelvin)
                shares += (up - down)[owner] / 2e-4 * moves[:, [output]] / steps
        return shares

    def network_for(self, index: int, readout: Readout) -> Network:
        """One of the networks, to go on training with another readout. New outputs start at 0."""
        weights = self.networks[index % len(self.networks)].weights
        same = np.equal.outer(np.array(self.readout.outputs), np.array(readout.outputs))
        return Network({**weights, "out": weights["out"] @ same.astype(np.float32)}, readout.growth)


def _small_acids(graphs: Graphs) -> Ints:
    """The small molecules with a carbon that holds both =O and OH."""
    oxygens = np.flatnonzero((graphs.element == 8) & (graphs.degree == 1))
    centres, is_hydroxyl = (
        graphs.neighbour[graphs.first_bond[oxygens]],
        graphs.hydrogens[oxygens] > 0,
    )
    centres = np.intersect1d(centres[is_hydroxyl], centres[~is_hydroxyl])
    acids = np.searchsorted(graphs.first_atom, centres[graphs.element[centres] == 6], "right") - 1
    return np.asarray(acids[graphs.sizes[acids] <= _DIMERISING_ATOMS])
