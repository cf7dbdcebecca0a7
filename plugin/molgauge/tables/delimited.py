"""Reading CSV, TSV and SMILES files."""

import csv
import logging
import re
from collections.abc import Iterator
from itertools import count, islice

import pyarrow as pa
import pyarrow.csv

from molgauge.errors import MolgaugeError
from molgauge.tables.arrays import BATCH_ROWS, spelled_schema, spelled_table
from molgauge.tables.cells import is_structure
from molgauge.tables.dialects import SPACES, find_dialect, spaced_header, spaced_row, spaced_width
from molgauge.tables.headers import COMMENT, HEAD_ROWS, Hints, find_header, is_blank, is_full
from molgauge.tables.origins import runs, with_faults, with_origin

_MOST_LINES_IN_A_ROW = 20_000  # a cell may hold a MOL block
_MAY_BE_NO_ROW = re.compile(r'[#`\ufeff]|[\s,;|"]*+$')


def read_delimited(lines: Iterator[str], suffix: str, hints: Hints) -> Iterator[pa.Table]:
    csv.field_size_limit(2**31 - 1)
    text = _Text(lines, suffix, hints)
    top = list(islice(text.rows(), HEAD_ROWS))
    rows = [cells for _, _, cells in top]
    if all(map(is_blank, rows)):
        raise MolgaugeError("it is empty" if len(top) < HEAD_ROWS else "it starts with no text")
    header = find_header(rows, hints, suffix == ".smi")
    header.report()
    text.advance(top[header.start - 1][1] if header.start else 0)
    names = header.names
    data = [row for row in rows[header.start :] if not is_blank(row) and row[0][:1] != "#"]
    if text.width and not header.is_written and names[text.width - 1 :] != ["smiles"]:
        names = [*names[: text.width - 1], "name"]
    while data and names[-1] == f"column_{len(names)}" and max(map(len, data)) < len(names):
        names.pop()  # only the header ends in a delimiter
    # An empty cell too many may have been pushed out by a comma that lacks its quotes.
    all_end_so = bool(data) and all(row[len(names) :] and not row[-1].strip() for row in data)
    schema = spelled_schema(names, semicolons=text.delimiter == ";")
    body = _Body(text, schema, all_end_so or text.delimiter == "\t")
    while True:
        table = body.tidy_batch() or body.untidy_batch()
        skipped = [*header.titles, *body.comments][:1]
        is_last = not text.refill()
        if len(table) or is_last:
            yield with_origin(table, skipped=skipped)
        if is_last:
            return


class _Text:
    """A window on the lines of a file. `line` is the number of its first."""

    def __init__(self, lines: Iterator[str], suffix: str, hints: Hints) -> None:
        self._rest, self.lines, self.line = lines, list(islice(lines, HEAD_ROWS)), 1
        self.delimiter, self.is_padded = find_dialect(self.lines, suffix, hints)
        self.width = spaced_width(self.lines, hints) if self.delimiter == SPACES else 0
        self._header = spaced_header(self.lines, hints) if self.width else None
        self.refill()

    def refill(self) -> bool:
        self.lines += islice(self._rest, max(BATCH_ROWS - len(self.lines), 0))
        return bool(self.lines)

    def advance(self, lines: int) -> None:
        del self.lines[:lines]
        self.line += lines
        self.refill()

    def rows(self) -> Iterator[tuple[int, int, list[str]]]:
        """Where each row starts and ends in the window, which grows to hold the last one whole."""
        start = 0
        while start < len(self.lines):
            cells, length = self._row(start)
            yield start, start + length, cells
            start += length

    def _row(self, start: int) -> tuple[list[str], int]:
        if self.width:
            return spaced_row(self.lines[start], self.width, self._header), 1
        reader = csv.reader(
            self._from(start),
            delimiter=self.delimiter,
            skipinitialspace=self.is_padded,
            strict=True,
        )
        try:
            cells, length = next(reader), reader.line_num
        except csv.Error:  # a quotation mark that opens no cell is text
            cells, length = self.lines[start].rstrip("\r\n").split(self.delimiter), 1
        return [cell.strip() for cell in cells] if self.is_padded else cells, length

    def _from(self, start: int) -> Iterator[str]:
        for index in islice(count(start), _MOST_LINES_IN_A_ROW):
            if index == len(self.lines):
                self.lines += islice(self._rest, 1)
            yield from self.lines[index : index + 1]


class _Body:
    """The rows below the header, a window at a time."""

    def __init__(self, text: _Text, schema: pa.Schema, drops_blanks: bool) -> None:
        self._text, self._schema, self._drops_blanks = text, schema, drops_blanks
        self._gaps: list[int] = []
        self.comments: list[str] = []

    def tidy_batch(self) -> pa.Table | None:
        """Arrow is several times as fast, and does the same if each line is one whole row."""
        text, mark = self._text, re.escape(self._text.delimiter)
        if text.width or text.is_padded or self._gaps or any(map(_MAY_BE_NO_ROW.match, text.lines)):
            return None
        content = "".join(text.lines).encode()
        quoted = rf'(?:[^"]*+(?<![^{mark}\n])"(?:[^"\r\n]++|"")*+"(?![^{mark}\r\n]))*+[^"]*+'
        if b'"' in content and not re.fullmatch(quoted.encode(), content):
            return None
        try:
            table = pa.csv.read_csv(
                pa.py_buffer(content),
                pa.csv.ReadOptions(
                    use_threads=False, block_size=2**30, column_names=self._schema.names
                ),
                pa.csv.ParseOptions(delimiter=text.delimiter),
                pa.csv.ConvertOptions(column_types=self._schema),
            )
        except pa.ArrowInvalid:
            return None
        lines = [(text.line, text.line + len(table))]
        text.advance(len(table))
        return with_origin(pa.Table.from_arrays(table.columns, schema=self._schema), lines=lines)

    def untidy_batch(self) -> pa.Table:
        text, width = self._text, len(self._schema)
        rows, lines, faults = [], [], {}
        for start, _, cells in text.rows():
            if self._is_comment(text.lines[start], cells):
                if not self.comments:
                    self.comments = [text.lines[start].strip()]
                    notice = "skipped the comment '%.60s', and any others"
                    logging.getLogger("molgauge").warning(notice, *self.comments)
            elif width == 1 and not text.lines[start].strip():
                self._gaps.append(text.line + start)  # a gap, unless no row follows
            elif width == 1 or not is_blank(cells):
                rows += [[""]] * len(self._gaps)
                lines += [*self._gaps, text.line + start]
                self._gaps = []
                if len(cells) > width and not (self._drops_blanks and is_blank(cells[width:])):
                    faults[len(rows)] = (
                        f"the line has {len(cells)} cells, not {width}; does a cell need quotes?"
                    )
                    cells[width - 1] = text.delimiter.join(cells[width - 1 :])
                rows.append(cells[:width] + [""] * (width - len(cells)))
        text.advance(len(text.lines))
        return with_faults(
            with_origin(spelled_table(self._schema, rows), lines=runs(lines)), faults
        )

    def _is_comment(self, line: str, cells: list[str]) -> bool:
        """A line with all its cells is a row, whatever it starts with."""
        if not line.startswith(("#", "```")) or is_full(cells, self._schema.names):
            return False
        if COMMENT.match(line):
            return not any(map(is_structure, cells[1:]))
        return len(cells) == 1 < len(self._schema)
