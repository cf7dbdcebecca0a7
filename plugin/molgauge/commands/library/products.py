"""Every distinct product of a scaffold and its substituents."""

import itertools
import logging
import math
import re
import warnings
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
from rdkit import rdBase
lazy import pandas as pd

from molgauge.columns import Columns, concatenated
from molgauge.commands.library.fragments import HYDROGEN, Scaffold, Substituent
from molgauge.contract import MolgaugeError
from molgauge.errors import DataWarning, account
from molgauge.inputs import TYPED_COLUMN, InputTable
from molgauge.progress import Progress, no_progress
from molgauge.tables import row_faults
from molgauge_structures import BadStructure, canonical_smiles

MOST_COMBINATIONS = 1_000_000
_AT_ONCE = 500


def library(
    scaffold: object,
    substituents: Any,
    *,
    at_most: int | None = None,
    column: str | None = None,
    sheet: str | None = None,
) -> pd.DataFrame:
    """Each distinct product as `smiles`, with its substituents as `R1`, `R2` and so on.

    Args:
        scaffold: A molecule or a repeat unit, with its positions marked `[*:1]`, `[*:2]`, ...
        substituents: A list, a table or a file of them, such as `*OC`; `[*:2]OC` for one position.
        at_most: Substitute no more than so many positions at once, and leave hydrogen on the rest.
        column: The column of substituents, if it cannot be told from the others.
        sheet: The sheet of a workbook.
    """
    products = Library(scaffold, substituents, at_most, column=column, sheet=sheet)
    for note in products.notes:
        warnings.warn(note, DataWarning, stacklevel=2)
    return pd.DataFrame(products.products())


def _substituent_cells(data: Any, column: str | None, sheet: str | None) -> list[object]:
    """The column of substituents. As `H` and `[R1]C` are no SMILES, a list that starts with one
    is read as a table with that heading.
    """
    table = InputTable.of(data, column, sheet=sheet)
    name = table.structure_column(column)
    for row, fault in row_faults(table.table).items():
        raise MolgaugeError(f"row {row + 1} of the substituents: {fault}")
    if column or not re.fullmatch(r"\*?H|\S*\[R\d+\]\S*", name):
        return table.cells(name)
    logging.getLogger("molgauge").warning("kept '%.60s' as a substituent, too", name)
    return [name, *table.cells(name)]


class Library:
    """The products of a scaffold. Making one checks and counts; `batches` does the work.

    The arguments are those of `library`.
    """

    def __init__(
        self,
        scaffold: object,
        substituents: Any,
        at_most: int | None = None,
        *,
        column: str | None = None,
        sheet: str | None = None,
    ) -> None:
        if at_most is not None and at_most < 1:
            raise MolgaugeError("at least one position must be substituted")
        self.scaffold, self._at_most = Scaffold(scaffold), at_most
        self._choices, unused = _sorted_out(
            self.scaffold, _substituent_cells(substituents, column, sheet)
        )
        self.notes = [f"substituents: left out {account(unused)}"] if unused else []
        for position, choices in self._choices.items():
            if not choices:
                raise MolgaugeError(". ".join([f"no substituent fits R{position}", *self.notes]))
        if at_most is not None:
            if set(self.scaffold.positions.values()) != {HYDROGEN.bond}:
                raise MolgaugeError("hydrogen cannot be left on a position with a multiple bond")
            others = {p: [s for s in each if s != HYDROGEN] for p, each in self._choices.items()}
            self._choices = {position: each for position, each in others.items() if each}
        self.combinations, self.distinct = self._count(), 0
        self.first = _columns(self.scaffold, [])
        """The first batch of products, once it has been made."""
        if self.combinations > MOST_COMBINATIONS:
            raise MolgaugeError(
                f"these make over {MOST_COMBINATIONS:,} combinations, which is the limit; "
                "use fewer substituents, or substitute at most a few positions at once"
            )

    def __str__(self) -> str:
        return f"{self.distinct:,} distinct of {self.combinations:,} combinations"

    @staticmethod
    def empty_columns(scaffold: object) -> Columns:
        """The names and types of the products' table."""
        return _columns(Scaffold(scaffold), [])

    def products(self, progress: Progress = no_progress) -> Columns:
        return concatenated(list(self.batches(progress)))

    def batches(self, progress: Progress = no_progress) -> Iterator[Columns]:
        """At least one. Of products that are the same, the first is kept."""
        seen: set[str] = set()
        combinations = self._combinations()
        for done in range(0, self.combinations, _AT_ONCE):
            progress("Enumerating", done, self.combinations)
            records = []
            with rdBase.BlockLogs():
                for chosen in itertools.islice(combinations, _AT_ONCE):
                    smiles = self.scaffold.carrying(chosen)
                    if (key := _identity(smiles)) not in seen:
                        seen.add(key)
                        records.append([smiles, *(each.smiles for each in chosen.values())])
            self.distinct, batch = len(seen), _columns(self.scaffold, records)
            self.first = self.first if done else batch
            yield batch
        progress("Enumerating", self.combinations, self.combinations)

    def _count(self) -> int:
        sizes = [len(each) for each in self._choices.values()]
        if self._at_most is None:
            return math.prod(sizes)
        ways = [1] + [0] * min(self._at_most, len(sizes))  # by how many are substituted
        for size in sizes:
            ways = [1] + [same + size * fewer for fewer, same in itertools.pairwise(ways)]
        return sum(ways)

    def _combinations(self) -> Iterator[dict[int, Substituent]]:
        bare, everywhere = dict.fromkeys(self.scaffold.positions, HYDROGEN), len(self._choices)
        most = self._at_most
        for count in [everywhere] if most is None else range(min(most, everywhere) + 1):
            for positions in itertools.combinations(self._choices, count):
                for chosen in itertools.product(*(self._choices[each] for each in positions)):
                    yield bare | dict(zip(positions, chosen, strict=True))


def _sorted_out(
    scaffold: Scaffold, cells: Sequence[object]
) -> tuple[dict[int, list[Substituent]], dict[int, str]]:
    """The distinct substituents that fit each position, and the rows that fit none."""
    choices: dict[int, dict[Substituent, None]] = {position: {} for position in scaffold.positions}
    unused = {}
    for row, cell in enumerate(cells):
        try:
            with rdBase.BlockLogs():
                each = Substituent.read(cell)
        except BadStructure as error:
            unused[row] = str(error)
            continue
        meant = [position for position in choices if each.position in (0, position)]
        fitting = [position for position in meant if scaffold.positions[position] == each.bond]
        for position in fitting:
            choices[position][replace(each, position=0)] = None
        if not meant:
            unused[row] = f"the scaffold has no R{each.position}"
        elif not fitting:
            unused[row] = "its bond is not of the same order as the position's"
    return {position: list(each) for position, each in choices.items()}, unused


def _identity(smiles: str) -> str:
    """A repeat unit is the same wherever it is cut; but that form would merge stereoisomers."""
    if "*" in smiles and "@" not in smiles:
        with suppress(BadStructure):
            return canonical_smiles(smiles)
    return smiles


def _columns(scaffold: Scaffold, records: list[list[str]]) -> Columns:
    names = [TYPED_COLUMN, *(f"R{position}" for position in scaffold.positions)]
    return dict(zip(names, np.array(records, object).reshape(-1, len(names)).T, strict=True))
