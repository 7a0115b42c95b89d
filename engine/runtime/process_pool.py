"""Worker processes on this computer.

The standard pools give up altogether when one worker dies, and leave their workers behind when killed.
"""

import multiprocessing
import pickle
import signal
from contextlib import suppress
from multiprocessing.connection import wait
from typing import Any

from ..core.errors import EarmarkError
from .worker_pool import Task, WorkerPool

_MOST_FALSE_STARTS = 3


class _Worker:
    def __init__(self) -> None:
        context = multiprocessing.get_context("spawn")  # A fork would copy the window's threads and locks.
        self.pipe, theirs = context.Pipe()
        self.process = context.Process(target=_serve, args=(theirs,), name="earmark-worker", daemon=True)
        self.process.start()
        theirs.close()
        self.started = False
        self.ticket: int | None = None
        self.unsent: list[bytes] = []

    def flush(self) -> None:
        with suppress(OSError):  # Its death shows when it is next listened to.
            while self.started and self.unsent:
                self.pipe.send_bytes(self.unsent.pop(0))

    def stop(self) -> None:
        self.process.kill()
        self.process.join()
        self.pipe.close()


class ProcessPool(WorkerPool):
    def __init__(self, shared: object, size: int) -> None:
        self._shared, self._size = pickle.dumps(shared), size
        self._workers: list[_Worker] = []
        self._false_starts = 0

    @property
    def workers(self) -> int:
        return self._size

    def warm_up(self, workers: int) -> None:
        while len(self._workers) < min(workers, self._size):
            try:
                self._workers.append(_Worker())
            except OSError as error:
                raise EarmarkError(f"a worker cannot be started ({error}); try fewer with --jobs") from error
            self._workers[-1].unsent.append(self._shared)

    def submit(self, ticket: int, task: Task, batch: list[Any]) -> None:
        self.warm_up(1 + sum(worker.ticket is not None for worker in self._workers))
        worker = next(worker for worker in self._workers if worker.ticket is None)
        worker.ticket = ticket
        worker.unsent.append(pickle.dumps((task, batch)))
        worker.flush()

    def finished(self, timeout_s: float) -> list[tuple[int, list[Any] | None]]:
        ready, done = wait([worker.pipe for worker in self._workers], timeout_s), []
        for worker in [worker for worker in self._workers if worker.pipe in ready]:
            try:
                result = worker.pipe.recv()
            except (EOFError, OSError):
                result = None
                self._bury(worker)
            else:
                if isinstance(result, Exception):
                    raise result
                if not worker.started:
                    worker.started, self._false_starts = True, 0
                    worker.flush()
                    continue
            if worker.ticket is not None:
                done.append((worker.ticket, result))
                worker.ticket = None
        return done

    def close(self) -> None:
        while self._workers:
            self._workers.pop().stop()

    def _bury(self, worker: _Worker) -> None:
        self._workers.remove(worker)
        worker.stop()
        self._false_starts += not worker.started
        if self._false_starts >= _MOST_FALSE_STARTS + self._size:
            raise EarmarkError("the workers stop as soon as they are started; is there enough free memory?")


def _serve(pipe: Any) -> None:
    """Ends when the pipe does, so a worker never outlives a killed parent by more than one task."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C reaches every process, and the parent stops these.
    with suppress(EOFError, OSError):
        pipe.send(None)
        shared = pipe.recv()
        while True:
            task, batch = pipe.recv()
            try:
                result = task(shared, batch)
            except Exception as error:
                result = error
            pipe.send(result)
