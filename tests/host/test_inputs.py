import numpy as np
import pytest

from molgauge import MolgaugeError
from molgauge.inputs import InputTable

METHANE = " InChI=1S/CH4/h1H4"


@pytest.mark.parametrize(
    "data",
    [
        ["CCO", "CC"],
        {"id": [1, 2], "smiles": ["CCO", "CC"]},
        [{"smiles": "CCO"}, {"id": 2, "smiles": "CC"}],
        [(1, "CCO"), (2, "CC")],
        np.array([["CCO"], ["CC"]]),
    ],
)
def test_the_structures_of_any_shape_of_table(data):
    assert InputTable.of(data).structures() == ["CCO", "CC"]


def test_the_keys_of_a_column_are_not_its_values():
    with pytest.raises(MolgaugeError, match="must be a list"):
        InputTable.of({"smiles": ["CCO", "CC"], "y": {0: 1.5, 1: 2.5}})


def test_a_padded_inchi_is_no_file_name():
    assert InputTable.of(METHANE).structures() == [METHANE]
