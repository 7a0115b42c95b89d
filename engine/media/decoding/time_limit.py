"""A time limit on a decoder, which a damaged file can send into an endless loop.

No system can interrupt such a loop, so the decoder runs on a thread that can be left behind.
"""

import math
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import ExitStack
from pathlib import Path
from typing import Any, Self, TypeVar

from ...core.errors import InputError
from ..folders import file_size

Result = TypeVar("Result")

LIMIT_S = 30.0
"""For one step of a decoder: opening, seeking or reading."""
_SLOWEST_BYTES_PER_S = 1_000_000  # A step may read a whole file over a poor network, so that time is added.
_TICK_S = 0.25
_HUNG = "made its decoder hang, so it is probably damaged; if another program plays it, convert it to WAV"

_hung: dict[tuple[Path, int], Future[Any]] = {}
"""The steps that were left behind, by their file's path and size."""


class TimeLimit:
    """Runs the steps of one file's decoder, and closes the decoder's ``resources`` after the last.

    While a step that was left behind still runs, its file is refused at once.
    """

    def __init__(self, path: Path) -> None:
        self.resources = ExitStack()
        self._path, self._size = path, file_size(path)
        self._latest: Future[Any] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._latest is None or self._latest.done():
            self.resources.close()
        else:  # Closing a decoder that is at work would crash the program.
            self._latest.add_done_callback(lambda _: self.resources.close())

    def run(self, step: Callable[[], Result], extra_s: float = 0) -> Result:
        """Return what a step returns, or raise `InputError` if it takes ``extra_s`` longer than the limit."""
        if (earlier := _hung.get((self._path, self._size))) and not earlier.done():
            raise InputError(self._path, _HUNG)
        outcome = self._latest = Future[Result]()
        # A daemon, unlike an executor's thread, does not keep the program from ending.
        threading.Thread(target=_settle, args=(outcome, step), name="earmark-decoder", daemon=True).start()
        # Counting short waits, and not reading a clock, leaves out the time for which the computer slept.
        for _ in range(math.ceil((LIMIT_S + extra_s + self._size / _SLOWEST_BYTES_PER_S) / _TICK_S)):
            try:
                outcome.exception(_TICK_S)
            except TimeoutError:
                continue
            return outcome.result()
        _hung[self._path, self._size] = outcome
        raise InputError(self._path, _HUNG)


def _settle(outcome: Future[Result], step: Callable[[], Result]) -> None:
    try:
        outcome.set_result(step())
    except Exception as error:
        outcome.set_exception(error)
