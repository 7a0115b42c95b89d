"""A pool of workers on a Dask cluster."""

import pickle
import time
from contextlib import suppress
from typing import Any

from ....core.errors import EarmarkError
from ....runtime.extras import needs_extra
from ....runtime.progress import Progress
from ....runtime.worker_pool import Task, WorkerPool

_CONNECT_S = 10
_COUNT_EVERY_S = 1.0
_POLL_S = 0.01
_SLOTS_PER_THREAD = 2  # So that a worker has its next task while the last result is on its way.
_SAME_SET_UP = "the scheduler and every worker need the same versions of Python and Earmark"


class ClusterPool(WorkerPool):
    """The workers of the dask.distributed scheduler at ``address``, which all get ``shared``."""

    def __init__(self, shared: object, address: str, progress: Progress) -> None:
        try:
            import distributed
        except ImportError as error:
            raise EarmarkError(f"scanning on a Dask scheduler {needs_extra('cluster')}") from error
        self._dask: Any = distributed
        self._address = address
        self._progress = progress
        progress.stage("Connecting to the scheduler")
        try:
            self._client = self._dask.Client(address, timeout=_CONNECT_S, set_as_default=False)
        except (OSError, ValueError, ImportError) as error:
            raise EarmarkError(f"no Dask scheduler answers at {address} ({error})") from error
        # Data that is scattered dies with the worker that holds it, but a task can be run again.
        self._shared = self._client.submit(pickle.loads, pickle.dumps(shared), pure=False)
        self._futures: dict[int, Any] = {}
        self._threads = -1  # Not counted yet.
        self._counted_at = -_COUNT_EVERY_S

    @property
    def workers(self) -> int:
        """The cluster's threads, recounted as workers come and go; 1 if a task must wait for the first."""
        if time.monotonic() - self._counted_at > _COUNT_EVERY_S:
            try:
                threads = sum(self._client.nthreads().values())
            except Exception as error:
                raise self._scheduler_gone() from error
            if self._threads and not threads:
                self._progress.warn(f"the scheduler at {self._address} has no workers; waiting for one")
            self._threads = threads
            self._counted_at = time.monotonic()
        return max(1, self._threads)

    @property
    def slots(self) -> int:
        return _SLOTS_PER_THREAD * self.workers

    def submit(self, ticket: int, task: Task, batch: list[Any]) -> None:
        try:  # The batch is pickled, since Dask would search it for tasks of its own.
            self._futures[ticket] = self._client.submit(
                _run_task, self._shared, pickle.dumps((task, batch)), pure=False
            )
        except Exception as error:
            raise self._scheduler_gone() from error

    def finished(self, timeout_s: float) -> list[tuple[int, list[Any] | None]]:
        # Dask's own wait needs a client that is the process's default.
        deadline = time.monotonic() + timeout_s
        while not any(future.done() for future in self._futures.values()) and time.monotonic() < deadline:
            time.sleep(_POLL_S)
        done = []
        ended = {ticket: future for ticket, future in self._futures.items() if future.done()}
        for ticket, future in ended.items():
            try:
                result = future.result(_CONNECT_S)
            except TimeoutError:
                continue  # Its worker has just died with the result, and another will redo it.
            except self._dask.KilledWorker:
                result = None
            except EarmarkError:
                raise
            except (self._dask.CancelledError, OSError) as error:
                raise self._scheduler_gone() from error
            except Exception as error:
                raise EarmarkError(f"the cluster cannot run the scan ({error}); {_SAME_SET_UP}") from error
            del self._futures[ticket]
            done.append((ticket, result))
        return done

    def close(self) -> None:
        self._futures.clear()
        with suppress(OSError, TimeoutError):
            self._client.close(_CONNECT_S)

    def _scheduler_gone(self) -> EarmarkError:
        return EarmarkError(f"the scheduler at {self._address} has gone; scan again to go on from here")


def _run_task(shared: object, pickled_task: bytes) -> list[Any]:
    task, batch = pickle.loads(pickled_task)
    return task(shared, batch)
