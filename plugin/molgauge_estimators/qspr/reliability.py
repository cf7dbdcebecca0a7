"""The prediction reliability indicator of Roy, Ambure and Kar: 3 good, 2 moderate, 1 bad."""

import numpy as np

from molgauge_structures import Floats

POOR = 1.5
"""A weighted score below this rounds to bad."""


def error_score(errors: Floats, span: float) -> Floats:
    """From the nearest training compounds' absolute errors, against the range of the response."""
    mean = errors.mean(axis=1) / span
    worst = mean + 3 * errors.std(axis=1, ddof=1) / span
    bad, good = (mean > 0.15) | (worst > 0.25), (mean <= 0.10) & (worst <= 0.20)
    return np.select([bad, good], [1.0, 3.0], 2.0)


def descriptor_score(standard: Floats) -> Floats:
    """From how many standard deviations the descriptors lie from their training means."""
    z = np.abs(standard)
    most = z.mean(axis=1) + 1.28 * z.std(axis=1, ddof=min(1, z.shape[1] - 1))
    return np.select([z.max(axis=1) <= 3, (z.min(axis=1) <= 3) & (most <= 3)], [3.0, 2.0], 1.0)


def response_score(standard: Floats) -> Floats:
    """From how many standard deviations the prediction lies from the training mean."""
    return np.select([np.abs(standard) <= 2, np.abs(standard) <= 3], [3.0, 2.0], 1.0)
