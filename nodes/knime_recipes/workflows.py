"""Writes the example workflows: python -m knime_recipes.workflows"""

import csv

from knime_recipes.knwf import extension_node, table_creator, workflow
from molgauge import Registry
from molgauge.knime_setup import extension_folder
from molgauge_knime.kit import Node
from molgauge_knime.nodes import all_nodes

FOLDER = extension_folder() / "examples"
_MEASURED = extension_folder().parent / "tests" / "data" / "measured_liquids.csv"
_TRAINING_ROWS = 100
_LIQUIDS = {
    "ethanol": "CCO",
    "toluene": "Cc1ccccc1",
    "limonene": "CC1=CCC(CC1)C(C)=C",
    "gamma-valerolactone": "CC1CCC(=O)O1",
}
_OTHERS = {"polystyrene": "*CC(*)c1ccccc1", "sodium acetate": "CC(=O)[O-].[Na+]"}


def examples() -> dict[str, bytes]:
    """By file name."""
    nodes = {node.id: node for node in all_nodes(Registry.installed())}
    return {"predict.knwf": _predict(nodes), "swap-estimators.knwf": _swap(nodes)}


def _named(structures: dict[str, str]) -> dict[str, list[str]]:
    return {"name": list(structures), "smiles": list(structures.values())}


def _predict(nodes: dict[str, Node]) -> bytes:
    placed = [
        table_creator(_named(_LIQUIDS | _OTHERS), "Your molecules", (100, 200)),
        extension_node(
            nodes["property-predictor"],
            "Tick the properties.\nThe salt is refused, with a note.",
            (320, 200),
            properties=["refractive_index", "density"],
            neighbours=1,
        ),
    ]
    return workflow("molgauge - predict", placed, [(1, 1, 2, 1)])


def _swap(nodes: dict[str, Node]) -> bytes:
    with _MEASURED.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    rows = rows[:: len(rows) // _TRAINING_ROWS]
    measured = table_creator(
        {
            "name": [row["name"] for row in rows],
            "smiles": [row["smiles"] for row in rows],
            "refractive_index": [float(row["refractive_index"]) for row in rows],
        },
        "CRC Handbook values, through\nthe chemicals package (MIT)",
        (100, 100),
    )
    placed = [
        measured,
        table_creator(_named(_LIQUIDS), "Molecules to predict", (320, 420)),
        extension_node(nodes["learner.mlr"], "Replace me with\nany other Learner", (320, 100)),
        extension_node(nodes["learner.pls"], "Another estimator,\nthe same ports", (320, 260)),
        extension_node(nodes["model-predictor"], "The first model's answers", (540, 340)),
        extension_node(nodes["model-predictor"], "The second's, beside them", (760, 340)),
        extension_node(nodes["model-inspector"], "The equation", (540, 100)),
    ]
    wires = [(1, 1, 3, 1), (1, 1, 4, 1), (3, 1, 7, 1)]
    wires += [(3, 1, 5, 1), (2, 1, 5, 2), (4, 1, 6, 1), (5, 1, 6, 2)]
    return workflow("molgauge - swap estimators", placed, wires)


if __name__ == "__main__":
    for name, content in examples().items():
        (FOLDER / name).write_bytes(content)
