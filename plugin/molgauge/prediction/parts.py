"""Many files in, as many out, each read and written by a worker. A stopped run can go on."""

import hashlib
import json
import os
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from molgauge.contract import MolgaugeError, Verdict
from molgauge.inputs import TABLE_ENDINGS
from molgauge.prediction.predictor import Predictor
from molgauge.prediction.streaming import Reading, Tally, predicted_tables
from molgauge.tables import atomic_path, read_batches, write_batches
from molgauge.workers import Workers

# Readers of partitioned data pass over names that start with either mark.
_HIDDEN = (".", "_")
_RECORDS = ".molgauge"
_FAILURES_SHOWN = 5


@dataclass(frozen=True)
class _Part:
    source: Path
    folder: Path
    name: Path
    """The output's path below `folder`."""
    stamp: str
    """Differs if the source or the request does."""

    @property
    def output(self) -> Path:
        return self.folder / self.name

    @property
    def workshop(self) -> Path:
        """Holds its unfinished output and then its receipt, and so marks the output as ours."""
        return self.folder / _RECORDS / self.name

    def earlier_tally(self) -> Tally | None:
        """If the output stands as this very request left it."""
        try:
            receipt = json.loads((self.workshop / "receipt.json").read_text())
            if (receipt["stamp"], receipt["bytes"]) != (self.stamp, self.output.stat().st_size):
                return None
        except FileNotFoundError, ValueError:
            return None
        verdicts = Counter({Verdict[name]: count for name, count in receipt["verdicts"].items()})
        return Tally(verdicts, Counter(receipt["refusals"]))

    def sign(self, tally: Tally) -> None:
        receipt = {
            "stamp": self.stamp,
            "bytes": self.output.stat().st_size,
            "verdicts": {verdict.name: count for verdict, count in tally.verdicts.items()},
            "refusals": tally.refusals,
        }
        with atomic_path(self.workshop / "receipt.json") as path:
            path.write_text(json.dumps(receipt))


def write_parts(
    predictor: Predictor,
    inputs: Sequence[str | Path],
    folder: str | Path,
    reading: Reading,
    workers: Workers,
) -> Tally:
    """One part's failure does not stop the others; it is raised once they are written."""
    parts = list(_parts(inputs, Path(folder).resolve(), f"{predictor.fingerprint()} {reading}"))
    tally, to_do = Tally(), []
    for part in parts:
        if earlier := part.earlier_tally():
            tally.add(earlier)
        else:
            to_do.append(part)
    failures = []
    task = _Task(predictor, reading, workers)
    for outcome in workers.stream(task, to_do, "Parts", len(to_do)):
        if isinstance(outcome, Tally):
            tally.add(outcome)
        else:
            failures.append(outcome)
    if failures:
        count = f"{len(failures):,} of {len(parts):,} parts failed, and the others are written:"
        raise MolgaugeError("\n".join([count, *failures[:_FAILURES_SHOWN]]))
    return tally


@dataclass(frozen=True)
class _Task:
    predictor: Predictor
    reading: Reading
    workers: Workers
    """For a lone part, which stays in this process and spreads its own batches."""

    def __call__(self, part: _Part) -> Tally | str:
        try:
            return self._write(part)
        except (MolgaugeError, OSError) as error:
            return f"{part.name}: {error}"

    def _write(self, part: _Part) -> Tally:
        tables = read_batches(part.source, self.reading.column)
        first, tally = next(tables), Tally()
        reading, predictor = self.reading.of(first), self.predictor.beside(first.column_names)
        results = predicted_tables(predictor, chain([first], tables), reading, self.workers, tally)
        part.workshop.mkdir(parents=True, exist_ok=True)
        for leftover in part.workshop.iterdir():
            leftover.unlink()
        unfinished = part.workshop / f"unfinished-{part.output.name}"
        write_batches(results, unfinished, reading.column)
        part.output.parent.mkdir(parents=True, exist_ok=True)
        unfinished.replace(part.output)
        part.sign(tally)
        return tally


def _parts(inputs: Sequence[str | Path], folder: Path, request: str) -> Iterator[_Part]:
    """Outputs keep their sources' paths below the folder that all the inputs share."""
    given = [Path(os.path.abspath(each)) for each in inputs]  # noqa: PTH100  (links keep their names)
    sources = list(dict.fromkeys(file for each in given for file in _files(each, folder)))
    if not sources:
        raise MolgaugeError(f"there is no table in {', '.join(map(str, inputs)) or 'no input'}")
    shared = os.path.commonpath([each if each.is_dir() else each.parent for each in given])
    real = {source.resolve() for source in sources}
    for source in sources:
        name, status = source.relative_to(shared), source.stat()
        stamp = f"{request} {source} {status.st_size} {status.st_mtime_ns}"
        part = _Part(source, folder, name, hashlib.sha256(stamp.encode()).hexdigest())
        if part.output.resolve() in real:
            raise MolgaugeError(f"{part.output} is an input; choose another output folder")
        if part.output.exists() and not part.workshop.exists():
            raise MolgaugeError(
                f"{part.output} is no earlier output; move it, or choose another folder"
            )
        yield part


def _files(path: Path, output_folder: Path) -> list[Path]:
    if not path.exists():
        raise MolgaugeError(f"no such file: {path}")
    if not path.is_dir():
        return [path]
    return [
        file
        for entry in sorted(path.iterdir())
        if not entry.name.startswith(_HIDDEN) and entry.resolve() != output_folder
        if entry.is_dir() or entry.name.lower().endswith(TABLE_ENDINGS)
        if not (entry / _RECORDS).is_dir()  # another run's outputs would repeat every row
        for file in _files(entry, output_folder)
    ]
