"""Errors that are the user's to mend."""

import difflib
from collections.abc import Iterable

_MOST_LISTED = 15


class MolgaugeError(Exception):
    """A mistake in the input or the settings. Its message is enough, without a traceback."""


def unknown(kind: str, name: str, known: Iterable[str]) -> MolgaugeError:
    """The error for a name that is none of the known ones."""
    choices = list(known)
    if len(choices) > _MOST_LISTED:
        choices = difflib.get_close_matches(name, choices, cutoff=0.4)
    hint = f"; try {', '.join(choices)}" if choices else ""
    return MolgaugeError(f"there is no {kind} '{name}'{hint}")
