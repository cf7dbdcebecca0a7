"""Errors and warnings that are the user's to act on, and their wording."""

import difflib
from collections import Counter
from collections.abc import Iterable, Mapping

_MOST_LISTED = 20
_LIKELY = 0.75


class MolgaugeError(Exception):
    """A mistake in the input or the settings. Its message is enough, without a traceback."""


class DataWarning(UserWarning):
    """Some rows were left out or read in a way that the user should know of."""


def unknown(kind: str, name: str, known: Iterable[str]) -> MolgaugeError:
    """The error for a name that is none of the known ones."""
    return MolgaugeError(f"there is no {kind} '{name}'{suggestion(name, known)}")


def suggestion(name: str, known: Iterable[str]) -> str:
    """What was probably meant, or else all the choices if they are few.

    >>> suggestion("Densty", ["density", "boiling_point", "viscosity"])
    '; try density'
    """
    choices, typed = list(dict.fromkeys(known)), name.lower()
    likeness = {
        each: difflib.SequenceMatcher(None, typed, each.lower()).ratio() for each in choices
    }
    if len(typed) > 2:  # a word of a longer name, such as `critical`
        likeness |= {
            each: max(likeness[each], _LIKELY) for each in choices if typed in each.lower()
        }
    best, are_few = max(likeness.values(), default=0), len(choices) <= _MOST_LISTED
    if best >= _LIKELY or not are_few:
        close = [each for each in choices if likeness[each] >= max(best - 0.05, 0.4)]
        choices = sorted(close, key=lambda each: -likeness[each])[:4]
    return f"; try {', '.join(choices)}" if choices else ""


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
