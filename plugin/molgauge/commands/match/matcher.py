"""The table of matches. Each row's index is what `predict` gives for it."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
lazy import pandas as pd

from molgauge.columns import Columns
from molgauge.commands.match.search import DECIMALS, binary_blends, matching_pairs
from molgauge.commands.match.shelf import Shelf, common_solvents
from molgauge.contract import CONDITIONS, Conditions, MolgaugeError, Verdict, unknown
from molgauge.errors import account, counted
from molgauge.inputs import InputTable, Rows, Stated
from molgauge.inputs.conditions import quantity
from molgauge.inputs.resolving import PLUS
from molgauge.prediction import Predictor
from molgauge.registry import DEFAULT_PROPERTY, Registry
from molgauge_structures import Floats, Ints

_TOLERANCE = 0.001
"""Of a pure liquid's best known index. Its predicted one may be twice as far from the target."""


def match(
    target: float,
    shelf: Any = None,
    *,
    column: str | None = None,
    sheet: str | None = None,
    top: int | None = None,
    registry: Registry | None = None,
    **conditions: Stated,
) -> pd.DataFrame:
    """List the pure liquids and the miscible pairs that have a refractive index.

    Args:
        target: The refractive index to reach.
        shelf: The liquids to choose from, in any form that `predict` takes; by default, common
            solvents. Rows that cannot be used are left out, with a warning in the log.
        column: The shelf's structure column, if it cannot be told from the others.
        sheet: The sheet of a workbook.
        top: How many of the best matches to keep; by default all.
        registry: The plugins to use; by default, those installed.
        **conditions: `temperature` (°C), `wavelength` (nm) and `pressure` (bar), each a number or
            a text with a unit. By default 20 °C, 589.3 nm and 1 atm.

    Returns:
        A row for each match, with `name_1`, `smiles_1`, `name_2`, `smiles_2`, `mass_fraction_1`,
        `volume_fraction_1` and the columns of the refractive index. Pure liquids come first, and
        then the pairs with the best domain and the narrowest interval.

    Raises:
        MolgaugeError: The target or a condition is impossible, or the shelf cannot be used.

    >>> match(1.3981, ["water", "glycerol"])["mass_fraction_1"].round(1).tolist()
    [0.5]
    """
    found = IndexMatcher(top, registry)(target, shelf, column=column, sheet=sheet, **conditions)
    for note in found.notes:
        logging.getLogger("molgauge").warning(note)
    return InputTable.of({}).frame_with(found.columns())


@dataclass(frozen=True)
class Matches:
    """What `IndexMatcher` found. As text it is a summary of one line."""

    _columns: Columns
    summary: str = ""
    notes: Sequence[str] = ()
    """Which rows of the user's shelf were left out, and why."""

    def __len__(self) -> int:
        return len(self._columns["name_1"])

    def __str__(self) -> str:
        return self.summary

    def columns(self) -> Columns:
        return self._columns


class IndexMatcher:
    """What `match` calls. It takes the same arguments, and gives `Matches`."""

    def __init__(self, top: int | None = None, registry: Registry | None = None) -> None:
        if top is not None and top < 1:
            raise MolgaugeError("the number of matches to keep must be 1 or more")
        self.top, self.registry = top, registry or Registry.installed()
        kinds = [kind for kind in Predictor.COLUMN_KINDS if kind != "structure"]
        self._predictor = Predictor(DEFAULT_PROPERTY, kinds=kinds, registry=self.registry)

    def empty(self) -> Matches:
        """No matches, with the names and types of the columns."""
        nothing = np.zeros(0, object)
        own = _own_columns(nothing, nothing, np.zeros((0, 2), int), np.zeros(0), np.zeros(0))
        return Matches(own | self._predictor.empty().columns())

    def __call__(
        self,
        target: float,
        shelf: Any = None,
        *,
        column: str | None = None,
        sheet: str | None = None,
        **conditions: Stated,
    ) -> Matches:
        lowest, highest = self.registry.property(DEFAULT_PROPERTY).possible
        if not lowest < target < highest:
            raise MolgaugeError(f"{target:g} is not a possible refractive index")
        stated = {n: _number(n, each) for n, each in conditions.items() if each is not None}
        data = common_solvents() if shelf is None else shelf
        table = InputTable.of(data, column, sheet=sheet, registry=self.registry)
        liquids = Shelf.read(table, column, stated, self.registry)
        if not len(liquids.names):
            raise MolgaugeError(f"no liquid can be used; {account(liquids.left_out)}")
        columns = self._columns(liquids, target, stated)
        index = liquids.components.best_known(DEFAULT_PROPERTY).values
        count = len(columns["name_1"])
        summary = (
            f"{f'{count:,}' if count else 'No'} match{'es' * (count > 1)} for {target:g} among "
            f"{counted(len(index), 'liquid')} (n from {index.min():.4f} to {index.max():.4f})"
        )
        is_worth_a_note = shelf is not None and liquids.left_out
        notes = [f"left out {account(liquids.left_out)}"] if is_worth_a_note else []
        return Matches({name: cells[: self.top] for name, cells in columns.items()}, summary, notes)

    def _columns(self, shelf: Shelf, target: float, stated: Mapping[str, float]) -> Columns:
        liquids = shelf.components
        pairs, mass = matching_pairs(liquids, target)
        volume = binary_blends(liquids, pairs, mass).volume_fractions[::2] if len(mass) else mass
        miss = np.abs(liquids.best_known(DEFAULT_PROPERTY).values - target)
        pure = np.argsort(miss, kind="stable")[: np.count_nonzero(miss <= _TOLERANCE)]
        cells = [*shelf.smiles[pure], *map(PLUS.join, shelf.smiles[pairs])]
        fractions = [None] * len(pure) + [f"{each};{1 - each}" for each in mass.tolist()]
        results = self._predictor(Rows(cells, Conditions(len(cells)).changed(**stated), fractions))
        pairs = np.vstack([np.column_stack([pure, np.full(len(pure), -1)]), pairs])
        mass, volume = (np.append(np.ones(len(pure)), each) for each in (mass, volume))
        index, is_pair = results[DEFAULT_PROPERTY], pairs[:, 1] >= 0
        width = np.where(is_pair, index.high - index.low, 0)
        order = np.lexsort((width, is_pair, index.verdicts))
        is_confirmed = np.abs(index.values - target) <= 2 * _TOLERANCE
        order = order[(is_confirmed & (index.verdicts < Verdict.OUTSIDE))[order]]
        columns = _own_columns(shelf.names, shelf.smiles, pairs, mass, volume) | results.columns()
        return {name: each[order] for name, each in columns.items()}


def _own_columns(names: Any, smiles: Any, pairs: Ints, mass: Floats, volume: Floats) -> Columns:
    """The position -1 stands for no liquid."""
    columns = {
        f"{heading}_{number}": np.append(cells, np.array([None]))[each]
        for number, each in enumerate(pairs.T, 1)
        for heading, cells in (("name", names), ("smiles", smiles))
    }
    return columns | {"mass_fraction_1": mass, "volume_fraction_1": volume.round(DECIMALS)}


def _number(name: str, stated: float | str) -> float:
    if name not in CONDITIONS:
        raise unknown("argument or condition", name, CONDITIONS)
    condition = CONDITIONS[name]
    value = quantity(condition, str(stated))
    if value is None or not condition.possible[0] < value < condition.possible[1]:
        units = ", ".join([condition.unit, *condition.other_units])
        raise MolgaugeError(f"'{stated}' is not a possible {name}; give a number in {units}")
    return value
