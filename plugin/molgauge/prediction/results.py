"""The typed result of a prediction, and the columns that are made from it."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np

from molgauge.calculator import Tally
from molgauge.columns import Columns, concatenated, free_prefix, prefixed, rounded
from molgauge.contract import Conditions, Neighbour, Prediction, Property, Verdict
from molgauge.prediction.readable import Sheet, conditions_text, line
from molgauge_structures import Floats

STRUCTURE_USED = "structure_used"
COLUMN_KINDS = frozendict(
    {
        "structure": f"The structure that was understood (`{STRUCTURE_USED}`)",
        "pred": "The predicted value (`_pred`)",
        "interval": "Its 95 % interval (`_low`, `_high`)",
        "domain": "How far to trust it (`_domain`)",
        "model": "The estimator, and whether it saw the molecule (`_model`, `_in_training`)",
        "note": "The reasons for the domain, and remarks (`_note`)",
        "measured": "A measured value and its citation (`_measured`, `_source`)",
    }
)
BRIEF_KINDS = ("structure", "pred", "domain", "note")
_NO_NEIGHBOUR = Neighbour(None, *[np.nan] * 4)  # type: ignore[arg-type]


@dataclass(frozen=True)
class Results:
    """What was predicted for some rows. Iterating gives each property with its `Prediction`.

    >>> import molgauge
    >>> _, results = molgauge.Predictor("density").whole(["CCO", "C(C"], jobs=1)
    >>> results["density"].domains.tolist()
    ['inside', 'refused']
    """

    structures: list[str | None]
    """What each row was understood to be, as canonical SMILES."""
    conditions: Conditions
    targets: tuple[Property, ...]
    """In the units of the values. A property comes once for each model."""
    labels: tuple[str, ...]
    """For each target, the word that tells its columns from others of the same stem."""
    predictions: tuple[Prediction, ...]
    kinds: Collection[str] = tuple(COLUMN_KINDS)
    """Which of `COLUMN_KINDS` are appended."""
    neighbours: int = 0
    members: Mapping[str, Floats] = field(default_factory=dict)
    """Of a consensus, by model: its value and its share for each row, of shape (rows, 2)."""

    @classmethod
    def joined(cls, pieces: Sequence[Self]) -> Self:
        """The rows of several results of one predictor, one after another."""
        ends = np.cumsum([len(piece) for piece in pieces])
        count, rows = int(ends[-1]), np.split(np.arange(ends[-1]), ends[:-1])
        by_target = zip(*(piece.predictions for piece in pieces), strict=True)
        return replace(
            pieces[0],
            structures=[*piece.structures for piece in pieces],
            conditions=Conditions(count, concatenated([dict(p.conditions.stated) for p in pieces])),
            predictions=tuple(
                Prediction.assembled(count, [*zip(rows, each, strict=True)]) for each in by_target
            ),
            members=concatenated([dict(piece.members) for piece in pieces]),
        )

    def __len__(self) -> int:
        return len(self.structures)

    def __iter__(self) -> Iterator[tuple[Property, Prediction]]:
        return zip(self.targets, self.predictions, strict=True)

    def __getitem__(self, name: str) -> Prediction:
        """The first prediction of a property."""
        for target, prediction in self:
            if target.is_called(name):
                return prediction
        raise KeyError(name)

    @property
    def tally(self) -> Tally:
        verdicts = np.array([each.verdicts for each in self.predictions])
        worst, culprit = verdicts.max(axis=0), verdicts.argmax(axis=0)
        refused = np.flatnonzero(worst == Verdict.REFUSED).tolist()
        first = None
        for row in refused[:1]:
            causes = {
                each.reasons[row][:1] if each.refused[row] else () for each in self.predictions
            }
            which = f"{self.titles[culprit[row]]}: " if len(causes) > 1 else ""
            first = row, which + self.predictions[culprit[row]].reasons[row][0]
        return Tally(
            Counter(dict(zip(Verdict, np.bincount(worst, minlength=4).tolist(), strict=True))),
            Counter(self.predictions[culprit[row]].reasons[row][0] for row in refused),
            first,
        )

    @property
    def titles(self) -> list[str]:
        """Those of the targets, each with its model if there are several for one property."""
        titles = [target.title for target in self.targets]
        return [
            f"{title} ({label})" if titles.count(title) > 1 else title
            for title, label in zip(titles, self.labels, strict=True)
        ]

    def sheet(self, row: int) -> Sheet:
        """One row in words, with a line for each property."""
        lines = [line(title, *each, row) for title, each in zip(self.titles, self, strict=True)]
        return Sheet(self.structures[row] or "", self.conditions_text(row, self.targets), lines)

    def conditions_text(self, row: int, targets: Sequence[Property]) -> str:
        """Those of a row that some properties depend on, such as `20 °C, 589.3 nm`."""
        return conditions_text(targets, self.conditions, row)

    def columns(self, taken: Collection[Any] = ()) -> Columns:
        """What is appended to a table whose column names are `taken`. None is overwritten."""
        columns: Columns = {}
        if "structure" in self.kinds:
            columns = prefixed([STRUCTURE_USED], {"": np.array(self.structures, object)}, taken)
        for label, (target, prediction) in zip(self.labels, self, strict=True):
            own = prediction_columns(prediction, self.kinds) | self._neighbour_columns(prediction)
            for name, (value, share) in ((name, each.T) for name, each in self.members.items()):
                own |= {f"_{name}_value": rounded(value), f"_{name}_share": rounded(share)}
            prefix = free_prefix([target.stem, f"{target.stem}_{label}"], own, {*taken, *columns})
            columns |= {prefix + suffix: cells for suffix, cells in own.items()}
            if "measured" in self.kinds:  # users' tables often have these names already
                known = {"_measured": rounded(prediction.measured), "_source": prediction.sources}
                columns |= prefixed([prefix], known, {*taken, *columns})
        return columns

    def _neighbour_columns(self, prediction: Prediction) -> Columns:
        columns: Columns = {}
        for rank in range(self.neighbours):
            found = [
                each[rank] if rank < len(each) else _NO_NEIGHBOUR for each in prediction.neighbours
            ]
            smiles, similarity, measured, _, celsius = np.array(found, object).reshape(-1, 5).T
            name = f"_neighbour{rank + 1}"
            columns |= {name: smiles, f"{name}_measured": rounded(measured.astype(float))}
            columns[f"{name}_similarity"] = similarity.astype(float)
            columns[f"{name}_temperature_C"] = rounded(celsius.astype(float))
        return columns


def prediction_columns(result: Prediction, kinds: Collection[str]) -> Columns:
    """By the ends of their names."""
    values, low, high = rounded(np.stack([result.values, result.low, result.high]))
    in_training = np.ma.MaskedArray(result.in_training, ~result.is_trained)
    by_kind: dict[str, Columns] = {
        "pred": {"_pred": values},
        "interval": {"_low": low, "_high": high},
        "domain": {"_domain": result.domains},
        "model": {"_model": result.estimators, "_in_training": in_training},
        "note": {"_note": result.notes},
    }
    return {**columns for kind, columns in by_kind.items() if kind in kinds}
