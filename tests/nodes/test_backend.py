"""What exists only in KNIME's backend: the node list, dialogs, saved settings and cell types."""

import json
import math
from functools import reduce
from importlib import import_module
from itertools import accumulate, pairwise
from operator import getitem
from xml.etree import ElementTree

import pyarrow as pa
import pytest
from rdkit import Chem
from tests.nodes.cell_types import cells_of_type
from tests.nodes.java_side import NodeError, TableFile, backend, listing
from tests.nodes.runners import ROW_ID

from molgauge import Registry
from molgauge.knime_setup import extension_folder
from molgauge_knime.kit.saved import saved_settings
from molgauge_knime.nodes import all_nodes

NODES = {node.id: node for node in all_nodes(Registry.installed())}
SMILES = ["CCO", "C/C=C/Cc1ccccc1", "CC(=O)NC", None]
WRITERS = {
    "org.knime.chem.types.Smiles": Chem.MolToSmiles,
    "org.knime.chem.types.Sdf": lambda mol: f"{Chem.MolToMolBlock(mol)}> <id>\n7\n\n$$$$\n",
    "org.knime.chem.types.Mol": Chem.MolToMolBlock,
    "org.knime.chem.types.Inchi": Chem.MolToInchi,
    "org.rdkit.knime.types.RDKitMol": Chem.Mol.ToBinary,
}


def controls(dialog):
    def within(element):
        if "elements" not in element:
            return {element["scope"].split("/")[-1]: element}
        return {key: each for child in element["elements"] for key, each in within(child).items()}

    return within(dialog["ui_schema"])


def offered(dialog, key):
    """Where a drop-down's entries stand depends on its kind and on KNIME's version."""
    control = controls(dialog)[key]
    if "possibleValues" in control["options"]:
        return [each["id"] for each in control["options"]["possibleValues"]]
    schema = reduce(getitem, control["scope"].split("/")[1:], dialog["schema"])
    return [each["const"] for each in schema["oneOf"]]


def test_every_node_is_listed_in_a_folder_with_an_icon_and_a_description(knime):
    assert list(listing()) == list(NODES)
    folders = json.loads(backend().retrieveCategoriesAsJson())
    for node in listing().values():
        assert node["category"] in [f"{each['path']}/{each['level_id']}" for each in folders]
        assert (extension_folder() / node["icon_path"]).is_file()
        assert len(node["views"]) == bool(NODES[node["id"]].view)
        assert node["full_description"] != "Missing description."
        options = [option for tab in node["tabs"] for option in tab["options"]]
        assert len(options) == len(NODES[node["id"]].settings)
        ports = node["input_port_specifier"] + node["output_port_specifier"]
        for html in [node["full_description"], *(each["description"] for each in options + ports)]:
            ElementTree.fromstring(f"<text>{html}</text>")  # Java drops a node if this fails


@pytest.mark.parametrize("node_id", NODES)
def test_every_dialog_opens_with_and_without_inputs(knime, node_id, model, liquids):
    node = NODES[node_id]
    ports = [knime.port(model if port.model else liquids) for port in node.inputs]
    for inputs in ([], ports):
        java = knime.node(node_id)
        dialog = java.dialog(*inputs)
        assert list(controls(dialog)) == list(node.settings)
        json.dumps(dialog, allow_nan=False)
    jobs = {"jobs": 1} if "jobs" in node.settings else {}
    saved = json.dumps(java.settings["model"]).replace("null", '""')  # 5.5's unset column
    assert json.loads(saved) == saved_settings(node, jobs)


def test_dialogs_offer_only_what_fits(knime, model, liquids):
    dialog = knime.node("model-predictor").dialog(knime.port(model), knime.port(liquids))
    assert offered(dialog, "column") == ["smiles", "name"]
    assert offered(dialog, "property") == ["all", "refractive_index"]
    assert "equation" in offered(knime.node("model-inspector").dialog(knime.port(model)), "table")


