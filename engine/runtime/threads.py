"""Spreading array work over the cores."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


def available_cores() -> int:
    """Return how many processor cores this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def limit_accelerate() -> None:
    """Keep Apple's BLAS to one thread, which threadpoolctl cannot do. Call it before NumPy is imported."""
    os.environ.setdefault("VECLIB_MAXIMUM_THREADS", "1")


def ordered_map(
    function: Callable[[Item], Result], items: Iterable[Item], jobs: int | None = None
) -> Iterator[Result]:
    """Yield ``function(item)`` for each item in order, computing them on ``jobs`` threads.

    Only a few items are drawn ahead, so memory stays bounded. Threads are enough because decoding, FFTs and
    array operations all release the interpreter lock.
    """
    jobs = jobs or available_cores()
    if jobs == 1:
        yield from map(function, items)
        return
    pending: deque[Future[Result]] = deque()
    pool = ThreadPoolExecutor(jobs, thread_name_prefix="earmark")
    try:
        for item in items:
            pending.append(pool.submit(function, item))
            if len(pending) >= 3 * jobs:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
