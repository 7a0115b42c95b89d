"""Workers of a dask.distributed scheduler."""

import pickle
import time
from contextlib import suppress
from typing import Any

from ....core.errors import EarmarkError
from ....runtime.progress import Progress
from ....runtime.worker_pool import Task, WorkerPool

_CONNECT_S = 10
_COUNT_EVERY_S, _POLL_S = 1.0, 0.01
_SLOTS_PER_THREAD = 2  # So that a worker has its next task while the last result is on its way.
_SAME_SET_UP = "the scheduler and every worker need the same versions of Python and Earmark"


class ClusterPool(WorkerPool):
    def __init__(self, shared: object, address: str, progress: Progress) -> None:
        try:
            import distributed
        except ImportError as error:
            raise EarmarkError(
                "scanning on a scheduler needs dask.distributed; install Earmark with its cluster extra"
            ) from error
        self._dask: Any = distributed
        self._address, self._progress = address, progress
        progress.stage("Connecting to the scheduler")
        try:
            self._client = self._dask.Client(address, timeout=_CONNECT_S, set_as_default=False)
        except (OSError, ValueError, ImportError) as error:
            raise EarmarkError(f"no Dask scheduler answers at {address} ({error})") from error
        # Data that is scattered dies with the worker that holds it, but a task can be run again.
        self._shared = self._client.submit(pickle.loads, pickle.dumps(shared), pure=False)
        self._flying: dict[int, Any] = {}
        self._threads, self._counted = -1, -_COUNT_EVERY_S

    @property
    def workers(self) -> int:
        """Workers come and go. With none, a task waits for the first to join."""
        if time.monotonic() - self._counted > _COUNT_EVERY_S:
            try:
                threads = sum(self._client.nthreads().values())
            except Exception as error:
                raise self._lost() from error
            if self._threads and not threads:
                self._progress.warn(f"the scheduler at {self._address} has no workers; waiting for one")
            self._threads, self._counted = threads, time.monotonic()
        return max(1, self._threads)

    @property
    def slots(self) -> int:
        return _SLOTS_PER_THREAD * self.workers

    def submit(self, ticket: int, task: Task, batch: list[Any]) -> None:
        try:  # The batch is pickled, since Dask would search it for tasks of its own.
            self._flying[ticket] = self._client.submit(
                _run, self._shared, pickle.dumps((task, batch)), pure=False
            )
        except Exception as error:
            raise self._lost() from error

    def finished(self, timeout_s: float) -> list[tuple[int, list[Any] | None]]:
        # Dask's own wait needs a client that is the process's default.
        deadline = time.monotonic() + timeout_s
        while not any(future.done() for future in self._flying.values()) and time.monotonic() < deadline:
            time.sleep(_POLL_S)
        done = []
        for ticket, future in [pair for pair in self._flying.items() if pair[1].done()]:
            try:
                result = future.result(_CONNECT_S)
            except TimeoutError:
                continue  # Its worker has just died with the result, and another will redo it.
            except self._dask.KilledWorker:
                result = None
            except EarmarkError:
                raise
            except (self._dask.CancelledError, OSError) as error:
                raise self._lost() from error
            except Exception as error:
                raise EarmarkError(f"the cluster cannot run the scan ({error}); {_SAME_SET_UP}") from error
            del self._flying[ticket]
            done.append((ticket, result))
        return done

    def close(self) -> None:
        self._flying.clear()
        with suppress(OSError, TimeoutError):
            self._client.close(_CONNECT_S)

    def _lost(self) -> EarmarkError:
        return EarmarkError(f"the scheduler at {self._address} has gone; scan again to go on from here")


def _run(shared: object, work: bytes) -> list[Any]:
    task, batch = pickle.loads(work)
    return task(shared, batch)
