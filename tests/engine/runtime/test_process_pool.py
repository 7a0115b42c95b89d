"""What a pool of local workers must survive, with real processes."""

import os
import signal
import subprocess
import sys
import threading
import time
from collections import deque
from contextlib import suppress
from multiprocessing import active_children
from multiprocessing.connection import wait

import pytest

from earmark.engine.core.errors import Cancelled, EarmarkError
from earmark.engine.runtime.process_pool import ProcessPool
from earmark.engine.runtime.progress import Progress
from earmark.engine.runtime.worker_pool import run_batches
from support import accidents
from support.accidents import DiesOnArrival, act
from support.processes import child_environment

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="it needs POSIX signals")
PARENT = """
from collections import deque
from multiprocessing import active_children
from earmark.engine.runtime.process_pool import ProcessPool
from earmark.engine.runtime.progress import Progress
from earmark.engine.runtime.worker_pool import run_batches
from support.accidents import act

try:
    with ProcessPool(None, 2) as pool:
        list(run_batches(pool, act, deque([["a"], ["b"]]), Progress()))
        pool.submit(0, act, [{action!r}])
        print(*(worker.pid for worker in active_children()), flush=True)
        while True:
            pool.finished(0.2)
except KeyboardInterrupt:
    pass
"""


def run(pool, *batches, progress=None):
    return dict(run_batches(pool, act, deque(batches), progress or Progress()))


@pytest.mark.parametrize("accident", ["crash", pytest.param("die while sending", marks=posix_only)])
def test_an_item_that_kills_its_worker_costs_only_itself(accident):
    with ProcessPool("shared", 2) as pool:
        results = run(pool, ["a", accident, "b"], ["c"], ["d"])
    assert results == {accident: None, **dict.fromkeys("abcd", "shared")}


def test_a_tasks_error_is_raised_in_the_parent():
    with ProcessPool(None, 1) as pool, pytest.raises(ValueError, match="as asked"):
        run(pool, ["raise"])


def test_only_as_many_workers_start_as_have_work():
    before = set(active_children())
    with ProcessPool(None, 8) as pool:
        run(pool, ["a"])
        assert len(set(active_children()) - before) == 1


def test_no_more_workers_run_on_windows_than_it_can_wait_for():
    assert ProcessPool(None, 128).slots == (61 if sys.platform == "win32" else 128)


def test_cancelling_leaves_no_worker_running():
    before, progress = set(active_children()), Progress()
    with pytest.raises(Cancelled), ProcessPool(None, 2) as pool:
        run(pool, ["a"], ["b"])
        threading.Timer(0.3, progress.cancel).start()
        run(pool, ["hang"], ["hang"], progress=progress)
    assert set(active_children()) == before


def test_workers_inherit_nothing_as_they_would_from_a_fork(monkeypatch):
    monkeypatch.setattr(accidents, "parent_state", ["set in the parent"])
    with ProcessPool(None, 1) as pool:
        assert run(pool, ["inherit"]) == {"inherit": []}


def test_workers_that_die_at_the_start_are_reported_and_no_item_is_blamed():
    with ProcessPool(DiesOnArrival(), 2) as pool, pytest.raises(EarmarkError, match="as soon as they are"):
        run(pool, ["a"])


@posix_only
@pytest.mark.parametrize("ending", ["Ctrl+C", "SIGKILL"])
def test_no_worker_outlives_the_parent(ending):
    script = PARENT.format(action="hang" if ending == "Ctrl+C" else "send much")
    parent = subprocess.Popen(
        [sys.executable, "-c", script],
        env=child_environment(),
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # A background job ignores it.
    )
    try:
        assert len(parent.stdout.readline().split()) == 2
        time.sleep(0.1)
        if ending == "Ctrl+C":
            os.killpg(parent.pid, signal.SIGINT)
        else:
            parent.kill()
        # The workers hold these pipes too, so they end only when every process has.
        assert parent.communicate(timeout=120) == (b"", b"")
    finally:
        with suppress(ProcessLookupError):
            os.killpg(parent.pid, signal.SIGKILL)


@pytest.mark.skipif(sys.platform != "win32", reason="the test above is for the other systems")
def test_no_worker_outlives_a_parent_that_task_manager_ends():
    import _winapi

    command = [sys.executable, "-c", PARENT.format(action="send much")]
    with subprocess.Popen(command, env=child_environment(), stdout=subprocess.PIPE) as parent:
        ids = map(int, parent.stdout.readline().split())
        workers = [_winapi.OpenProcess(_winapi.SYNCHRONIZE, False, id_) for id_ in ids]
        parent.kill()
    assert len(workers) == 2 and all(wait([worker], 120) for worker in workers)
