"""Why a model answers as it does: the atoms' shares, its doubts and the nearest measurements."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from molgauge.contract import STANDARD_CELSIUS, Explainable, MolgaugeError, Property, Verdict
from molgauge.prediction import Assessment, Batch, BoundModel, ModelSource, Predictor, Rows
from molgauge.prediction.columns import Columns, rounded
from molgauge.prediction.predictor import MOST_NEIGHBOURS
from molgauge.registry import Registry
from molgauge_structures import Floats, Molecules

NEIGHBOURS = 4


class Atom(NamedTuple):
    group: str
    """The element with its hydrogens, such as `CH2`; in lower case if it is aromatic."""
    contribution: float


class Neighbour(NamedTuple):
    smiles: str
    similarity: float
    measured: float
    held_out: float
    """What the model said of it when it was left out of training."""


@dataclass(frozen=True)
class Explanation:
    """One prediction and what lies behind it. A number that is not known is NaN."""

    smiles: str
    """The structure as the model reads it; empty if it could not be read."""
    target: Property
    estimator: str
    celsius: float
    value: float
    low: float
    high: float
    domain: str
    reasons: Sequence[str]
    in_training: bool
    details: Mapping[str, float]
    atoms: Sequence[Atom] = ()
    """In the order of `smiles`, without its `*`."""
    neighbours: Sequence[Neighbour] = ()
    units: Sequence[tuple[float, Explanation]] = ()
    """For a copolymer: each repeat unit's weight fraction, and its own polymer explained."""
    remarks: Sequence[str] = ()
    """What is missing here, and why."""

    @property
    def baseline(self) -> float:
        """What the atoms leave of the value."""
        return self.value - sum(atom.contribution for atom in self.atoms) if self.atoms else np.nan

    def as_dict(self) -> dict[str, Any]:
        return vars(self) | {
            "target": {"name": self.target.name, "unit": self.target.unit},
            "baseline": self.baseline,
            "atoms": [atom._asdict() for atom in self.atoms],
            "neighbours": [each._asdict() for each in self.neighbours],
            "units": [{"fraction": share, **unit.as_dict()} for share, unit in self.units],
        }


def explain(
    structure: object,
    property: str | None = None,
    model: ModelSource | None = None,
    *,
    temperature: float | None = None,
    fractions: str | None = None,
    neighbours: int = NEIGHBOURS,
    registry: Registry | None = None,
) -> Explanation:
    """One prediction with each atom's contribution, its domain's reasons and its neighbours.

    Args:
        structure: A molecule, a repeat unit or a copolymer.
        property: By default the refractive index, or what the model predicts.
        model: An estimator's id, a model or its file. By default the best shipped.
        temperature: In °C.
        fractions: A copolymer's weight fractions, such as `"0.72;0.28"`.
        neighbours: How many of the nearest measured molecules to give.
        registry: The plugins to use; by default, those installed.
    """
    explainer = Explainer(property, model, neighbours=neighbours, registry=registry)
    celsius = np.array([STANDARD_CELSIUS if temperature is None else temperature], float)
    [explanation], _ = explainer.explain(Batch([structure], celsius, [fractions]))
    return explanation


class Explainer:
    """Explains one property by one model, for a table whose column names are `taken`."""

    def __init__(
        self,
        property: str | None = None,
        model: ModelSource | None = None,
        *,
        taken: Collection[Any] = (),
        neighbours: int = NEIGHBOURS,
        registry: Registry | None = None,
    ) -> None:
        if not 0 <= neighbours <= MOST_NEIGHBOURS:
            raise MolgaugeError(f"the number of neighbours must be from 0 to {MOST_NEIGHBOURS}")
        self.predictor = Predictor(property, model, taken=taken, registry=registry)
        self._route, *others = self.predictor.routes
        if others:
            names = ", ".join(route.property.name for route in self.predictor.routes)
            raise MolgaugeError(f"say which property to explain: {names}")
        self._neighbours = neighbours

    def explain(self, batch: Batch) -> tuple[list[Explanation], Columns]:
        """An explanation for each row, and the columns that `predict` would append."""
        rows = Rows.parse(batch.structures, batch.fractions)
        [result] = self.predictor.assess(rows, batch.celsius)
        return self._explained(rows, result, batch.celsius), self.predictor.columns(rows, [result])

    def _explained(self, rows: Rows, result: Assessment, celsius: Floats) -> list[Explanation]:
        found = [self._answer(rows, result, celsius, row) for row in range(rows.count)]
        for smiles, row in zip(rows.molecules.smiles, rows.row_of, strict=True):
            model = self.predictor.bound(self._route, rows.is_polymer[row])
            molecule = Molecules([smiles])
            found[row] = _with_atoms(replace(found[row], smiles=smiles), model, molecule)
            found[row] = _with_neighbours(found[row], model, molecule, self._neighbours)
        for row, (units, fractions) in rows.copolymers.items():
            apart, same_celsius = Rows.of(units), np.full(len(units), celsius[row])
            [of_units] = self.predictor.assess(apart, same_celsius)
            each = self._explained(apart, of_units, same_celsius)
            shares = list(zip(fractions.tolist(), each, strict=True))
            found[row] = replace(found[row], smiles=".".join(units.smiles), units=shares)
        return found

    def _answer(self, rows: Rows, result: Assessment, celsius: Floats, row: int) -> Explanation:
        route = self._route
        card = (route.for_polymers if rows.is_polymer[row] else route.for_molecules).card
        value, low, high = rounded(
            np.array([result.values[row], result.low[row], result.high[row]])
        )
        details = {name: float(each[row]) for name, each in result.details.items()}
        return Explanation(
            "",
            route.property,
            card.estimator,
            float(celsius[row]),
            float(value),
            float(low),
            float(high),
            Verdict(result.verdicts[row]).name.lower(),
            result.reasons.get(row, []),
            bool(result.in_training[row]),
            {name: each for name, each in details.items() if np.isfinite(each)},
        )


