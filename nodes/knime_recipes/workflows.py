"""Writes the example workflows: python -m knime_recipes.workflows"""

import csv
from collections.abc import Callable
from typing import Any

from knime_recipes.csv_reader import csv_reader
from knime_recipes.knwf import Placed, extension_node, workflow
from molgauge import Registry
from molgauge.knime_setup import extension_folder
from molgauge_knime.nodes import all_nodes

FOLDER = extension_folder() / "examples"
_MEASURED = extension_folder().parent / "tests" / "data" / "measured_liquids.csv"
_TRAINING_ROWS = 100
_SOLVENTS = ["ethanol", "THF", "108-88-3", "ethyl acetate", "DMSO", "limonene", "xylene"]
_NEW = ["toluene", "limonene", "gamma-valerolactone", "CCCCOC(C)=O"]
_SHELF = ["water", "glycerol", "ethanol", "DMSO", "toluene", "heptane", "benzyl alcohol"]

type Place = Callable[..., Placed]
"""Like `extension_node`, from a node's id."""


def examples() -> dict[str, bytes]:
    """By file name."""
    nodes = {node.id: node for node in all_nodes(Registry.installed())}

    def place(node_id: str, caption: str, position: tuple[int, int], **chosen: Any) -> Placed:
        return extension_node(nodes[node_id], caption, position, **chosen)

    return {
        "solvent-sheet.knwf": _solvent_sheet(place),
        "train-and-swap.knwf": _train_and_swap(place),
        "index-matching.knwf": _index_matching(place),
    }


def _solvent_sheet(place: Place) -> bytes:
    properties = ["refractive_index", "density", "boiling_point", "viscosity", "vapour_pressure"]
    settings = {"column": "solvent", "temperature": 25.0, "units": "°C; mbar"}
    placed = [
        csv_reader(
            "solvents.csv",
            {"solvent": _SOLVENTS},
            "Names or CAS numbers. Choose your\nown file, or use an Excel Reader",
            (100, 260),
        ),
        place(
            "name-to-structure",
            "Check what was understood.\nXylene is ambiguous",
            (360, 100),
            column="solvent",
        ),
        place(
            "property-predictor",
            "The property sheet at 25 °C,\nbeside the measured values",
            (360, 260),
            properties=properties,
            kinds=["pred", "domain", "note", "measured"],
            **settings,
        ),
        place("data-sheet", "Open the view for\neach solvent's page", (360, 420), **settings),
    ]
    return workflow("molgauge - solvent sheet", placed, [(1, 1, n, 1) for n in (2, 3, 4)])


def _train_and_swap(place: Place) -> bytes:
    with _MEASURED.open(newline="") as file:
        rows = list(csv.DictReader(file))
    rows = rows[:: len(rows) // _TRAINING_ROWS]
    measured = {
        name: [row[name] for row in rows] for name in ("name", "smiles", "refractive_index")
    }
    source = "CRC Handbook values, through\nthe chemicals package (MIT)"
    placed = [
        csv_reader("measurements.csv", measured, source, (100, 260)),
        csv_reader("new.csv", {"substance": _NEW}, "Substances to predict", (360, 740)),
        place("data-audit", "1. Are the\nmeasurements sound?", (360, 100), estimator="mlr"),
        place("model-validator", "2. How good is\nthe estimator?", (360, 260), estimator="mlr"),
        place("learner.mlr", "3. Train. To swap, drop any\nother Learner on this one", (360, 420)),
        place("learner.pls", "Another estimator,\nwith the same ports", (360, 580)),
        place("model-inspector", "The equation", (620, 420)),
        place("model-predictor", "4. Predict, with\nany Learner's model", (620, 660)),
        place("predictor.pls", "The other's answers,\nbeside them", (880, 660), add_port=True),
    ]
    wires = [(1, 1, n, 1) for n in (3, 4, 5, 6)]
    wires += [(5, 1, 7, 1), (5, 1, 8, 1), (2, 1, 8, 2), (6, 1, 9, 1), (8, 1, 9, 2)]
    return workflow("molgauge - train and swap", placed, wires)


def _index_matching(place: Place) -> bytes:
    laser = {"temperature": 22.0, "wavelength": 532.0, "target": 1.4607}
    placed = [
        place("index-matching", "Fused silica at 589 nm,\nfrom the common solvents", (360, 100)),
        csv_reader("shelf.csv", {"liquid": _SHELF}, "Your own shelf", (100, 260)),
        place(
            "index-matching",
            "Fused silica under a green\nlaser, from that shelf",
            (360, 260),
            add_port=True,
            **laser,
        ),
    ]
    return workflow("molgauge - index matching", placed, [(2, 1, 3, 1)])


if __name__ == "__main__":
    for name, content in examples().items():
        (FOLDER / name).write_bytes(content)
