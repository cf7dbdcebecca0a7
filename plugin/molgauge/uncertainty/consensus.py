"""The rules CM0 to CM3, by which several models give one answer for each compound.

From *QSPR Modeling of the Refractive Index for Diverse Polymers Using 2D Descriptors*.
"""

import numpy as np

from molgauge.contract import unknown
from molgauge_structures import Floats

CONSENSUS_RULES = frozendict(
    CM0=("Mean of all (CM0)", "Every model counts alike."),
    CM1=("Mean of those that qualify (CM1)", "Only models with training molecules nearby count."),
    CM2=("Weighted by local error (CM2)", "Those models, weighted by their errors nearby."),
    CM3=("Best local model (CM3)", "The one with the least error nearby."),
)
FEWEST_NEIGHBOURS = 3


def local_error(distances: Floats, errors: Floats, limit: float) -> Floats:
    """One model's mean absolute held-out error near each compound; NaN where it does not qualify.

    `distances` and `errors` have shape (compounds, neighbours), for the nearest training compounds
    (ten, in the paper). The model qualifies where at least three of them lie within `limit`.
    """
    near = (distances <= limit) & np.isfinite(errors)
    count = near.sum(axis=1)
    total = np.where(near, np.abs(errors), 0).sum(axis=1)
    return np.where(count >= FEWEST_NEIGHBOURS, total / np.maximum(count, 1), np.nan)


def consensus_weights(predictions: Floats, local_errors: Floats, rule: str) -> Floats:
    """Each model's share in each answer. Like both arguments, of shape (models, compounds).

    CM0 is the mean of all models, and CM1 of those that qualify. CM2 weights those by
    1 / local error, and CM3 takes the one with the least. Where none qualifies, every rule is CM0.
    A NaN prediction gets no share; where all are NaN, so are the shares.
    """
    if rule not in CONSENSUS_RULES:
        raise unknown("consensus rule", rule, CONSENSUS_RULES)
    answered = np.isfinite(predictions)
    qualified = answered & np.isfinite(local_errors)
    errors = np.where(qualified, np.maximum(local_errors, 1e-100), np.inf)
    by_rule = {"CM0": answered, "CM1": qualified, "CM2": 1 / errors}
    by_rule["CM3"] = errors == errors.min(axis=0)
    weights = np.where(qualified.any(axis=0), by_rule[rule], answered)
    return np.asarray(weights / np.where(answered.any(axis=0), weights.sum(axis=0), np.nan))


def weighted_consensus(values: Floats, weights: Floats) -> Floats:
    """The sum over models of weight * value. A model without a share may have NaN for its value."""
    return np.asarray((weights * np.where(weights == 0, 0, values)).sum(axis=0))
