import io
import json
import tracemalloc
import zipfile

import numpy as np
import pandas as pd
import pytest

import molgauge
from molgauge import MolgaugeError
from molgauge.models import file


def with_member(content, name, replacement):
    stream = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(stream, "w", 8) as new:
        for member in old.namelist():
            new.writestr(member, replacement if member == name else old.read(member))
    return stream.getvalue()


def test_a_saved_model_predicts_the_same(model, registry, liquids, tmp_path):
    model.save(tmp_path / "m.molgauge")
    before, after = (
        molgauge.predict(liquids, model=source, neighbours=1, registry=registry)
        for source in (model, tmp_path / "m.molgauge")
    )
    pd.testing.assert_frame_equal(before, after)
    assert molgauge.load_model(tmp_path / "m.molgauge").to_bytes() == model.to_bytes()


def test_any_plain_state_comes_back():
    state = {"a": [1, 2.5, None, "é", True], "b": {"inf": -np.inf}}
    with file.unpacking(file.pack({"state": state, "array": np.eye(2, dtype="f4")})) as archive:
        assert archive.read("state") == state
        assert archive.read("array").dtype == np.float32


@pytest.mark.parametrize("value", [object(), np.array([object()]), {1: 2}, {"$array": "x"}])
def test_a_state_that_is_not_data_cannot_be_saved(value):
    with pytest.raises(MolgaugeError, match="holds only numbers"):
        file.pack({"state": value})


def test_a_newer_format_asks_for_an_upgrade(model):
    newer = with_member(model.to_bytes(), "format.json", json.dumps({"molgauge_format": 99}))
    with pytest.raises(MolgaugeError, match="format 99, from a newer molgauge"):
        molgauge.load_model(newer)


def test_a_pickled_array_is_never_unpickled(model):
    stream = io.BytesIO()
    np.save(stream, np.array([{"a": 1}]), allow_pickle=True)
    with pytest.raises(MolgaugeError, match="damaged"):
        molgauge.load_model(with_member(model.to_bytes(), "arrays/1.npy", stream.getvalue()))


def test_a_file_that_unpacks_to_an_absurd_size_is_refused(model, monkeypatch):
    swollen = with_member(model.to_bytes(), "arrays/1.npy", bytes(2_000_000))
    monkeypatch.setattr(file, "MAX_UNPACKED_BYTES", 1_000_000)
    with pytest.raises(MolgaugeError, match="limit of 1 MB"):
        molgauge.load_model(swollen)


def test_damage_is_reported_or_harmless(model):
    content, random = model.to_bytes(), np.random.default_rng(0)
    messages = []
    for trial, place in enumerate(random.integers(len(content), size=150)):
        flipped = content[:place] + bytes([content[place] ^ 0x10]) + content[place + 1 :]
        try:
            loaded = molgauge.load_model(flipped if trial % 5 else content[:place])
        except MolgaugeError as error:
            messages.append(str(error))
        else:
            assert loaded.to_bytes() == content
    assert sum("damaged" in message for message in messages) > 100


def test_a_model_of_a_missing_plugin_names_its_estimator(model):
    with pytest.raises(MolgaugeError, match="no estimator 'composition'"):
        molgauge.predict("CCO", model=model)


def test_one_array_cannot_be_named_many_times_to_multiply_its_size(model):
    parts = json.loads(zipfile.ZipFile(io.BytesIO(model.to_bytes())).read("parts.json"))
    parts[0]["state"]["copies"] = [parts[0]["state"]["weights"]] * 3
    with pytest.raises(MolgaugeError, match="used twice"):
        molgauge.load_model(with_member(model.to_bytes(), "parts.json", json.dumps(parts)))


def test_a_member_that_understates_its_size_is_not_unpacked():
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("format.json", bytes(20_000_000))
        archive.getinfo("format.json").file_size = 20
    tracemalloc.start()
    try:
        with pytest.raises(MolgaugeError, match="damaged"):
            molgauge.load_model(stream.getvalue())
        assert tracemalloc.get_traced_memory()[1] < 2_000_000
    finally:
        tracemalloc.stop()


def test_an_array_that_claims_an_absurd_shape_is_damage(model):
    stream = io.BytesIO()
    header = {"descr": "<f8", "fortran_order": False, "shape": (10**15,)}
    np.lib.format.write_array_header_1_0(stream, header)
    with pytest.raises(MolgaugeError, match="damaged"):
        molgauge.load_model(with_member(model.to_bytes(), "arrays/1.npy", stream.getvalue()))


def random_state(rng, depth=0):
    kind = rng.integers(6 if depth < 3 else 4)
    if kind == 0:
        return [None, True, 'é\n"$array', 2**70, -0.0, np.inf, np.nan][rng.integers(7)]
    if kind == 1:
        return float(rng.normal() * 10.0 ** rng.integers(-300, 300))
    if kind in (2, 3):
        array = rng.uniform(0, 99, rng.integers(4, size=rng.integers(4)))
        return np.asarray(array).astype(rng.choice(["f4", ">f8", "i2", "u8", "?", "U5"])).T
    items = [random_state(rng, depth + 1) for _ in range(rng.integers(4))]
    return items if kind == 4 else {f"key {place}": item for place, item in enumerate(items)}


def test_random_states_come_back_exactly():
    for seed in range(200):
        state = random_state(np.random.default_rng(seed))
        content = file.pack({"state": state})
        with file.unpacking(content) as archive:
            loaded = archive.read("state")
        np.testing.assert_equal(loaded, state)
        assert file.pack({"state": loaded}) == content
