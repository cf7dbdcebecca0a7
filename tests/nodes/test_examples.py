"""The example workflows, run from the settings and the wires in their files."""

import zipfile

import pytest
from tests.nodes.workflow_files import replay, saved_nodes

from knime_recipes import workflows

FILES = sorted(workflows.FOLDER.iterdir())


def test_the_script_writes_the_workflows_that_ship(tmp_path):
    def content(path):
        with zipfile.ZipFile(path) as archive:
            return {name: archive.read(name) for name in archive.namelist()}

    written = workflows.examples()
    assert sorted(written) == [path.name for path in FILES]
    for path in FILES:
        (tmp_path / path.name).write_bytes(written[path.name])
        assert content(path) == content(tmp_path / path.name), "run knime_recipes.workflows"


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_each_node_is_saved_in_the_state_that_knime_finds_it_in(knime, path):
    """Or KNIME warns. It configures a node once the columns of all its inputs are known."""
    specs = {}
    for node in saved_nodes(path):
        can_configure = all(source in specs for source, _ in node.wires)
        assert node.saved["state"] == ("CONFIGURED" if can_configure else "IDLE")
        if can_configure and node.node_id:
            model, java = node.saved["model"], knime.node(node.node_id)
            java.load(model, model.pop("extension_version_Internals"))
            specs[node.id] = java.configure()


def test_the_solvent_sheet(run):
    outputs = replay(run, workflows.FOLDER / "solvent-sheet.knwf")
    ethanol, *_, xylene = outputs[3][0].to_pylist()
    assert ethanol["boiling_point_C_pred"] == pytest.approx(78.3, abs=5)
    assert ethanol["density_g_cm3_measured"] == pytest.approx(0.785, abs=0.002)
    assert xylene["density_g_cm3_domain"] == "refused"
    assert outputs[2][0]["structure_used"].null_count == 1
    assert len(set(outputs[4][0]["substance"].to_pylist())) == 7


def test_training_validating_and_swapping(run):
    outputs = replay(run, workflows.FOLDER / "train-and-swap.knwf")
    toluene = outputs[9][0].to_pylist()[0]
    both = [toluene["refractive_index_pred"], toluene["refractive_index_pls_pred"]]
    assert both == pytest.approx([1.497, 1.497], abs=0.03)
    assert "coefficient" in outputs[7][0].column_names
    assert "RMSE" in outputs[4][1]["statistic"].to_pylist()


def test_index_matching(run):
    outputs = replay(run, workflows.FOLDER / "index-matching.knwf")
    for number, target in ((1, 1.4585), (3, 1.4607)):
        [matches] = outputs[number]
        assert matches["refractive_index_pred"][0].as_py() == pytest.approx(target, abs=0.002)
    assert "glycerol" in {*matches["name_1"].to_pylist(), *matches["name_2"].to_pylist()}