def test_choices_are_shown_by_their_titles_and_described(knime):
    dialog = knime.node("property-predictor").dialog()
    ticks = controls(dialog)["properties"]["options"]["possibleValues"]
    assert {"id": "boiling_point", "text": "Boiling point (K)"} in ticks
    schema = dialog["schema"]["properties"]["model"]["properties"]["prediction"]["properties"]
    assert {"const": "pls", "title": "Partial Least Squares"} in schema["estimator"]["oneOf"]
    assert "<li>Joback: Joback and Reid" in schema["estimator"]["description"]


def test_only_the_writer_can_browse_for_a_new_file(knime):
    writer, reader = (controls(knime.node(f"model-{n}").dialog()) for n in ("writer", "reader"))
    assert writer["path"]["options"]["isWriter"] is True
    assert "isWriter" not in reader["path"]["options"]


def test_a_control_is_shown_only_while_it_counts(knime, liquids):
    node = knime.node("estimator-comparison", split_column="gone")
    rule = controls(node.dialog())["folds"]["rule"]
    assert rule["effect"] == "SHOW"
    [condition] = rule["condition"]["conditions"]
    assert condition["scope"].endswith("/split")
    assert condition["schema"] == {"enum": ["k-fold"]}
    assert node.configure(knime.port(liquids))


def test_a_number_out_of_its_range_is_refused(knime, liquids):
    with pytest.raises(NodeError, match="-1"):
        knime("property-predictor", liquids, neighbours=-1)


def test_a_workflow_saved_before_an_option_was_added_still_loads(knime, liquids, model):
    node = knime.node("learner.mlr")
    training = node.settings["model"]["training"]
    del training[next(key for key in training if key.startswith("option_"))]
    training["option_since_removed"] = 3
    node.configure(knime.port(liquids))
    port, _ = node.execute(knime.port(liquids))
    assert knime.output(port).to_bytes() == model.to_bytes()


def test_nodes_after_a_learner_are_configured_before_it_runs(knime, liquids):
    table = knime.port(liquids)
    spec, _ = knime.node("learner.mlr").configure(table)
    planned = type("Port", (), {"getSpec": lambda self: spec})()
    [columns] = knime.node("model-predictor").configure(planned, table)
    assert "refractive_index_pred" in json.loads(columns.toJsonString())["columnNames"]
    assert knime.node("model-inspector").configure(planned)[:2] == [None, None]


@pytest.mark.parametrize("form", ["plain", "adapter"])
@pytest.mark.parametrize("kind", WRITERS)
def test_each_chemistry_type_is_picked_read_and_kept(knime, kind, form):
    written = [smiles and WRITERS[kind](Chem.MolFromSmiles(smiles)) for smiles in SMILES]
    cells = pa.array([*written, written[0][:0], written[1][:-30] or "C("] * 4)
    cells = cells.cast(pa.large_binary()) if cells.type == pa.binary() else cells
    if form == "adapter":
        kind = kind.replace("RDKitMol", "RDKit") + "Adapter"
        fields = [cells, pa.nulls(len(cells), pa.large_binary())]
        cells = pa.StructArray.from_arrays(fields, ["0", "1"], mask=cells.is_null())
    typed = cells_of_type(f"{kind}CellValueFactory", cells)
    result = knime("property-predictor", {"smiles": ["C"] * len(cells), "cell": typed})
    assert result.settings["column"] == "cell"
    expected = knime("property-predictor", {"smiles": [*SMILES, "", "C("] * 4}).table
    assert result.table["refractive_index_pred"] == expected["refractive_index_pred"]
    kept = result.table["cell"]
    assert kept.type == typed.type
    assert pa.concat_arrays([chunk.storage for chunk in kept.chunks]) == cells


