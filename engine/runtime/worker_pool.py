"""Running tasks on workers that may die."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Iterator
from itertools import count
from typing import Any, Self, TypeVar

from .progress import Progress

Item = TypeVar("Item")
Result = TypeVar("Result")
Task = Callable[[Any, list[Any]], list[Any]]
"""From what all tasks share and a batch of items, one result an item. Workers must be able to import it."""
_PATIENCE_S = 0.2


class WorkerPool(ABC):
    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    @abstractmethod
    def workers(self) -> int:
        """How many tasks can run at once just now."""

    @property
    def slots(self) -> int:
        """How many may be in flight."""
        return self.workers

    def warm_up(self, workers: int) -> None:  # noqa: B027
        """So many are about to be needed."""

    @abstractmethod
    def submit(self, ticket: int, task: Task, batch: list[Any]) -> None: ...

    @abstractmethod
    def finished(self, timeout_s: float) -> list[tuple[int, list[Any] | None]]:
        """Tickets with their results, or with None if the worker died. A task's error is raised here."""

    @abstractmethod
    def close(self) -> None:
        """Abandon whatever is running."""


def run_batches(
    pool: WorkerPool,
    task: Callable[[Any, list[Item]], list[Result]],
    batches: deque[list[Item]],
    progress: Progress,
) -> Iterator[tuple[Item, Result | None]]:
    """Each item with its result, as they finish. The caller may add batches meanwhile.

    The items of a batch whose worker died are tried again at the end, one at a time and with nothing else
    running, so that only an item that kills workers is blamed. Its result is None.
    """
    flying: dict[int, tuple[list[Item], bool]] = {}
    suspects: deque[Item] = deque()
    tickets = count()
    while batches or flying or suspects:
        progress.check()
        while len(flying) < pool.slots and (batches or (suspects and not flying)):
            alone, ticket = not batches, next(tickets)
            flying[ticket] = [suspects.popleft()] if alone else batches.popleft(), alone
            pool.submit(ticket, task, flying[ticket][0])
        for ticket, results in pool.finished(_PATIENCE_S):
            batch, alone = flying.pop(ticket)
            if results is not None:
                yield from zip(batch, results, strict=True)
            elif alone:
                yield batch[0], None
            else:
                suspects.extend(batch)
