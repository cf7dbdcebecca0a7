"""One view of what users hand in: frames, Arrow tables, dictionaries, lists and files."""

import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import zip_longest
from typing import Any

import numpy as np
from rdkit import Chem
lazy import pandas as pd

from molgauge.contract import MolgaugeError
from molgauge.inputs.files import TYPED_COLUMN, is_file_name
from molgauge.inputs.resolving import recogniser
from molgauge.progress import no_progress, progress_bar, working
from molgauge.registry import Registry
from molgauge.tables import (
    has_decimal_commas,
    line_numbers,
    named_column,
    numbers,
    read_table,
    row_faults,
    source_name,
    structure_column,
)
from molgauge.tables.formats import named_format
from molgauge_structures import Floats

_SAMPLE = 50


@dataclass(frozen=True)
class InputTable:
    """A table, of which only the columns that are asked for get converted."""

    table: Any
    """A pandas frame, an Arrow table or a dictionary of lists."""
    names: list[Any]
    _cells: Callable[[Any, int | None], list[Any]]

    @classmethod
    def of(
        cls,
        data: Any,
        column: str | None = None,
        *,
        sheet: str | None = None,
        registry: Registry | None = None,
    ) -> InputTable:
        """From a file, a frame, an Arrow table, a dictionary, or a list of substances or rows."""
        if isinstance(data, InputTable):
            return data
        if isinstance(data, os.PathLike) or (
            isinstance(data, str) and is_file_name(data, registry)
        ):
            with working(no_progress if str(data) == "-" else progress_bar, "Reading"):
                data = read_table(
                    os.fspath(data), column, sheet=sheet, recognise=recogniser(registry)
                )
        elif sheet is not None:
            raise MolgaugeError("a sheet can be chosen only in a workbook that is given as a file")
        if hasattr(data, "column_names"):
            return cls(data, data.column_names, lambda name, most: data[name][:most].to_pylist())
        if hasattr(data, "iloc"):
            frame = data if data.ndim == 2 else data.to_frame(data.name or TYPED_COLUMN)
            names = list(frame.columns)
            return cls(frame, names, lambda n, most: frame.iloc[:most, names.index(n)].tolist())
        columns = _columns(data)
        if len({len(cells) for cells in columns.values()}) > 1:
            raise MolgaugeError("the columns differ in length")
        return cls(columns, list(columns), lambda name, most: columns[name][:most])

    def __len__(self) -> int:
        is_plain = isinstance(self.table, dict)
        return len(next(iter(self.table.values()), ())) if is_plain else len(self.table)

    def name(self, wanted: str) -> str:
        """The column's name as the table spells it."""
        return named_column([str(name) for name in self.names], str(wanted))

    def cells(self, wanted: str, most: int | None = None) -> list[Any]:
        position = [str(name) for name in self.names].index(self.name(wanted))
        return self._cells(self.names[position], most)

    def numbers(self, wanted: str) -> tuple[Floats, dict[int, str]]:
        """A column's values, NaN where there is none, and the reason for each such row."""
        cells, faults = self.cells(wanted), row_faults(self.table)
        if faults:  # their cells may be shifted, and must not sway how the others are read
            cells = [None if row in faults else cell for row, cell in enumerate(cells)]
        values, reasons = numbers(cells, wanted, has_decimal_commas(self.table))
        return values, reasons | faults

    def structure_column(self, wanted: str | None = None, registry: Registry | None = None) -> str:
        """The column of structures, or else of names that a resolver knows."""
        names, sample = [str(name) for name in self.names], partial(self.cells, most=_SAMPLE)
        return structure_column(names, sample, wanted, recogniser(registry))

    def structures(self, wanted: str | None = None) -> list[Any]:
        return self.cells(self.structure_column(wanted))

    def place(self, row: int, before: int = 0) -> str:
        """Such as `line 7 of solvents.csv`. `before` counts the rows of earlier batches."""
        if not (source := source_name(self.table)):
            return f"row {before + row + 1}"
        return f"{named_format(source).place} {line_numbers(self.table)[row]} of {source}"

    def frame_with(self, columns: Mapping[str, Any]) -> pd.DataFrame:
        """The table as a new frame, with further columns."""
        added = {
            name: pd.arrays.BooleanArray(values.data, np.ma.getmaskarray(values))
            if np.ma.isMaskedArray(values)
            else values
            for name, values in columns.items()
        }
        if isinstance(self.table, dict):
            return pd.DataFrame(self.table | added)
        frame = self.table if hasattr(self.table, "iloc") else self.table.to_pandas()
        return pd.concat([frame, pd.DataFrame(added, index=frame.index)], axis=1)


def _columns(data: Any) -> dict[Any, list[Any]]:
    """From a dictionary of columns, or a list of structures, of records or of rows."""
    if isinstance(data, Mapping):
        if any(isinstance(cells, Mapping) for cells in data.values()):
            raise MolgaugeError("each column must be a list, not a dictionary")
        return {name: one_or_many(cells) for name, cells in data.items()}
    rows = one_or_many(data)
    if rows and all(isinstance(row, Mapping) for row in rows):
        names = dict.fromkeys(name for row in rows for name in row)
        return {name: [row.get(name) for row in rows] for name in names}
    if rows and all(isinstance(row, list | tuple | np.ndarray) for row in rows):
        columns = enumerate(zip_longest(*rows), 1)
        return {f"column_{place}": list(cells) for place, cells in columns}
    return {TYPED_COLUMN: rows}


def cell_title(cell: object) -> str:
    """What a person would call a structure's cell: its text, or the title of a MOL block."""
    return cell.partition("\n")[0].strip() if isinstance(cell, str) else ""


def one_or_many(value: Any) -> list[Any]:
    if value is None:
        return []
    if isinstance(value, str | bytes | Chem.Mol) or not isinstance(value, Iterable):
        return [value]
    return list(value)
