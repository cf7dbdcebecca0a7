"""What the released version saved loads, and gives at least the columns that it gave."""

import json
from pathlib import Path

import pytest
from tests.nodes.workflow_files import replay, run_saved

from molgauge_knime.kit.saved import section_key

FOLDER, VERSION = Path(__file__).with_name("released"), "0.1.0"
CASES = [json.loads(line) for line in (FOLDER / "settings.jsonl").read_text().splitlines()]
WORKFLOWS = json.loads((FOLDER / "workflow_columns.json").read_text())
TABLE = {
    "smiles": ["CCO"],
    "refractive_index": [1.36],
    "molar_refraction_cm3_mol": [12.9],
    "bp": [78.0],
    "t": [25.0],
    "w": ["1"],
    "part": ["train"],
    "carbons": [2],
}


def names_in(spec):
    read = json.loads(spec.toJsonString())
    return read.get("columnNames") or [each["stem"] for each in read["data"]["properties"]]


def test_every_section_and_setting_is_still_there_and_new_sections_say_so(arrow):
    for case in CASES:
        node = arrow.nodes[case["node"]]
        old = [title for title in node.sections if title not in node.added_sections]
        sections = {section_key(title): node.sections[title] for title in old}
        assert sections.keys() == case["settings"].keys(), node.id
        for key, saved in case["settings"].items():
            assert saved.keys() <= sections[key].keys(), node.id
            for name in saved.keys() & {"source", "estimator", "property", "split", "limit_from"}:
                assert saved[name] in sections[key][name].choices


def test_saved_settings_load_whole_and_give_their_columns(knime, arrow):
    table = knime.port(TABLE)
    [model] = knime.node("model-reader", source="mlr-liquids").execute()
    for case in CASES:
        required = [p for p in arrow.nodes[case["node"]].inputs if not (p.optional or p.many)]
        inputs = [model if port.model else table for port in required]
        node = knime.node(case["node"])
        node.load(case["settings"], VERSION)
        specs = node.configure(*inputs)
        for key, saved in case["settings"].items():
            kept = json.loads(json.dumps(node.settings["model"][key]).replace("null", '""'))
            assert saved.items() <= kept.items(), case
        for spec, columns in zip(specs, case["columns"], strict=True):
            assert set(columns) <= set(names_in(spec)), case


def test_a_saved_predictor_goes_on_ignoring_a_temperature_column(knime):
    table = {"smiles": ["CCO"], "temperature": [60.0]}
    saved = CASES[0]["settings"] | {"extension_version_Internals": VERSION}
    old = run_saved(knime, "property-predictor", saved, table)
    standard = knime("property-predictor", {"smiles": ["CCO"]})
    assert old.table["refractive_index_pred"] == standard.table["refractive_index_pred"]
    new = knime("property-predictor", table)
    assert new.table["refractive_index_pred"] != standard.table["refractive_index_pred"]


@pytest.mark.parametrize("name", WORKFLOWS)
def test_saved_workflows_run_and_give_their_columns(run, name):
    outputs = replay(run, FOLDER / name)
    for number, tables in WORKFLOWS[name].items():
        for output, columns in zip(outputs[int(number)], tables, strict=True):
            assert set(columns) - {"<RowID>"} <= set(getattr(output, "column_names", ()))


def test_a_saved_learner_goes_on_ignoring_a_temperature_column(knime, liquids):
    table = liquids.append_column("temperature", [[60.0] * len(liquids)])
    case = next(each for each in CASES if each["node"] == "learner.group-additive")
    saved = case["settings"] | {"extension_version_Internals": VERSION}
    old = run_saved(knime, case["node"], saved, table).outputs[0]
    new = knime(case["node"], table).outputs[0]
    temperatures = [each.evidence["refractive_index"].domain.only_celsius for each in (old, new)]
    assert temperatures == [20, 60]
