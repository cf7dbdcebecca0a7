import os
import time

import pytest

from molgauge import MolgaugeError, Workers
from molgauge.workers import spreading


def process_ids(seconds, count):
    def work(item):
        time.sleep(seconds)
        return item, os.getpid()

    items, processes = zip(*Workers(2).stream(work, range(count), "Work", fewest=50), strict=True)
    assert list(items) == list(range(count))
    return processes


def test_a_little_quick_work_starts_no_pool():
    assert set(process_ids(0, 10)) == {os.getpid()}


def test_work_that_turns_out_slow_moves_to_a_pool(monkeypatch):
    monkeypatch.setattr(spreading, "_SECONDS_WORTH_A_POOL", 0.02)
    processes = process_ids(0.01, 10)
    assert set(processes[:2]) == {os.getpid()}
    assert os.getpid() not in processes[2:]


def test_work_whose_worker_dies_once_is_done_again_in_order(tmp_path):
    def work(item):
        if item == 3 and not (tmp_path / "died").exists():
            (tmp_path / "died").touch()
            os._exit(1)
        return item

    assert Workers(2).map(work, range(20), "Work") == list(range(20))
    assert (tmp_path / "died").exists()


def test_only_the_item_that_kills_its_worker_is_lost():
    def work(item):
        return os._exit(1) if item == 3 else item

    found = Workers(2).map(work, range(6), "Work", lambda item, error: "lost")
    assert found == [0, 1, 2, "lost", 4, 5]
    with pytest.raises(MolgaugeError, match="a worker process died"):
        Workers(2).map(work, range(6), "Work")
