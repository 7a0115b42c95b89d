"""A pool of worker processes on this computer."""

# Why not loky: its workers share one result pipe, whose writing end the parent holds too. A worker that is
# killed while it sends a result therefore hangs the pool, and its shutdown, for good. A worker with a large
# result also waits for ever on a killed parent, unless it runs a watchdog of ours. Here every worker has a
# pipe to itself, whose end tells either side of the other's death. benchmarks/process_pools.py shows both.

import multiprocessing
import pickle
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from enum import Enum, auto
from multiprocessing.connection import wait
from threading import Lock
from types import ModuleType
from typing import Any

from ..core.errors import EarmarkError
from .threads import limit_accelerate
from .worker_pool import Task, WorkerPool

_MOST_FAILED_STARTS = 3
"""How many workers in a row may die while starting, beyond one for each place in the pool."""
_MOST_ON_WINDOWS = 61
"""Windows waits on 64 handles at most, and Python needs a few of them for itself."""
_MAIN_SCRIPT_LOCK = Lock()


class _StartUp(Enum):
    """What a worker reports as it starts. Sending it anything before it asks would block the parent."""

    WANTS_SHARED = auto()
    READY = auto()


class _Worker:
    """One worker process, the pipe to it, and the task that it has been given."""

    def __init__(self) -> None:
        context = multiprocessing.get_context("spawn")  # A fork would copy the window's threads and locks.
        self.pipe, child_end = context.Pipe()
        self.process = context.Process(target=_serve, args=(child_end,), name="earmark-worker", daemon=True)
        with _main_script_hidden():
            self.process.start()
        child_end.close()
        self.ready = False
        self.ticket: int | None = None
        self.pickled_task = b""

    def send(self, message: bytes) -> None:
        """Send a pickled object. If the worker has died, that shows when its pipe is next read."""
        with suppress(OSError):
            self.pipe.send_bytes(message)

    def stop(self) -> None:
        """Kill the process and wait for it to end."""
        self.process.kill()
        self.process.join()
        self.pipe.close()


class ProcessPool(WorkerPool):
    """Up to ``size`` worker processes, each started when it is first needed and sent ``shared`` once."""

    def __init__(self, shared: object, size: int) -> None:
        self._pickled_shared = pickle.dumps(shared)
        self._size = min(size, _MOST_ON_WINDOWS) if sys.platform == "win32" else size
        self._workers: list[_Worker] = []
        self._failed_starts = 0

    @property
    def workers(self) -> int:
        return self._size

    def warm_up(self, workers: int) -> None:
        while len(self._workers) < min(workers, self._size):
            try:
                self._workers.append(_Worker())
            except OSError as error:
                raise EarmarkError(f"a worker cannot be started ({error}); try fewer with --jobs") from error

    def submit(self, ticket: int, task: Task, batch: list[Any]) -> None:
        self._assign(ticket, pickle.dumps((task, batch)))

    def finished(self, timeout_s: float) -> list[tuple[int, list[Any] | None]]:
        readable = wait([worker.pipe for worker in self._workers], timeout_s)
        done = []
        for worker in [worker for worker in self._workers if worker.pipe in readable]:
            try:
                message = worker.pipe.recv()
            except (EOFError, OSError):
                message = None
                self._workers.remove(worker)
                worker.stop()
            if isinstance(message, Exception):
                raise message
            if not worker.ready:
                self._continue_start(worker, message)
            elif worker.ticket is not None:
                done.append((worker.ticket, message))
                worker.ticket = None
        return done

    def close(self) -> None:
        while self._workers:
            self._workers.pop().stop()

    def _assign(self, ticket: int, pickled_task: bytes) -> None:
        """Give a task to an idle worker, starting one if all are busy."""
        busy = sum(worker.ticket is not None for worker in self._workers)
        self.warm_up(busy + 1)
        worker = next(worker for worker in self._workers if worker.ticket is None)
        worker.ticket, worker.pickled_task = ticket, pickled_task
        if worker.ready:
            worker.send(pickled_task)

    def _continue_start(self, worker: _Worker, report: _StartUp | None) -> None:
        """Answer a starting worker's report, which is None if it has died."""
        if report is _StartUp.WANTS_SHARED:
            worker.send(self._pickled_shared)
        elif report is _StartUp.READY:
            worker.ready = True
            self._failed_starts = 0
            if worker.ticket is not None:
                worker.send(worker.pickled_task)
        else:
            self._failed_starts += 1
            if self._failed_starts >= _MOST_FAILED_STARTS + self._size:
                raise EarmarkError(
                    "the workers stop as soon as they are started; is there enough free memory?"
                )
            if worker.ticket is not None:  # It never saw its task, so the task is not to blame.
                self._assign(worker.ticket, worker.pickled_task)


@contextmanager
def _main_script_hidden() -> Iterator[None]:
    """Keep a worker from running the user's script again, which Python does unless it cannot find one.

    No task lives there, and a script that does not guard its scan would start it over in every worker.
    """
    with _MAIN_SCRIPT_LOCK:
        script, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
        try:
            yield
        finally:
            sys.modules["__main__"] = script


def _serve(pipe: Any) -> None:
    """Run tasks in a worker until the pipe ends, so that it outlives a killed parent by one task at most."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C reaches every process, and the parent stops these.
    limit_accelerate()
    with suppress(EOFError, OSError):
        pipe.send(_StartUp.WANTS_SHARED)
        shared = pipe.recv()
        pipe.send(_StartUp.READY)
        while True:
            task, batch = pipe.recv()
            try:
                result = task(shared, batch)
            except Exception as error:
                result = error
            pipe.send(result)
