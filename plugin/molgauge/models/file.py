"""The `.molgauge` container: a zip of JSON documents and the arrays that they name."""

import io
import itertools
import json
import math
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from molgauge.contract import MolgaugeError

FORMAT_VERSION = 2
MAX_UNPACKED_BYTES = 500_000_000
_MAX_DOCUMENT_BYTES = 50_000_000  # JSON grows tenfold as Python objects


def pack(documents: Mapping[str, Any]) -> bytes:
    """The same documents always give the same bytes."""
    members = {"format.json": json.dumps({"molgauge_format": FORMAT_VERSION}).encode()}

    numbers = itertools.count(1)

    def encode(value: Any) -> Any:
        if isinstance(value, np.generic):
            value = value.item()
        if isinstance(value, np.ndarray) and not value.dtype.hasobject:
            name, stream = f"arrays/{next(numbers)}.npy", io.BytesIO()
            np.save(stream, value, allow_pickle=False)
            members[name] = stream.getvalue()
            return {"$array": name}
        if isinstance(value, Mapping) and all(map(_is_plain_key, value)):
            return {key: encode(item) for key, item in value.items()}
        if isinstance(value, list | tuple):
            return [encode(item) for item in value]
        if isinstance(value, float) and not math.isfinite(value):
            return {"$float": str(value)}
        if value is None or isinstance(value, str | int | float):
            return value
        raise MolgaugeError(
            "a model holds only numbers, text, numeric arrays, lists and dictionaries "
            f"with text keys, and not this {type(value).__name__}"
        )

    for name, document in documents.items():
        members[f"{name}.json"] = json.dumps(encode(document), ensure_ascii=False).encode()
    _check_sizes({name: len(content) for name, content in members.items()}, "the model")
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return stream.getvalue()


class Archive:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        self._arrays_read: set[str] = set()

    def read(self, document: str) -> Any:
        return json.loads(self._member(f"{document}.json"), object_hook=self._decode)

    def _member(self, name: str) -> bytes:
        """No more is unpacked than the size that was checked, be that size true or not."""
        member = self._archive.getinfo(name)
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise ValueError(f"{name} has an unknown compression")  # zipfile cannot bound those
        with self._archive.open(member) as stream:
            return stream.read(member.file_size + 1)

    def _array(self, name: str) -> Any:
        if name in self._arrays_read:
            raise ValueError(f"{name} is used twice")  # which would multiply its size
        self._arrays_read.add(name)
        array = np.load(io.BytesIO(self._member(name)), allow_pickle=False)
        if not isinstance(array, np.ndarray) or not array.itemsize:
            raise ValueError(f"{name} is not an array")
        return array

    def _decode(self, entry: dict[str, Any]) -> Any:
        if "$array" in entry:
            return self._array(entry["$array"])
        return float(entry["$float"]) if "$float" in entry else entry


@contextmanager
def unpacking(source: str | Path | bytes) -> Iterator[Archive]:
    """Whatever goes wrong while the documents are read and used is reported as damage."""
    name = "the model" if isinstance(source, bytes) else str(source)
    if not isinstance(source, bytes) and not Path(source).is_file():
        raise MolgaugeError(f"no such file: {name}")
    try:
        with zipfile.ZipFile(io.BytesIO(source) if isinstance(source, bytes) else source) as file:
            _check_sizes({member.filename: member.file_size for member in file.filelist}, name)
            archive = Archive(file)
            version = archive.read("format")["molgauge_format"]
            if version > FORMAT_VERSION:
                raise MolgaugeError(
                    f"{name} is in format {version}, from a newer molgauge; "
                    f"this one reads up to format {FORMAT_VERSION}, so upgrade it"
                )
            yield archive
    except MolgaugeError, PermissionError:
        raise
    except Exception as error:
        raise MolgaugeError(f"{name} is damaged, or not a molgauge model ({error})") from error


def _is_plain_key(key: object) -> bool:
    return isinstance(key, str) and key not in ("$array", "$float")


def _check_sizes(sizes: Mapping[str, int], name: str) -> None:
    documents = sum(size for member, size in sizes.items() if member.endswith(".json"))
    if sum(sizes.values()) > MAX_UNPACKED_BYTES or documents > _MAX_DOCUMENT_BYTES:
        raise MolgaugeError(
            f"{name} unpacks to more than the limit of {MAX_UNPACKED_BYTES // 10**6} MB, "
            f"or of {_MAX_DOCUMENT_BYTES // 10**6} MB of text"
        )
