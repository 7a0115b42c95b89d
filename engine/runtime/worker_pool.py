"""Running tasks on workers that may die."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Iterator
from itertools import count
from typing import Any, NamedTuple, Self, TypeVar

from .progress import Progress

Item = TypeVar("Item")
Result = TypeVar("Result")
Task = Callable[[Any, list[Any]], list[Any]]
"""A function from the pool's shared object and a batch of items to a result for each item.

Workers must be able to import it.
"""
_CHECK_CANCEL_EVERY_S = 0.2


class WorkerPool(ABC):
    """Workers that run tasks, on this computer or on a cluster. Use it through `run_batches`."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    @abstractmethod
    def workers(self) -> int:
        """The number of tasks that can run at once just now."""

    @property
    def slots(self) -> int:
        """The number of tasks that may be submitted and not yet finished."""
        return self.workers

    def warm_up(self, workers: int) -> None:  # noqa: B027
        """Start this many workers ahead of their tasks, if the pool starts its own."""

    @abstractmethod
    def submit(self, ticket: int, task: Task, batch: list[Any]) -> None:
        """Start ``task`` on a batch of items. `finished` gives its results under the number ``ticket``."""

    @abstractmethod
    def finished(self, timeout_s: float) -> list[tuple[int, list[Any] | None]]:
        """Wait up to ``timeout_s``, and return the ticket and the results of each task that has ended.

        The results are None if the task's worker died. An error that a task raised is raised here.
        """

    @abstractmethod
    def close(self) -> None:
        """Release the workers, abandoning whatever is running."""


class _Attempt(NamedTuple):
    """A batch that has been submitted to a pool."""

    batch: list[Any]
    is_retry: bool
    """Whether it is one item from a batch whose worker died."""


def run_batches(
    pool: WorkerPool,
    task: Callable[[Any, list[Item]], list[Result]],
    batches: deque[list[Item]],
    progress: Progress,
) -> Iterator[tuple[Item, Result | None]]:
    """Run ``task`` on every batch, and yield each item with its result as they finish.

    The caller may add batches meanwhile. The items of a batch whose worker died are tried again at the end,
    one at a time and with nothing else running, so that only an item that kills workers is blamed. Its result
    is None.
    """
    running: dict[int, _Attempt] = {}
    suspects: deque[Item] = deque()
    tickets = count()
    while batches or running or suspects:
        progress.check()
        while len(running) < pool.slots:
            if batches:
                attempt = _Attempt(batches.popleft(), is_retry=False)
            elif suspects and not running:
                attempt = _Attempt([suspects.popleft()], is_retry=True)
            else:
                break
            ticket = next(tickets)
            running[ticket] = attempt
            pool.submit(ticket, task, attempt.batch)
        for ticket, results in pool.finished(_CHECK_CANCEL_EVERY_S):
            attempt = running.pop(ticket)
            if results is not None:
                yield from zip(attempt.batch, results, strict=True)
            elif attempt.is_retry:
                yield attempt.batch[0], None
            else:
                suspects.extend(attempt.batch)
