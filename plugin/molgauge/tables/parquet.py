"""Reading and writing Parquet."""

from collections.abc import Iterable, Iterator
from typing import IO

import pyarrow as pa
import pyarrow.parquet as pq

from molgauge.errors import MolgaugeError
from molgauge.tables.arrays import BATCH_ROWS
from molgauge.tables.column_search import distinct_names
from molgauge.tables.origins import with_origin, without_origin

_GROUP_BYTES = 2**24


def read_parquet(stream: IO[bytes]) -> Iterator[pa.Table]:
    try:
        file = pq.ParquetFile(
            stream, buffer_size=2**16, pre_buffer=False, page_checksum_verification=True
        )
        names = distinct_names(file.schema_arrow.names)
        if not file.metadata.num_rows:
            yield pa.Table.from_batches([], file.schema_arrow).rename_columns(names)
        rows = 0
        for batch in file.iter_batches(BATCH_ROWS, use_threads=False):
            batch.validate(full=True)
            table = pa.Table.from_batches([batch]).rename_columns(names)
            yield with_origin(table, lines=[(rows + 1, rows + len(batch) + 1)])
            rows += len(batch)
        if rows != file.metadata.num_rows:
            raise MolgaugeError(f"it is damaged: {rows:,} rows, not {file.metadata.num_rows:,}")
    except (pa.ArrowException, UnicodeDecodeError) as error:
        raise MolgaugeError(f"it is damaged or cut short ({error})") from error


def write_parquet(schema: pa.Schema, batches: Iterable[pa.Table], stream: IO[bytes]) -> None:
    with pq.ParquetWriter(stream, without_origin(schema), write_page_checksum=True) as writer:
        group, size = [], 0
        for batch in batches:
            group.append(batch)
            size += batch.nbytes
            if size > _GROUP_BYTES:
                writer.write_table(pa.concat_tables(group))
                group, size = [], 0
        if group:
            writer.write_table(pa.concat_tables(group))
