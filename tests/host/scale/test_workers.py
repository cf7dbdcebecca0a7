import os
import time

from molgauge import Workers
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
