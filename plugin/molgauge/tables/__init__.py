"""Users' files: reading and writing tables, and finding what their columns hold."""

from molgauge.tables.arrays import strings_table, with_columns
from molgauge.tables.atomic import atomic_path
from molgauge.tables.column_search import folded, named_column, structure_column
from molgauge.tables.decimals import numbers
from molgauge.tables.destinations import can_write, check_destination
from molgauge.tables.formats import TABLE_SUFFIXES
from molgauge.tables.origins import has_decimal_commas, line_numbers, row_faults, source_name
from molgauge.tables.reading import read_batches, read_table
from molgauge.tables.records import record_columns
from molgauge.tables.writing import write_batches

__all__ = [
    "TABLE_SUFFIXES",
    "atomic_path",
    "can_write",
    "check_destination",
    "folded",
    "has_decimal_commas",
    "line_numbers",
    "named_column",
    "numbers",
    "read_batches",
    "read_table",
    "record_columns",
    "row_faults",
    "source_name",
    "strings_table",
    "structure_column",
    "with_columns",
    "write_batches",
]
