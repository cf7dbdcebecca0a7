"""Batches as KNIME's writer wants them: all of one size, but for a smaller last one."""

from collections.abc import Iterable, Iterator

import pyarrow as pa
lazy import pyarrow.compute as pc


def even_batches(batches: Iterable[pa.Table], size: int) -> Iterator[pa.Table]:
    """From at least one batch, of at most `size` rows each. Even ones pass untouched."""
    waiting: pa.Table | None = None
    for batch in batches:
        if waiting is None or not len(waiting):
            waiting = batch
        elif len(waiting) == size and len(batch):
            yield waiting
            waiting = batch
        elif len(batch):
            waiting = pa.concat_tables([_movable(waiting), _movable(batch)])
            if len(waiting) > size:
                yield waiting[:size].combine_chunks()
                waiting = waiting[size:]
            waiting = waiting.combine_chunks()
    yield waiting


def _movable(table: pa.Table) -> pa.Table:
    columns = [pa.chunked_array(map(_spelt_out, each.chunks), each.type) for each in table.columns]
    return pa.Table.from_arrays(columns, schema=table.schema)


def _spelt_out(array: pa.Array) -> pa.Array:
    """KNIME's dictionary encoding keeps a value only in the first row of a batch that has its key.

    With the value in every row, a row can move to another batch.
    """
    kind = array.type
    if isinstance(kind, pa.BaseExtensionType):
        storage = array.storage
        if kind.extension_name.startswith("knime.struct_dict_encoded"):
            keys, values = storage.flatten()
            storage = _struct([keys, values.take(pc.index_in(keys, keys))], storage)
        return pa.ExtensionArray.from_storage(kind, _spelt_out(storage))
    if pa.types.is_struct(kind):
        return _struct([_spelt_out(field) for field in array.flatten()], array)
    if pa.types.is_list(kind) or pa.types.is_large_list(kind):
        whole = pa.concat_arrays([array])  # its offsets start at 0, as `from_arrays` needs
        values = _spelt_out(whole.values)
        return type(array).from_arrays(whole.offsets, values, kind, mask=whole.is_null())
    return array


def _struct(fields: list[pa.Array], like: pa.StructArray) -> pa.StructArray:
    return pa.StructArray.from_arrays(fields, fields=list(like.type), mask=like.is_null())
