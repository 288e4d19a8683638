"""Short reruns go one at a time, and a long one holds up nobody."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor

from pages.runtime import work_queue


def test_short_reruns_go_one_at_a_time_in_the_order_they_came(monkeypatch):
    monkeypatch.setattr(work_queue, "LONGEST_TURN", 60)
    monkeypatch.setattr(work_queue, "LONGEST_WAIT", 60)
    events = []

    def rerun(number):
        with work_queue.turn():
            events.append(number)
            time.sleep(0.002)
            events.append(number)

    with ThreadPoolExecutor(8) as threads, work_queue.turn():
        for number in range(8):
            last = work_queue._last
            threads.submit(rerun, number)
            while work_queue._last is last:
                time.sleep(0.001)
        assert events == []
    assert events == sorted(2 * [*range(8)])


def test_a_rerun_that_never_reports_its_progress_loses_its_turn(monkeypatch):
    monkeypatch.setattr(work_queue, "LONGEST_WAIT", 600)
    served = threading.Event()

    def rerun():
        with work_queue.turn():
            served.set()

    with work_queue.turn():
        threading.Thread(target=rerun).start()
        assert served.wait(30)
