"""Errors and warnings that are the user's to act on, and their wording."""

import difflib
from collections import Counter
from collections.abc import Iterable, Mapping

_MOST_LISTED = 15


class MolgaugeError(Exception):
    """A mistake in the input or the settings. Its message is enough, without a traceback."""


class DataWarning(UserWarning):
    """Some rows were left out or read in a way that the user should know of."""


def unknown(kind: str, name: str, known: Iterable[str]) -> MolgaugeError:
    """The error for a name that is none of the known ones."""
    choices = list(known)
    if len(choices) > _MOST_LISTED:
        choices = difflib.get_close_matches(name, choices, cutoff=0.4)
    hint = f"; try {', '.join(choices)}" if choices else ""
    return MolgaugeError(f"there is no {kind} '{name}'{hint}")


def account(reasons: Mapping[int, str]) -> str:
    """Such as `3 rows: empty (2, first in row 7); a salt (row 9)`."""
    first = {reason: row + 1 for row, reason in sorted(reasons.items(), reverse=True)}
    counts = Counter(reasons.values())
    causes = [
        f"{reason} ({f'{count:,}, first in ' if count > 1 else ''}row {first[reason]})"
        for reason, count in counts.most_common(5)
    ]
    more = ["others"] * (len(counts) > len(causes))
    return (
        f"{counted(len(reasons))}: {'; '.join(causes + more)}" if reasons else "the table is empty"
    )


def counted(count: int, noun: str = "row") -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
