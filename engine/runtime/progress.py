"""How long work reports on itself and is told to stop."""

import threading
import warnings

from ..core.errors import Cancelled


class Progress:
    """The channel through which long work reports its stages and warnings, and learns that it is cancelled.

    It is safe to share between threads. A front end overrides `show` and `warn`.
    """

    def __init__(self) -> None:
        self._cancelled = threading.Event()
        self._lock = threading.Lock()
        self._stage = ""
        self._done, self._total = 0, 0
        self.detail = ""
        """How far the stage has got, in words, if a count would say little."""

    def stage(self, name: str, total: int = 0) -> None:
        """Begin a stage of ``total`` steps, or of unknown length if that is 0."""
        self.check()
        with self._lock:
            self._stage = name
            self._done, self._total = 0, total
            self.detail = ""
            self.show(name, 0, total)

    def advance(self) -> None:
        """Count one more step of the stage as done."""
        self.check()
        with self._lock:
            self._done += 1
            self.show(self._stage, self._done, self._total)

    def reach(self, done: int, total: int, detail: str) -> None:
        """Set how far the stage has got, for a stage whose steps differ in size."""
        self.check()
        with self._lock:
            self._done, self._total = done, total
            self.detail = detail
            self.show(self._stage, done, total)

    def check(self) -> None:
        """Raise `Cancelled` if the user has asked to stop. Call it at least every half second."""
        if self._cancelled.is_set():
            raise Cancelled

    def cancel(self) -> None:
        """Ask the work to stop at its next `check`."""
        self._cancelled.set()

    def quiet(self) -> "Progress":
        """Return a `Progress` for a step inside a stage: it cancels and warns, but shows no stages."""
        inner = Progress()
        inner._cancelled = self._cancelled
        inner.warn = self.warn
        return inner

    def show(self, stage: str, done: int, total: int) -> None:
        """Display the state of the stage. It is called on every step, from the thread that took it."""

    def warn(self, message: str) -> None:
        """Tell the user of a problem that does not stop the work."""
        warnings.warn(message, stacklevel=2)
