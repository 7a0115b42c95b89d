"""Earmark's process pool beside loky's: their speed, and what happens when a process is killed.

uv run --with loky benchmarks/process_pools.py

It needs POSIX signals. Each trial runs in a process group of its own, which is killed afterwards.
"""

import os
import pickle
import signal
import statistics
import subprocess
import sys
import threading
import time
from collections import deque
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from contextlib import suppress
from importlib import import_module
from multiprocessing.connection import Connection
from typing import Any

from measuring import print_row, timed

from earmark.engine.runtime.process_pool import ProcessPool
from earmark.engine.runtime.progress import Progress
from earmark.engine.runtime.worker_pool import Task, WorkerPool, run_batches

WORKERS = 2
MODEL_BYTES = 500_000
IDLE_TIMEOUT_S = 3
PATIENCE_S = 45
"""Longer than an idle loky worker takes to leave: its timeout, and 30 s of waiting for the parent."""


class LokyPool(WorkerPool):
    """Loky as it comes: one executor, replaced when it breaks, whose idle workers time out."""

    watchdog = False

    def __init__(self, shared: object, size: int) -> None:
        self._shared, self._size = pickle.dumps(shared), size
        self._executor = self._new_executor()
        self._tickets: dict[Future, int] = {}

    @property
    def workers(self) -> int:
        return self._size

    def submit(self, ticket: int, task: Task, batch: list[Any]) -> None:
        try:
            self._tickets[self._executor.submit(_run_task, task, batch)] = ticket
        except BrokenExecutor:
            self._executor = self._new_executor()
            self.submit(ticket, task, batch)

    def finished(self, timeout_s: float) -> list[tuple[int, list[Any] | None]]:
        done = []
        for future in wait(self._tickets, timeout_s, FIRST_COMPLETED).done:
            died = isinstance(future.exception(), BrokenExecutor)
            done.append((self._tickets.pop(future), None if died else future.result()))
        return done

    def close(self) -> None:
        self._executor.shutdown(kill_workers=True)

    def _new_executor(self) -> Any:
        parent = os.getpid() if self.watchdog else None
        return import_module("loky").ProcessPoolExecutor(
            self._size, timeout=IDLE_TIMEOUT_S, initializer=_start_worker, initargs=(self._shared, parent)
        )


class WatchedLokyPool(LokyPool):
    """Loky with a thread in each worker that ends it when the parent has gone."""

    watchdog = True


def _start_worker(shared: bytes, parent: int | None) -> None:
    global _shared
    _shared = pickle.loads(shared)

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    if parent is not None:
        threading.Thread(target=watch, daemon=True).start()


def _run_task(task: Task, batch: list[Any]) -> list[Any]:
    return task(_shared, batch)


def act(_: object, actions: list[str]) -> list[bytes]:
    """The task of every trial, whose one item says what to do."""

    def send_half_and_die(connection: Connection, message: bytes) -> None:
        os.write(connection.fileno(), message[: len(message) // 2])
        os.kill(os.getpid(), signal.SIGKILL)

    match actions[0]:
        case "import":
            import_module("earmark.engine.workflows.season.scanning.tasks")
        case "crash":
            os._exit(139)
        case "hang":
            time.sleep(600)
        case "send much":  # More than a pipe holds.
            time.sleep(0.5)
            return [bytes(1_000_000)]
        case "die while sending":
            Connection._send = send_half_and_die
    return [b""]


def lost_items(pool: WorkerPool, actions: list[str]) -> int:
    """Run each action as a task, and count those that give no result."""
    batches = deque([action] for action in actions)
    return sum(result is None for _, result in run_batches(pool, act, batches, Progress()))


def trial(pool_name: str, name: str) -> None:
    """Run one trial in this process, and print its figure."""
    started = time.perf_counter()
    with POOLS[pool_name](bytes(MODEL_BYTES), WORKERS) as pool:
        lost_items(pool, ["import" if name == "start" else "nothing"] * WORKERS)
        match name:
            case "start":
                print(time.perf_counter() - started)
            case "overhead":
                print(timed(lambda: lost_items(pool, ["nothing"] * 1000)))
            case "cancel":
                pool.submit(0, act, ["hang"])
                pool.finished(0.5)
                print(1000 * timed(pool.close))
            case "crash" | "die while sending":
                print(lost_items(pool, ["nothing", name, "nothing", "nothing"]))
            case "kill parent":
                pool.submit(0, act, ["send much"])
                pool.finished(0.2)
                print(0, flush=True)
                os.kill(os.getpid(), signal.SIGKILL)


def figure(pool_name: str, name: str) -> float | None:
    """Return what a trial prints, or None if any of its processes is still there after `PATIENCE_S`."""
    script = f"import process_pools; process_pools.trial({pool_name!r}, {name!r})"
    process = subprocess.Popen(
        [sys.executable, "-c", script],
        cwd=sys.path[0],
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )
    try:  # The workers hold the pipe too, so it ends only when they all have.
        return float(process.communicate(timeout=PATIENCE_S)[0])
    except subprocess.TimeoutExpired:
        # Loky's resource tracker ignores this signal, and so stays to remove the semaphores.
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGTERM)
        return None


POOLS = {"Earmark": ProcessPool, "loky": LokyPool, "loky with a watchdog": WatchedLokyPool}


def main() -> None:
    print_row("", *POOLS)
    print("|---" * (len(POOLS) + 1) + "|")
    for title, name in (
        ("Starting two workers that import the scan (s)", "start"),
        ("Passing on an empty task (ms)", "overhead"),
        ("Stopping a busy worker (ms)", "cancel"),
    ):
        rounds = [[figure(pool, name) for pool in POOLS] for _ in range(5)]
        print_row(title, *(f"{statistics.median(column):.2f}" for column in zip(*rounds, strict=True)))
    for title, name in (
        ("A worker crashes", "crash"),
        ("A worker is killed while it sends a result", "die while sending"),
    ):
        counts = (figure(pool, name) for pool in POOLS)
        print_row(title, *("hangs" if lost is None else f"{lost:.0f} of 4 items lost" for lost in counts))
    endings = (figure(pool, "kill parent") for pool in POOLS)
    print_row("The parent is killed", *("a worker stays" if end is None else "all end" for end in endings))


if __name__ == "__main__":
    main()
