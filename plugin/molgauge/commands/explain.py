"""`molgauge.explain`: the atoms' shares in a prediction, its doubts and its neighbours."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count, islice
from typing import Any, Self

import numpy as np

from molgauge.calculator import Calculator, Tally
from molgauge.columns import Columns, rounded
from molgauge.commands.explanation import Atom, Explanation
from molgauge.contract import (
    CONDITIONS,
    Explainable,
    MolgaugeError,
)
from molgauge.inputs import TYPED_COLUMN, Rows, Stated
from molgauge.prediction import BoundModel, ModelSource, Predictor, Results
from molgauge.registry import Registry
from molgauge_structures import BadStructure, Kind, Molecules, atom_numbers, read_structure

_NEIGHBOURS = 4


def explain(
    structure: object,
    property: str | None = None,
    model: ModelSource | None = None,
    *,
    fractions: str | None = None,
    basis: str = "mass",
    neighbours: int = _NEIGHBOURS,
    registry: Registry | None = None,
    **conditions: Stated,
) -> Explanation:
    """One prediction with each atom's contribution, its domain's reasons and its neighbours.

    Args:
        structure: A molecule, a repeat unit, a name, a blend or a copolymer.
        property: By default the refractive index, or what the model predicts.
        model: An estimator's id, a model or its file. By default the best shipped.
        fractions: Those of a blend or a copolymer, such as `"0.72;0.28"`.
        basis: Whether the fractions are by `"mass"`, `"mole"` or `"volume"`.
        neighbours: How many of the nearest measured molecules to give.
        registry: The plugins to use; by default, those installed.
        **conditions: As for `predict`.

    Raises:
        MolgaugeError: An argument is wrong, or the model predicts several properties.

    >>> [atom.group for atom in explain("CCO").atoms]
    ['CH3', 'CH2', 'OH']
    """
    explainer = Explainer(property, model, neighbours=neighbours, registry=registry)
    table = {TYPED_COLUMN: [structure], "fractions": [fractions]}
    query: dict[str, Any] = {
        "column": TYPED_COLUMN,
        "fractions": "fractions",
        "basis": basis,
        **conditions,
    }
    return explainer.whole(table, jobs=1, **query)[1].explanations[0]


@dataclass(frozen=True)
class Explained:
    results: Results
    explanations: list[Explanation]

    @classmethod
    def joined(cls, pieces: Sequence[Self]) -> Self:
        results = Results.joined([piece.results for piece in pieces])
        return cls(results, [*piece.explanations for piece in pieces])

    @property
    def tally(self) -> Tally:
        return self.results.tally

    def columns(self, taken: Collection[Any] = ()) -> Columns:
        return replace(self.results, neighbours=0).columns(taken)


class Explainer(Calculator[Explained]):
    """The calculator behind `explain`: one property by one model, for each row."""

    NEIGHBOURS = _NEIGHBOURS
    doing, batch_rows = "Explaining", 200

    def __init__(
        self,
        property: str | None = None,
        model: ModelSource | None = None,
        *,
        neighbours: int = _NEIGHBOURS,
        registry: Registry | None = None,
    ) -> None:
        self._predictor = Predictor(property, model, neighbours=neighbours, registry=registry)
        self.registry, self.depends_on = self._predictor.registry, self._predictor.depends_on
        self.ignored = self._predictor.ignored
        if len(targets := self._predictor.targets) > 1:
            raise MolgaugeError(
                f"say which property to explain: {', '.join(t.name for t in targets)}"
            )

    def __call__(self, rows: Rows) -> Explained:
        results, substances = self._predictor(rows), rows.substances(self.registry)
        route = self._predictor.routes[0]
        found = [_bare(results, row) for row in range(len(rows))]
        for row in np.unique(substances.row).tolist():
            members, numbers = np.flatnonzero(substances.row == row), _numbers(rows.cells[row])
            if len(members) == 1:
                molecule = Molecules([substances.components.smiles[members[0]]])
                model = route.model(Kind(molecule.kinds[0]))
                found[row] = _renumbered(_with_atoms(found[row], model, molecule), numbers)
            else:
                cells = [substances.labelled[member] for member in members]
                units = self(Rows(cells, rows.conditions.take(substances.row[members])))
                each = [_renumbered(unit, numbers) for unit in units.explanations]
                shares = substances.fractions[members].tolist()
                found[row] = replace(found[row], units=list(zip(shares, each, strict=True)))
            if results.neighbours and len(members) == 1 and not found[row].neighbours:
                found[row] = _remarking(
                    found[row], "the model carries no measurement of a similar molecule"
                )
        return Explained(results, found)


def _bare(results: Results, row: int) -> Explanation:
    [(target, prediction)] = results
    one = prediction.take(np.array([row]))
    conditions = results.conditions
    shown = [
        name for name in target.depends_on if name in conditions.stated or name == "temperature"
    ]
    value, low, high = rounded(np.r_[one.values, one.low, one.high]).tolist()
    return Explanation(
        results.structures[row] or "",
        target,
        one.estimators[0],
        {name: float(conditions[name][row]) for name in shown},
        value,
        low,
        high,
        one.domains[0],
        list(one.reasons[0]),
        bool(one.in_training[0]),
        {name: float(each[0]) for name, each in one.details.items() if np.isfinite(each[0])},
        [each for each in one.neighbours[0] if each.similarity > 0],
    )


def _with_atoms(found: Explanation, model: BoundModel, molecule: Molecules) -> Explanation:
    name = found.target.name
    if np.isnan(found.value):
        return found
    if name not in model.model.card.names:
        return _remarking(found, f"{name} follows from another property, so explain that one")
    fit = model.part(name)
    estimator, transform = fit.estimator, fit.part.transforms.get(name)
    if not isinstance(estimator, Explainable):
        return _remarking(found, f"{estimator.id} does not share its answer out among the atoms")
    atoms = [atom for atom in molecule.mols[0].GetAtoms() if atom.GetAtomicNum()]
    try:
        shares = np.asarray(estimator.contributions(molecule), float)
        shares = shares.reshape(len(atoms), len(estimator.targets))[:, fit.column(name)]
    except Exception as error:  # a plugin's fault costs only this part of the explanation
        cause = f"{type(error).__name__}: {error}"
        return _remarking(found, f"{estimator.id} failed to give contributions: {cause}")
    if not np.isfinite(shares).all():
        return _remarking(found, f"{estimator.id} gave no number for some atom's contribution")
    if transform and transform.logarithmic and (total := shares.sum()):
        shares = shares * found.value * -np.expm1(-total) / total  # they were shares of a logarithm
    if any(
        CONDITIONS[n].differs(np.array(v), CONDITIONS[n].reference)
        for n, v in found.conditions.items()
    ):
        found = _remarking(
            found, f"the baseline holds the change from the usual conditions to {found.at}"
        )
    explained = map(Atom, map(_group, atoms), shares.tolist(), count(1), strict=False)
    return replace(found, smiles=molecule.smiles[0], atoms=tuple(explained))


def _numbers(cell: object) -> dict[str, list[int]]:
    """For each component of a cell, the user's numbers of its atoms. A name has none."""
    try:
        components, numbers = read_structure(cell).components, iter(atom_numbers(cell))
    except BadStructure:
        return {}
    sizes = Molecules(list(components)).graphs.sizes.tolist()
    return dict(
        reversed([(each, [*islice(numbers, n)]) for each, n in zip(components, sizes, strict=True)])
    )


def _renumbered(found: Explanation, numbers: Mapping[str, list[int]]) -> Explanation:
    pairs = zip(found.atoms, numbers.get(found.smiles, count(1)), strict=False)
    return replace(found, atoms=tuple(atom._replace(number=number) for atom, number in pairs))


def _remarking(found: Explanation, remark: str) -> Explanation:
    return replace(found, remarks=[*found.remarks, remark])


def _group(atom: Any) -> str:
    symbol: str = atom.GetSymbol().lower() if atom.GetIsAromatic() else atom.GetSymbol()
    hydrogens = atom.GetTotalNumHs()
    return symbol + {0: "", 1: "H"}.get(hydrogens, f"H{hydrogens}")
