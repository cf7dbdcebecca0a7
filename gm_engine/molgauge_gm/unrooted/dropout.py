"""Dropout: units are switched off at random in training, so that none can memorise a row."""

import numpy as np

from molgauge_structures import Floats

_POOL = 1 << 16


class Dropout:
    """Masks are windows on one stretch of random numbers, since drawing fresh ones is slow."""

    def __init__(self, share: float, random: np.random.Generator) -> None:
        self.share, self.random = share, random
        self.pool: Floats = np.zeros(0, np.float32)

    def applied(self, values: Floats) -> Floats:
        """Drops some of the values in place, and gives the factors that it used."""
        if len(self.pool) < values.size + _POOL:
            kept = self.random.random(2 * values.size + _POOL, np.float32) >= self.share
            self.pool = kept.astype(np.float32) / np.float32(1 - self.share)
        start = self.random.integers(len(self.pool) - values.size)
        mask = self.pool[start : start + values.size].reshape(values.shape)
        values *= mask
        return mask
