import numpy as np
import pytest

from molgauge_descriptors import DEFINITIONS
from molgauge_structures import Molecules

BY_NAME = {definition.name: definition for definition in DEFINITIONS}


@pytest.fixture(scope="session")
def table():
    """Rows of the named descriptors for a batch or a list of structures."""

    def compute(structures, names):
        batch = structures if isinstance(structures, Molecules) else Molecules.parse(structures)
        return np.column_stack([BY_NAME[name].compute(batch) for name in names])

    return compute


@pytest.fixture(scope="session")
def value(table):
    """One descriptor of one structure."""
    return lambda name, smiles: table([smiles], [name])[0, 0]
