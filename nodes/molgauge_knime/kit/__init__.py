"""What nodes are made of: ports, settings, tables and the class that joins them."""

from molgauge_knime.kit.models import ModelSpec
from molgauge_knime.kit.node import Call, Cancelled, Category, Node, Port, view_of
from molgauge_knime.kit.rules import AnyOf, Connected, Is, IsNot, Rule
from molgauge_knime.kit.settings import (
    Choice,
    Column,
    Dialog,
    Entries,
    FilePath,
    Lines,
    ManyColumns,
    Section,
    Setting,
    Ticks,
    Value,
    advanced,
    capitalised,
    only_when,
    titled,
)
from molgauge_knime.kit.tables import Appended, Columns, Kind, Table

__all__ = [
    "AnyOf",
    "Appended",
    "Call",
    "Cancelled",
    "Category",
    "Choice",
    "Column",
    "Columns",
    "Connected",
    "Dialog",
    "Entries",
    "FilePath",
    "Is",
    "IsNot",
    "Kind",
    "Lines",
    "ManyColumns",
    "ModelSpec",
    "Node",
    "Port",
    "Rule",
    "Section",
    "Setting",
    "Table",
    "Ticks",
    "Value",
    "advanced",
    "capitalised",
    "only_when",
    "titled",
    "view_of",
]
