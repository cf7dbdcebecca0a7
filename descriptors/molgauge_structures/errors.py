"""Why a structure is refused."""


class BadStructure(ValueError):
    """A structure that no model can answer. The message says why, for the user."""


class NotAStructure(BadStructure):
    """A text that is no SMILES, InChI or MOL block at all. It may be a name."""
