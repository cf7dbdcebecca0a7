"""What a validation has checked, and what it has not, in sentences."""

from collections.abc import Iterator

import numpy as np

from molgauge.errors import counted
from molgauge.validation import Evaluation
from molgauge.validation.criteria import NOT_ASSESSED


def checked(result: Evaluation) -> list[str]:
    return list(_checked(result)) or ["Nothing about new molecules."]


def not_checked(result: Evaluation) -> list[str]:
    return list(_not_checked(result))


def _checked(result: Evaluation) -> Iterator[str]:
    answered = result.is_held_out & np.isfinite(result.prediction.values)
    if answered.any():
        molecules = len(np.unique(result.dataset.measurements.molecule[answered]))
        unseen = " that the model had not seen" * result.model.card.trained
        yield f"Predictions for {counted(molecules, 'molecule')}{unseen}."
    if np.isfinite(coverage := result.held_out["coverage"]):
        yield f"The 95 % intervals, which held {100 * coverage:.0f} % of their measurements."
    if (shuffled := result.randomisation) and np.isfinite(shuffled.margins[1]):
        yield (
            f"Chance correlation: on {len(shuffled.q2) - 1} shuffles of the values, the Q² "
            f"intercept is {shuffled.intercepts[1]:.2f} ± {shuffled.margins[1]:.2f}."
        )
    if assessed := [each for each in result.criteria if each.verdict != NOT_ASSESSED]:
        missed = [each for each in assessed if each.verdict not in ("pass", "good")]
        names = "; ".join(f"{each.source}: {each.rule.partition(':')[0]}" for each in missed)
        outcome = f"Not met: {names}." if missed else "It falls short of none that was assessed."
        yield f"Customary minimum criteria. {outcome}"


def _not_checked(result: Evaluation) -> Iterator[str]:
    yield "Whether the measurements are right."
    if result.model.card.trained:
        yield "Molecules of other kinds than these, other conditions, or data from another source."
    else:
        yield "Other kinds of molecule, other conditions, or whether the authors fitted these rows."
    if refused := int((result.is_held_out & result.prediction.refused).sum()):
        yield f"The {counted(refused, 'held-out row')} that the model refused."
    skipped = [each.source for each in result.criteria if each.verdict == NOT_ASSESSED]
    if skipped:
        yield f"Some or all of these criteria: {', '.join(dict.fromkeys(skipped))}."
    yield "Your own choices: if these rows helped to pick the estimator, the figures flatter it."
