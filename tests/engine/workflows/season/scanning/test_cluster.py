"""Scanning on a Dask cluster, with a real scheduler and real workers on free ports of 127.0.0.1."""

import json
import subprocess
import sys
import time
from collections import deque

import pytest

from earmark.engine.core.errors import EarmarkError
from earmark.engine.runtime.worker_pool import run_batches
from earmark.engine.workflows.season.scanning.cluster_pool import ClusterPool
from support.processes import child_environment
from support.scans import InProcess, signed_blocks, tables
from support.systems import not_under_wine
from support.tasks import Log

distributed = pytest.importorskip("distributed", reason="the cluster extra is not installed")
SMALL = 20 * 22_050


@pytest.fixture
def cluster(tmp_path):
    """The scheduler's address, its process and those of two workers."""
    processes, file = [], tmp_path / "scheduler.json"

    def start(*arguments):
        local = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
        command = [sys.executable, "-m", "dask", *arguments, *local, "--scheduler-file", file]
        processes.append(
            subprocess.Popen(command, env=child_environment(), cwd=tmp_path, stderr=subprocess.DEVNULL)
        )

    try:
        start("scheduler", "--port", "0")
        for _ in range(2):
            start("worker", "--nthreads", "1", "--no-nanny", "--local-directory", tmp_path / "dask")
        with distributed.Client(scheduler_file=str(file), timeout=180) as client:
            client.wait_for_workers(2, 180)
        yield json.loads(file.read_text("utf-8"))["address"], *processes
    finally:
        for process in processes:
            process.kill()
            process.wait()


@not_under_wine("Dask's own scheduler hangs as it starts")
def test_a_worker_killed_mid_run_changes_nothing(run_scan, season, tmp_path, cluster, monkeypatch):
    address, scheduler, *workers = cluster
    (season / "bad.wav").write_text("no sound")
    run_scan("local")
    (gate := tmp_path / "gate").mkdir()
    finished, submitted = ClusterPool.finished, []

    def watch(pool, timeout_s):
        submitted.append(len(pool._futures))
        if len(list(gate.iterdir())) == 2:  # Both are inside a task.
            workers[0].kill()
            (gate / "open").touch()
        return finished(pool, timeout_s)

    monkeypatch.setattr(ClusterPool, "finished", watch)
    monkeypatch.setattr("earmark.engine.workflows.season.scanning.run.scan_blocks", signed_blocks)
    run_scan("cluster", scheduler=address, block_frames=SMALL)
    assert {path.name for path in gate.iterdir()} == {"open", *(str(worker.pid) for worker in workers)}
    assert workers[0].wait(60) != 0 and max(submitted) == 4
    assert tables(tmp_path / "cluster") == tables(tmp_path / "local")

    class Unplug(Log):
        def show(self, stage, done, total):
            if stage == "Scanning" and done and scheduler.poll() is None:
                scheduler.kill()
                time.sleep(0.2)

    with pytest.raises(EarmarkError, match="has gone; scan again"):
        run_scan("cut", Unplug(), scheduler=address, block_frames=SMALL)
    run_scan("cut")
    assert tables(tmp_path / "cut") == tables(tmp_path / "local")


def test_an_address_that_is_none_is_named(run_scan, season):
    with pytest.raises(EarmarkError, match="no Dask scheduler answers at nonsense://"):
        run_scan(scheduler="nonsense://127.0.0.1")


def test_a_hundred_thousand_tasks_are_never_in_flight_together():
    class Counting(InProcess):
        slots, most = 4, 0

        def finished(self, timeout_s):
            self.most = max(self.most, len(self.done))
            return [self.done.pop()]

    pool, batches = Counting(None), deque([number] for number in range(100_000))
    results = dict(run_batches(pool, lambda _, batch: [-batch[0]], batches, Log()))
    assert len(results) == 100_000 and results[7] == -7 and pool.most == 4