def test_columns_that_python_cannot_read_come_through(knime):
    opaque = pa.array([b"\x00\x01", None], pa.large_binary())
    encoded = import_module("knime._arrow._dictencoding").struct_dict_encode
    adapter = pa.StructArray.from_arrays(
        [pa.array(["CCO"] * 2), encoded(opaque, lambda _: 0)], "01"
    )
    table = {
        "picture": cells_of_type("org.example.PictureValueFactory", opaque),
        "cell": cells_of_type("org.knime.chem.types.SmilesAdapterCellValueFactory", adapter),
    }
    result = knime("property-predictor", table).table
    assert result["picture"].chunk(0).storage == opaque
    assert result["cell"].chunk(0).storage == adapter
    assert math.isclose(result["refractive_index_pred"][1].as_py(), 1.361, abs_tol=0.005)


@pytest.mark.parametrize("sizes", [(2, 5, 1, 3), (4, 1, 4), (1, 0, 3, 0), (3, 3, 2)])
def test_uneven_batches_keep_their_rows_and_their_encoded_cells(knime, sizes):
    """KNIME keeps a repeated value only in the first row of a batch that has it."""
    encoded = import_module("knime._arrow._dictencoding").struct_dict_encode
    wrapped = import_module("knime._arrow._types").wrap_primitive_arrays
    rows, batches = range(sum(sizes)), []
    blobs = [[b"a", b"a", b"b", None][row % 4] for row in rows]
    smiles = ["C" * (5 + row) for row in rows]
    for start, end in pairwise([0, *accumulate(sizes)]):
        if start == end:  # KNIME 5.5 cannot encode an empty array
            batches.append(batches[0][:0])
            continue
        texts = pa.array(smiles[start:end], pa.string())
        conversions = encoded(blobs[start:end], ord, pa.large_binary())
        storage = pa.StructArray.from_arrays([texts, conversions], "01")
        cells = cells_of_type("org.knime.chem.types.SmilesAdapterCellValueFactory", storage)
        lists = pa.array(
            [[row, None] if row % 2 else None for row in rows], pa.large_list(pa.int64())
        )
        columns = {ROW_ID: texts, "cell": cells, "list": lists[start:end]}
        batches.append(wrapped(pa.record_batch(columns)))
    uneven = TableFile.of(batches[:1], knime.folder)
    with pa.ipc.new_file(uneven.path, batches[0].schema) as file:
        for batch in batches:
            file.write(batch)
    result = knime("predictor.joback", uneven).table
    assert result[ROW_ID].to_pylist() == result["structure_used"].to_pylist() == smiles
    assert result["list"].to_pylist() == lists.to_pylist()
    kept = [*chunk.storage.field(1).to_pylist() for chunk in result["cell"].chunks]
    assert kept == blobs


def test_structures_are_plain_text_without_the_chemistry_extension(knime, monkeypatch):
    backend()
    monkeypatch.setattr("molgauge_knime.adapter.ports._smiles_type", lambda: None)
    result = knime("name-to-structure", {"name": ["ethanol"]})
    assert (result.structures, result.table["structure_used"].to_pylist()) == ([], ["CCO"])


def test_the_users_own_column_is_picked_before_the_structures_of_an_earlier_node(knime):
    table = knime.port({"id": ["a"], "solvent": ["ethanol"]})
    first = knime.node("predictor.joback", neighbours=1)
    first.configure(table)
    second = knime("predictor.joback", *first.execute(table))
    assert second.settings["column"] in ("", None)
    assert second.table["boiling_point_K_joback_pred"] == second.table["boiling_point_K_pred"]
    assert len([name for name in second.structures if "used" in name]) == 1


def test_a_file_without_a_single_batch_is_an_empty_table(knime, liquids):
    port = knime.port(liquids)
    schema = pa.ipc.open_file(port.path).schema
    empty = TableFile(knime.folder)
    pa.ipc.new_file(empty.path, schema).close()
    node = knime.node("property-predictor")
    node.configure(empty)
    table = knime.output(*node.execute(empty))
    assert len(table) == 0
    assert table.column_names[:5] == [ROW_ID, *liquids.column_names, "structure_used"]
