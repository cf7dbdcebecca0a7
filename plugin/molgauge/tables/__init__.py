"""Users' files: reading and writing tables, and finding what their columns hold."""

from molgauge.tables.arrays import strings_table, with_columns
from molgauge.tables.atomic import atomic_path
from molgauge.tables.columns import named_column, structure_column
from molgauge.tables.measurements import numbers
from molgauge.tables.origins import line_numbers, row_faults, source_name
from molgauge.tables.reading import read_batches, read_table
from molgauge.tables.writing import check_destination, write_batches

__all__ = [
    "atomic_path",
    "check_destination",
    "line_numbers",
    "named_column",
    "numbers",
    "read_batches",
    "read_table",
    "row_faults",
    "source_name",
    "strings_table",
    "structure_column",
    "with_columns",
    "write_batches",
]
