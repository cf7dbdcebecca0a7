class BadStructure(ValueError):
    """A structure that no model can answer. The message says why, for the user."""
