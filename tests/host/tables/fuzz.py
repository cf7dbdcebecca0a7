"""Feeds damaged files to the readers: python -m tests.host.tables.fuzz SECONDS [SEED]

Each must give a clear error, or a table that can be written. Arrow and the row-by-row reader
must agree. Any other outcome is printed with the file's bytes.
"""

import logging
import random
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from unittest.mock import patch

from molgauge import tables
from molgauge.errors import MolgaugeError
from molgauge.tables import delimited

PIECES = [
    *(bytes([each]) for each in b",;\t|\"' \n\n\r#`\0\xe9\x1f"),
    *(b"CCO", b"smiles", b"name", b"water", b"1,5", b"64-17-5", b" + ", b" |c:0,1|", b'""'),
    *(b"InChI=1S/CH4O/c1-2/h2H,1H3", b"$$$$\n", b"> <a>\n", b"M  END\n", b"\xef\xbb\xbf"),
    *(b'[{"a":', b"}]", b"1e999", b'"\\ud800"', b"[1]", b"99999999999999999999", b"\xc2\xa0"),
]
SEEDS = [(path.suffix, path.read_bytes()) for path in Path(__file__).with_name("cases").iterdir()]
SEEDS += [(".json", b'[{"smiles": "CCO", "n": 1.5}, {"smiles": "C", "n": 2, "a": true}]')]
SEEDS += [(suffix, b"") for suffix in (".csv", ".smi", ".txt", ".sdf")]


def damaged(content, rng):
    for _ in range(rng.randint(1, 5 if content else 25)):
        place = rng.randint(0, len(content))
        rest = content[place + rng.choice([0, 0, 1, 9]) :]
        content = content[:place] + rng.choice(PIECES) + rest
    return content


def check(path, output):
    with suppress(MolgaugeError):
        table = tables.read_table(path, recognise="water".__eq__)
        with patch.object(delimited._Body, "tidy_batch", lambda self: None):
            slow = tables.read_table(path, recognise="water".__eq__)
        assert (str(table.to_pydict()), tables.line_numbers(table), tables.row_faults(table)) == (
            str(slow.to_pydict()),
            tables.line_numbers(slow),
            tables.row_faults(slow),
        )
        output.unlink(missing_ok=True)
        tables.write_batches([table], output)
        tables.numbers(table[-1].to_pylist(), "n")


def main(seconds, seed="0"):
    logging.disable()
    rng, end, count = random.Random(seed), time.process_time() + float(seconds), 0
    with tempfile.TemporaryDirectory() as folder:
        while time.process_time() < end:
            suffix, content = rng.choice(SEEDS)
            path, count = Path(folder, f"in{suffix}"), count + 1
            path.write_bytes(content := damaged(content, rng))
            output = rng.choice(["csv", "csv", "smi", "sdf", "json", "parquet", "xlsx"])
            try:
                check(path, Path(folder, f"out.{output}"))
            except Exception as error:
                print(f"{error!r:.100} from {suffix} to {output}: {content!r:.300}")
    print(f"{count:,} files")


if __name__ == "__main__":
    main(*sys.argv[1:])
