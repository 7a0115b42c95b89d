"""A time limit on a decoder, which a damaged file can send into an endless loop.

No system can interrupt such a loop, so the decoder runs on a thread that can be left behind.
"""

import math
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any, Self, TypeVar

from ...core.errors import InputError
from ..folders import file_size

Result = TypeVar("Result")

LIMIT_S = 30.0
"""For one step of a decoder: opening, seeking or reading."""
_SLOWEST_BYTES_PER_S = 1_000_000  # A step may read a whole file over a poor network, so that time is added.
_TICK_S = 0.25
_IDLE_S = 0.01
_HUNG = "made its decoder hang, so it is probably damaged; if another program plays it, convert it to WAV"

_Inbox = SimpleQueue[tuple[Callable[[], Any], Future[Any]]]
_idle: list[_Inbox] = []
"""The inbox of each thread that waits for a step."""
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
        _start(step, outcome)
        # Counting short waits, and not reading a clock, leaves out the time for which the computer slept.
        for _ in range(math.ceil((LIMIT_S + extra_s + self._size / _SLOWEST_BYTES_PER_S) / _TICK_S)):
            try:
                outcome.exception(_TICK_S)
            except TimeoutError:
                continue
            return outcome.result()
        _hung[self._path, self._size] = outcome
        raise InputError(self._path, _HUNG)


def _start(step: Callable[[], Any], outcome: Future[Any]) -> None:
    """Give a step to an idle thread or, which takes seven times as long, to a new one."""
    try:
        inbox = _idle.pop()
    except IndexError:
        inbox: _Inbox = SimpleQueue()
        # A daemon, unlike an executor's thread, does not keep the program from ending.
        threading.Thread(target=_serve, args=(inbox,), name="earmark-decoder", daemon=True).start()
    inbox.put((step, outcome))


def _serve(inbox: _Inbox) -> None:
    """Run the steps that come to an inbox, until none has come for a moment."""
    while True:
        try:
            step, outcome = inbox.get(timeout=_IDLE_S)
        except Empty:
            with suppress(ValueError):  # It is not idle if a step is on its way.
                _idle.remove(inbox)
                return
            continue
        try:
            settle = partial(outcome.set_result, step())
        except Exception as error:
            settle = partial(outcome.set_exception, error)
        _idle.append(inbox)
        settle()
