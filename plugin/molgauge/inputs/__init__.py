"""From what users hand in to substances at stated conditions."""

from molgauge.inputs.conditions import Stated
from molgauge.inputs.files import TABLE_ENDINGS, TYPED_COLUMN, input_tables
from molgauge.inputs.query import Query, Rows
from molgauge.inputs.resolving import read_cells, written
from molgauge.inputs.substances import Substances
from molgauge.inputs.table import InputTable, cell_title, one_or_many

__all__ = [
    "TABLE_ENDINGS",
    "TYPED_COLUMN",
    "InputTable",
    "Query",
    "Rows",
    "Stated",
    "Substances",
    "cell_title",
    "input_tables",
    "one_or_many",
    "read_cells",
    "written",
]
