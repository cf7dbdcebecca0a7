"""What nodes are made of: ports, settings, tables and the class that joins them."""

from molgauge_knime.kit.models import ModelSpec
from molgauge_knime.kit.node import Call, Category, Node, Port
from molgauge_knime.kit.settings import (
    Choice,
    Column,
    Dialog,
    FilePath,
    Lines,
    ManyColumns,
    Section,
    Setting,
    Ticks,
    Value,
)
from molgauge_knime.kit.tables import Appended, Columns, Kind, Table, typed_columns

__all__ = [
    "Appended",
    "Call",
    "Category",
    "Choice",
    "Column",
    "Columns",
    "Dialog",
    "FilePath",
    "Kind",
    "Lines",
    "ManyColumns",
    "ModelSpec",
    "Node",
    "Port",
    "Section",
    "Setting",
    "Table",
    "Ticks",
    "Value",
    "typed_columns",
]
