"""`molgauge.describe`: descriptors for a column of structures."""

import warnings
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
lazy import pandas as pd

from molgauge.calculator import Calculator, Tally
from molgauge.columns import Columns, concatenated, free_prefix
from molgauge.contract import DataWarning, MolgaugeError, Verdict
from molgauge.errors import counted
from molgauge.inputs import Rows, one_or_many
from molgauge.registry import Registry
from molgauge.workers import Jobs
from molgauge_structures import Kind


def describe(
    data: Any,
    descriptors: str | Sequence[str],
    *,
    column: str | None = None,
    sheet: str | None = None,
    fractions: str | None = None,
    jobs: Jobs = None,
    registry: Registry | None = None,
) -> pd.DataFrame:
    """Compute descriptors. A copolymer gets the mean over its units, by weight.

    Args:
        data: A structure, a list of them, a table (pandas, Arrow or a dictionary) or a file.
        descriptors: Names, such as `"ZEP"`, or groups, such as `"polymer"`.
        column: The structure column, if it cannot be told from the others.
        sheet: The sheet of a workbook.
        fractions: A copolymer's weight fractions, such as `"0.72;0.28"`, or a column of them.
        jobs: A number of processes, or a Dask scheduler's address. By default all cores.
        registry: The plugins to use; by default, those installed.

    Returns:
        The input as a frame, with a column for each descriptor. A bad structure or an undefined
        value gives NaN, and a `DataWarning` counts the causes.

    Raises:
        MolgaugeError: The input cannot be read, or a descriptor is unknown.

    >>> describe(["CCO", "OCCO"], "nO")["nO"].tolist()
    [1.0, 2.0]
    """
    describer = Describer(descriptors, registry=registry)
    table, result = describer.whole(
        data, column=column, sheet=sheet, fractions=fractions, jobs=jobs
    )
    if result.tally.refusals:
        warnings.warn(str(result.tally), DataWarning, stacklevel=2)
    return table.frame_with(result.columns(table.names))


class _Gaps(Tally):
    """A row with an empty cell counts as refused."""

    def __str__(self) -> str:
        rows, incomplete = counted(self.verdicts.total()), self.verdicts[Verdict.REFUSED]
        if not incomplete:
            return f"{rows}, none with an empty cell"
        more = "; others" * (len(self.refusals) > 5)
        return f"{rows}, {incomplete:,} with empty cells: {self.causes(5)}{more}"


@dataclass(frozen=True)
class Descriptions:
    values: Columns
    """By descriptor."""
    tally: Tally

    @classmethod
    def joined(cls, pieces: Sequence[Self]) -> Self:
        tally = _Gaps()
        for piece in pieces:
            tally.add(piece.tally)
        return cls(concatenated([piece.values for piece in pieces]), tally)

    def columns(self, taken: Collection[Any] = ()) -> Columns:
        """Each under its own name, or as `NAME_2` if the table has that already."""
        columns: Columns = {}
        for name, values in self.values.items():
            others = {*taken, *columns, *self.values} if name in taken else ()
            columns[free_prefix([name], [""], others)] = values
        return columns


class Describer(Calculator[Descriptions]):
    """The calculator behind `describe`."""

    doing = "Describing"
    batch_rows = 250  # a descriptor may need a conformer

    def __init__(
        self, descriptors: str | Sequence[str], *, registry: Registry | None = None
    ) -> None:
        self.registry = registry or Registry.installed()
        self.names = self.registry.descriptors.expand(one_or_many(descriptors))
        if not self.names:
            raise MolgaugeError("name at least one descriptor, or a group of them")

    def __call__(self, rows: Rows) -> Descriptions:
        substances = rows.substances(self.registry)
        kinds, refusals = substances.components.kinds, dict(substances.refusals)
        suits = (kinds == Kind.POLYMER) | (substances.is_pure & (kinds == Kind.MOLECULE))
        suits &= substances.mass_ratio == 1
        reason = "a salt, a mixture or a deuterated compound has no descriptors"
        refusals |= dict.fromkeys(substances.row[~suits].tolist(), reason)
        molecules, row = substances.components.take(suits), substances.row[suits]
        causes, columns = Counter(refusals.values()), {}
        for name in self.names:
            values, faults = self.registry.descriptors.attempt(molecules, name)
            columns[name] = np.bincount(row, substances.fractions[suits] * values, len(rows)) * 1.0
            columns[name][list(refusals)] = np.nan
            undefined = int(np.isnan(columns[name]).sum()) - len(refusals) - len(faults)
            causes += Counter(f"{name} failed: {fault}" for fault in faults.values())
            causes += Counter({f"{name} is undefined": undefined})
        incomplete = int(np.isnan(list(columns.values())).any(axis=0).sum())
        counts = Counter({Verdict.REFUSED: incomplete, Verdict.INSIDE: len(rows) - incomplete})
        return Descriptions(columns, _Gaps(counts, causes, min(refusals.items(), default=None)))
