"""Many files in, as many out, each read and written by a worker. A stopped run can go on."""

import hashlib
import json
import logging
import os
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from molgauge.calculator import Tally
from molgauge.contract import MolgaugeError, Verdict
from molgauge.inputs import TABLE_ENDINGS, input_tables, one_or_many
from molgauge.prediction import ModelSource, Predictor
from molgauge.registry import Registry
from molgauge.tables import atomic_path, can_write, check_destination, write_batches
from molgauge.workers import Jobs, Workers

# Readers of partitioned data pass over names that start with either mark.
_HIDDEN = (".", "_")
_RECORDS = ".molgauge"
_FAILURES_SHOWN = 5


@dataclass(frozen=True)
class _PartFile:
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


def predict_parts(
    inputs: str | Path | Sequence[str | Path],
    folder: str | Path,
    properties: str | Sequence[str] | None = None,
    model: ModelSource | Sequence[ModelSource] | None = None,
    *,
    sheet: str | None = None,
    unit: str | Sequence[str] | None = None,
    brief: bool = False,
    neighbours: int = 0,
    options: Mapping[str, Any] | None = None,
    jobs: Jobs = None,
    registry: Registry | None = None,
    **query: Any,
) -> Tally:
    """Like `predict`, from files and folders of them to files of the same names in `folder`.

    Parts that an earlier call finished with the same input, models and settings are kept. The
    other arguments are those of `predict`.

    Args:
        inputs: Files, or folders of them.
        folder: Where the outputs go.

    Returns:
        The counts of the verdicts in all the parts.

    Raises:
        MolgaugeError: An output would replace another file. Or some parts failed, which is
            raised once the others are written, or with `strict` at once.
    """
    kinds = Predictor.BRIEF_KINDS if brief else None
    predictor = Predictor(
        properties,
        model,
        unit=unit,
        kinds=kinds,
        neighbours=neighbours,
        options=options,
        registry=registry,
    )
    workers, given = (
        Workers.of(jobs),
        sorted((n, v) for n, v in query.items() if v is not None and v is not False),
    )
    request = f"{predictor.fingerprint()} {sheet} {given}"
    parts = list(_parts(one_or_many(inputs), Path(folder).resolve(), request))
    tally, to_do = Tally(), []
    for part in parts:
        if earlier := part.earlier_tally():
            tally.add(earlier)
        else:
            to_do.append(part)
    failures = []
    task = _Writer(predictor, sheet, query, workers)
    for outcome in workers.stream(task, to_do, "Parts", len(to_do)):
        if isinstance(outcome, Tally):
            tally.add(outcome)
        elif query.get("strict"):
            raise MolgaugeError(outcome)
        else:
            failures.append(outcome)
    if failures:
        count = f"{len(failures):,} of {len(parts):,} parts failed, and the others are written:"
        raise MolgaugeError("\n".join([count, *failures[:_FAILURES_SHOWN]]))
    return tally


@dataclass(frozen=True)
class _Writer:
    predictor: Predictor
    sheet: str | None
    query: Mapping[str, Any]
    workers: Workers
    """For a lone part, which stays in this process and spreads its own batches."""

    def __call__(self, part: _PartFile) -> Tally | str:
        try:
            return self._write(part)
        except (MolgaugeError, OSError) as error:
            return f"{part.name}: {error}"

    def _write(self, part: _PartFile) -> Tally:
        column, registry = self.query.get("column"), self.predictor.registry
        tables = input_tables([part.source], column, sheet=self.sheet, registry=registry)
        run = self.predictor.run(tables, jobs=self.workers, **self.query)
        for note in run.query.notes:
            logging.getLogger("molgauge").warning("%s: %s", part.name, note)
        part.workshop.mkdir(parents=True, exist_ok=True)
        for leftover in part.workshop.iterdir():
            leftover.unlink()
        unfinished = part.workshop / f"unfinished-{part.output.name}"
        write_batches(run.tables(), unfinished, run.query.column)
        part.output.parent.mkdir(parents=True, exist_ok=True)
        check_destination(part.output)  # an earlier output may have been edited since
        unfinished.replace(part.output)
        part.sign(run.tally)
        return run.tally


def _parts(inputs: Sequence[str | Path], folder: Path, request: str) -> Iterator[_PartFile]:
    """Outputs keep their sources' paths below the folder that all the inputs share."""
    given = [Path(os.path.abspath(each)) for each in inputs]  # noqa: PTH100  (links keep their names)
    sources = list(dict.fromkeys(file for each in given for file in _files(each, folder)))
    if not sources:
        raise MolgaugeError(f"there is no table in {', '.join(map(str, inputs)) or 'no input'}")
    shared = os.path.commonpath([each if each.is_dir() else each.parent for each in given])
    real = {source.resolve() for source in sources}
    for source in sources:
        name, status = source.relative_to(shared), source.stat()
        name = name if can_write(name) else name.with_name(f"{name.name}.csv")
        stamp = f"{request} {source} {status.st_size} {status.st_mtime_ns}"
        part = _PartFile(source, folder, name, hashlib.sha256(stamp.encode()).hexdigest())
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
        if entry.suffix.lower() not in (".json", ".zip")  # beside tables, these are seldom tables
        if not (entry / _RECORDS).is_dir()  # another run's outputs would repeat every row
        for file in _files(entry, output_folder)
    ]
