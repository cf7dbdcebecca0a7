"""One view of what users hand in: frames, Arrow tables, dictionaries, lists and files."""

import os
import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path
from typing import Any

import numpy as np
from rdkit import Chem
lazy import pandas as pd

from molgauge.contract import MolgaugeError
from molgauge.tables import named_column, read_table, structure_column

TYPED_COLUMN = "smiles"
"""The column name of structures that came without a table."""
TABLE_ENDINGS = (
    *(".csv", ".tsv", ".tab", ".txt", ".smi", ".sdf", ".sd", ".mol"),
    *(".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".parquet", ".pq", ".gz"),
)
# Outside brackets no SMILES holds these letters, so with a dot or a slash they make a path.
_PATH = re.compile(r"(?!\s*InChI=|.*[\[|\n])(?=.*[./\\]).*[ad-kmqt-z_]", re.DOTALL)
_SAMPLE = 50


@dataclass(frozen=True)
class Sheet:
    """A table, of which only the columns that are asked for get converted."""

    table: Any
    """A pandas frame, an Arrow table or a dictionary of lists."""
    names: list[Any]
    _cells: Callable[[Any, int | None], list[Any]]

    @classmethod
    def of(cls, data: Any, column: str | None = None) -> Sheet:
        if isinstance(data, Sheet):
            return data
        if isinstance(data, os.PathLike) or (isinstance(data, str) and is_file_name(data)):
            data = read_table(Path(data), column)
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

    def name(self, wanted: str) -> str:
        """The column's name as the table spells it."""
        return named_column([str(name) for name in self.names], str(wanted))

    def cells(self, wanted: str, most: int | None = None) -> list[Any]:
        position = [str(name) for name in self.names].index(self.name(wanted))
        return self._cells(self.names[position], most)

    def structure_column(self, wanted: str | None = None) -> str:
        names = [str(name) for name in self.names]
        return structure_column(names, lambda name: self.cells(name, _SAMPLE), wanted)

    def structures(self, wanted: str | None = None) -> list[Any]:
        return self.cells(self.structure_column(wanted))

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


def is_file_name(text: str) -> bool:
    """Whether a text names a file, perhaps a missing one, and not a structure."""
    return text.lower().endswith(TABLE_ENDINGS) or bool(_PATH.match(text))


def one_or_many(value: Any) -> list[Any]:
    if value is None:
        return []
    if isinstance(value, str | bytes | Chem.Mol) or not isinstance(value, Iterable):
        return [value]
    return list(value)


def free_prefix(prefixes: Sequence[str], suffixes: Collection[str], taken: Collection[Any]) -> str:
    """The first prefix that makes no name already taken; the last one is numbered if need be."""
    numbered = (f"{prefixes[-1]}_{number}" for number in range(2, len(taken) + 3))
    return next(
        prefix
        for prefix in (*prefixes, *numbered)
        if not any(prefix + suffix in taken for suffix in suffixes)
    )