def contribution_columns(explanations: Sequence[Explanation]) -> Columns:
    """A row for each atom, and one for each baseline; together they add up to the prediction.

    `row` and `atom` count from 1. A copolymer gives those of each unit's own polymer.
    """
    records = [
        (row, each.smiles, number, *atom)
        for row, whole in enumerate(explanations, 1)
        for each in [unit for _, unit in whole.units] or [whole]
        if each.atoms
        for number, atom in [*enumerate(each.atoms, 1), (0, Atom("baseline", each.baseline))]
    ]
    rows, smiles, atoms, groups, contributions = np.array(records, object).reshape(-1, 5).T
    return {
        "row": rows.astype(np.int64),
        "smiles": smiles,
        "atom": atoms.astype(np.int64),
        "group": groups,
        "contribution": rounded(contributions.astype(float)),
    }


def _with_atoms(found: Explanation, model: BoundModel, molecule: Molecules) -> Explanation:
    if np.isnan(found.value):
        return found
    estimator, column = model.estimator(found.target.name)
    if not isinstance(estimator, Explainable):
        return _remarking(found, f"{estimator.id} does not share its answer out among the atoms")
    atoms = [atom for atom in molecule.mols[0].GetAtoms() if atom.GetAtomicNum()]
    try:
        shares = np.asarray(estimator.contributions(molecule), float)
        shares = shares.reshape(len(atoms), len(estimator.targets))[:, column]
    except Exception as error:  # a plugin's fault costs only this part of the explanation
        cause = f"{type(error).__name__}: {error}"
        return _remarking(found, f"{estimator.id} failed to give contributions: {cause}")
    if not np.isfinite(shares).all():
        return _remarking(found, f"{estimator.id} gave no number for some atom's contribution")
    if found.target.varies_with_temperature and found.celsius != STANDARD_CELSIUS:
        remark = f"the contributions are those at {STANDARD_CELSIUS:g} °C"
        found = _remarking(found, f"{remark}; the baseline holds the change with temperature")
    return replace(found, atoms=list(map(Atom, map(_group, atoms), shares.tolist(), strict=True)))


def _with_neighbours(
    found: Explanation, model: BoundModel, molecule: Molecules, count: int
) -> Explanation:
    if not count:
        return found
    evidence = model.model.evidence.get(found.target.name)
    if evidence is None or not evidence.examples.smiles:
        return _remarking(found, "this model carries no measurements to show as neighbours")
    [positions], [similarities] = evidence.examples.nearest(molecule, count)
    positions, similarities = positions[similarities > 0], similarities[similarities > 0]
    if not len(positions):
        return _remarking(found, "no measured molecule has anything in common with this one")
    near = evidence.examples.take(positions)
    numbers = rounded(np.array([similarities.round(3), near.measured, near.held_out])).tolist()
    return replace(found, neighbours=list(map(Neighbour, near.smiles, *numbers, strict=True)))


def _remarking(found: Explanation, remark: str) -> Explanation:
    return replace(found, remarks=[*found.remarks, remark])


def _group(atom: Any) -> str:
    symbol: str = atom.GetSymbol().lower() if atom.GetIsAromatic() else atom.GetSymbol()
    hydrogens = atom.GetTotalNumHs()
    return symbol + {0: "", 1: "H"}.get(hydrogens, f"H{hydrogens}")
