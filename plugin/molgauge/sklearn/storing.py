"""A fitted scikit-learn object as an array of bytes, through skops and never through pickle."""

import io
import zipfile
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
lazy import skops.io

from molgauge.contract import MolgaugeError


def to_array(fitted: Any, trusted: Sequence[str]) -> NDArray[np.uint8]:
    """Fails now, and not on the day of loading, if the object holds a type that is not trusted."""
    payload = _skops().dumps(fitted, compression=zipfile.ZIP_STORED)
    if untrusted := _untrusted(payload, trusted):
        raise MolgaugeError(
            f"skops does not trust {untrusted}; if you do, name them in the estimator's "
            "`trusted_types`"
        )
    return np.frombuffer(payload, np.uint8)


def from_array(array: NDArray[np.uint8], trusted: Sequence[str]) -> Any:
    """What is trusted is decided by skops and by the installed plugin, never by the file."""
    skops = _skops()
    try:
        payload = array.tobytes()
        _check_uncompressed(payload)
        if untrusted := _untrusted(payload, trusted):
            raise ValueError(f"it holds {untrusted}, which the estimator does not trust")
        return skops.loads(payload, trusted=list(trusted))
    except Exception as error:
        raise MolgaugeError(f"the model's regressor cannot be loaded: {error}") from error


def _untrusted(payload: bytes, trusted: Sequence[str]) -> list[str]:
    return sorted(set(_skops().get_untrusted_types(data=payload)) - set(trusted))


def _check_uncompressed(payload: bytes) -> None:
    """So that the limit on a model's unpacked size holds for this inner zip too."""
    with zipfile.ZipFile(io.BytesIO(payload)) as archive:
        members = archive.infolist()
    is_stored = all(member.compress_type == zipfile.ZIP_STORED for member in members)
    if not is_stored or sum(member.file_size for member in members) > len(payload):
        raise ValueError("it is compressed, as molgauge never writes it")


def _skops() -> Any:
    try:
        return skops.io
    except ImportError as error:
        raise MolgaugeError("this estimator needs skops; install molgauge[sklearn]") from error
