"""Users' files: reading and writing tables, and finding what their columns hold."""

from molgauge.tables.arrays import strings_table, with_columns
from molgauge.tables.atomic import atomic_path
from molgauge.tables.columns import named_column, structure_column
from molgauge.tables.measurements import numbers
from molgauge.tables.reading import read_batches, read_table
from molgauge.tables.writing import write_batches

__all__ = [
    "atomic_path",
    "named_column",
    "numbers",
    "read_batches",
    "read_table",
    "strings_table",
    "structure_column",
    "with_columns",
    "write_batches",
]
