"""The fitted numbers of the relations. Each set is one file, which its recipe rebuilds."""

from functools import cache
from pathlib import Path
from typing import ClassVar, Self

import numpy as np

_FOLDER = Path(__file__).parent / "fitted"


class Coefficients:
    """The base of a dataclass whose fields are arrays."""

    file: ClassVar[str]

    @classmethod
    @cache
    def shipped(cls) -> Self:
        with np.load(_FOLDER / cls.file) as arrays:
            return cls(**arrays)

    def ship(self) -> None:
        np.savez_compressed(_FOLDER / self.file, allow_pickle=False, **vars(self))
