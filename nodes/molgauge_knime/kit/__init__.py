"""What nodes are made of: ports, settings, tables and the class that joins them."""

from molgauge_knime.kit.models import ModelSpec
from molgauge_knime.kit.node import Call, Cancelled, Category, Node, Port, view_of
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
from molgauge_knime.kit.tables import Appended, Columns, Kind, Table

__all__ = [
    "Appended",
    "Call",
    "Cancelled",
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
    "view_of",
]
