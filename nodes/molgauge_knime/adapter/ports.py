"""Tables and models, between KNIME's form and the nodes'."""

import dataclasses
import re
from collections.abc import Collection, Iterator
from functools import cache
from importlib import import_module
from typing import Any

import knime.extension as knext
import pyarrow as pa

from molgauge import Model, load_model
from molgauge.tables import with_columns
from molgauge_knime.adapter.batches import even_batches
from molgauge_knime.kit import Appended, Columns, Kind, ModelSpec, Port, Table

# By name, which needs neither extension installed, and finds the adapter forms as well.
_STRUCTURE_TYPE = re.compile(
    r"org\.knime\.chem\.types\.(Smiles|Sdf|Mol|Inchi)(Adapter)?CellValueFactory"
    r"|org\.rdkit\.knime\.types\.RDKit(Mol|Adapter)CellValueFactory"
)
_KINDS = {
    knext.string(): Kind.TEXT,
    knext.double(): Kind.NUMBER,
    knext.int32(): Kind.NUMBER,
    knext.int64(): Kind.NUMBER,
}
_KNIME_TYPES = {
    pa.string(): knext.string(),
    pa.float64(): knext.double(),
    pa.int64(): knext.int64(),
    pa.bool_(): knext.bool_(),
}


class _PortSpec(knext.PortObjectSpec):  # type: ignore[misc]
    def __init__(self, model: ModelSpec) -> None:
        self.model = model

    def serialize(self) -> dict[str, Any]:
        return dataclasses.asdict(self.model)

    @classmethod
    def deserialize(cls, data: dict[str, Any], java_callback: Any = None) -> _PortSpec:
        return cls(ModelSpec(**data))


class _PortObject(knext.PortObject):  # type: ignore[misc]
    """Its bytes are those of a `.molgauge` file, so a shared workflow brings no code."""

    def __init__(self, model: Model) -> None:
        super().__init__(_PortSpec(ModelSpec.of(model)))
        self.model = model

    def serialize(self) -> bytes:
        return self.model.to_bytes()

    @classmethod
    def deserialize(cls, spec: _PortSpec, storage: bytes) -> _PortObject:
        return cls(load_model(storage))


MODEL_PORT = knext.port_type("molgauge model", _PortObject, _PortSpec, id="org.molgauge.model")


def kind_of(column: Any) -> Kind:
    if isinstance(column.ktype, knext.LogicalType):
        return Kind.STRUCTURE if _STRUCTURE_TYPE.search(column.ktype.logical_type) else Kind.OTHER
    return next((kind for ktype, kind in _KINDS.items() if ktype == column.ktype), Kind.OTHER)


def spec_in(spec: Any) -> Any:
    if isinstance(spec, list):
        return [spec_in(each) for each in spec]
    if isinstance(spec, knext.Schema):
        return Table({column.name: kind_of(column) for column in spec})
    return spec and spec.model


def object_in(port: Any) -> Any:
    if isinstance(port, list):
        return [object_in(each) for each in port]
    if not isinstance(port, knext.Table):
        return port and port.model

    def batches() -> Iterator[pa.Table]:
        if not port.num_batches:  # then KNIME's own `to_pyarrow` fails
            yield port._get_table()
        for batch in port.batches():
            yield pa.Table.from_batches([batch.to_pyarrow()])  # `pa.table` would import pandas

    return Table(spec_in(port.schema).kinds, port.num_rows, batches)


def spec_out(output: Any, port: Port, table_spec: Any) -> Any:
    """`table_spec` is that of the input which an `Appended` output continues."""
    if isinstance(output, Appended):
        return knext.Schema.from_columns([*table_spec, *_columns(next(iter(output.pieces)), port)])
    if isinstance(output, ModelSpec):
        return _PortSpec(output)
    return None if output is None else knext.Schema.from_columns(_columns(output, port))


def object_out(output: Any, port: Port) -> Any:
    if isinstance(output, Model):
        return _PortObject(output)
    if callable(output):
        return knext.view_html(output())
    if not isinstance(output, Appended):
        return knext.Table.from_pyarrow(_writable(_new_table(output), port), row_ids="generate")
    table, size = knext.BatchOutputTable.create("keep"), max(map(len, output.table.batches()))
    for batch in even_batches(output.batches(), size):
        table.append(_writable(batch, port, output.table.kinds))
    return table


@cache
def _smiles_type() -> Any:
    """The type that KNIME draws as a structure; None without its chemistry extension."""
    try:
        return knext.logical(import_module("knime.types.chemistry").SmilesValue)
    except ImportError, TypeError:
        return None


def _is_smiles(field: pa.Field, port: Port) -> bool:
    return field.type == pa.string() and port.holds_structures(field.name) and bool(_smiles_type())


def _writable(table: pa.Table, port: Port, users_own: Collection[str] = ()) -> Any:
    for place, field in enumerate(table.schema):
        if field.name not in users_own and _is_smiles(field, port):
            typed = _smiles_type().to_pyarrow().wrap_array(table.column(place))
            table = table.set_column(place, field.name, typed)
    if len(table):
        return table
    # KNIME fails on columns of no chunks, which a table without rows may have.
    return pa.record_batch([pa.nulls(0, kind) for kind in table.schema.types], table.column_names)


def _new_table(columns: Columns) -> pa.Table:
    return with_columns(pa.table({}), columns)


def _columns(columns: Columns, port: Port) -> list[Any]:
    return [
        knext.Column(_smiles_type() if _is_smiles(f, port) else _KNIME_TYPES[f.type], f.name)
        for f in _new_table(columns).schema
    ]
