"""Replacing a file only once its successor is complete."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from molgauge.errors import MolgaugeError


@contextmanager
def atomic_path(destination: str | Path) -> Iterator[Path]:
    """A temporary path that takes the place of `destination` if the block ends without an error.

    Permissions and symbolic links are kept. A device or a pipe is handed back as it is.
    """
    path = Path(destination)
    check_writable(destination)
    try:
        if _is_stream(path):
            yield path
        else:
            with _replacing(Path(os.path.realpath(path))) as temporary:
                yield temporary
    except BrokenPipeError:
        raise
    except OSError as error:
        kept = "; the old file is unchanged" if os.path.isfile(path) else ""  # noqa: PTH113
        raise MolgaugeError(
            f"cannot write {destination}: {error.strerror or error}{kept}"
        ) from error


def check_writable(destination: str | Path) -> None:
    path = Path(destination)
    if path.is_dir() or str(destination).endswith(("/", os.sep)):
        raise MolgaugeError(f"cannot write {destination}: it is a folder")
    if not path.parent.is_dir():
        raise MolgaugeError(f"cannot write {destination}: no such folder")
    if not os.access(path if path.exists() else path.parent, os.W_OK):
        raise MolgaugeError(f"cannot write {destination}: it is read-only")


def _is_stream(path: Path) -> bool:
    # /dev/stdout counts as a file when the shell redirects it to one.
    is_descriptor = path.parent.as_posix() in ("/dev", "/dev/fd", "/proc/self/fd")
    return path.exists() and (is_descriptor or not path.is_file())


@contextmanager
def _replacing(target: Path) -> Iterator[Path]:
    temporary = target.with_name(f".partial-{os.urandom(6).hex()}{target.suffix}")
    try:
        temporary.touch(exist_ok=False)
        if target.exists():
            shutil.copymode(target, temporary)
        yield temporary
        with temporary.open("rb+") as written:
            os.fsync(written.fileno())
        temporary.replace(target)
    finally:
        if temporary.exists():
            temporary.unlink()
