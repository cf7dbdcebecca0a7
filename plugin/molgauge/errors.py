"""Errors that are the user's to mend."""


class MolgaugeError(Exception):
    """A mistake in the input or the settings. Its message is enough, without a traceback."""
