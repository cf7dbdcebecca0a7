"""What `explain` finds: one prediction, and what lies behind it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from molgauge.columns import Columns, rounded
from molgauge.contract import (
    CONDITIONS,
    STANDARD_CELSIUS,
    Neighbour,
    Property,
)


class Atom(NamedTuple):
    group: str
    """The element with its hydrogens, such as `CH2`; in lower case if it is aromatic."""
    contribution: float
    number: int
    """The user's own, as they wrote the structure."""


@dataclass(frozen=True)
class Explanation:
    """One prediction and what lies behind it. A number that is not known is NaN."""

    smiles: str
    """The structure as the model reads it; empty if it could not be read."""
    target: Property
    estimator: str
    conditions: Mapping[str, float]
    """Those that the property depends on."""
    value: float
    low: float
    high: float
    domain: str
    reasons: Sequence[str]
    in_training: bool
    details: Mapping[str, float]
    neighbours: Sequence[Neighbour] = ()
    atoms: Sequence[Atom] = ()
    """In the order of `smiles`, without its `*`."""
    units: Sequence[tuple[float, Explanation]] = ()
    """For a blend or a copolymer: each component's fraction, and that component explained."""
    remarks: Sequence[str] = ()
    """What is missing here, and why."""

    @property
    def baseline(self) -> float:
        """What the atoms leave of the value."""
        return self.value - sum(atom.contribution for atom in self.atoms) if self.atoms else np.nan

    @property
    def at(self) -> str:
        """Its conditions in words, such as `20 °C, 589.3 nm`."""
        return ", ".join(CONDITIONS[name].text(value) for name, value in self.conditions.items())

    def as_dict(self) -> dict[str, Any]:
        return vars(self) | {
            "target": {"name": self.target.name, "unit": self.target.unit},
            "celsius": self.conditions.get("temperature", STANDARD_CELSIUS),
            "baseline": self.baseline,
            "atoms": [atom._asdict() for atom in self.atoms],
            "neighbours": [each._asdict() for each in self.neighbours],
            "units": [{"fraction": share, **unit.as_dict()} for share, unit in self.units],
        }

    @staticmethod
    def contributions(explanations: Sequence[Explanation]) -> Columns:
        """A row for each atom, and one for each baseline; together they add up to the prediction.

        `row` counts from 1, and `atom` is the user's number. A blend gives those of each component.
        """
        records = [
            (row, each.smiles, *atom)
            for row, whole in enumerate(explanations, 1)
            for each in [unit for _, unit in whole.units] or [whole]
            if each.atoms
            for atom in [
                *sorted(each.atoms, key=lambda a: a.number),
                ("baseline", each.baseline, 0),
            ]
        ]
        rows, smiles, groups, contributions, atoms = np.array(records, object).reshape(-1, 5).T
        return {
            "row": rows.astype(np.int64),
            "smiles": smiles,
            "atom": atoms.astype(np.int64),
            "group": groups,
            "contribution": rounded(contributions.astype(float)),
        }
