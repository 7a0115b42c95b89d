"""Playing fragments, and telling the window where the playhead is."""

import threading
from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from ...engine.core.errors import EarmarkError
from ...engine.media.listening import ListeningOptions, Playback, prepare_playback
from ...engine.media.spectrograms.fragments import Fragment
from .output import Output


class Player(QObject):
    playing_changed = Signal()
    moved = Signal(int, float)
    """Which of `fragments` is being heard, and the moment in its file."""
    problem = Signal(str)
    """Why nothing can be heard, or an empty text once something can."""
    _ended = Signal(int, object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.listening = ListeningOptions()
        self.looping = False
        self.fragments: Sequence[Fragment] = ()
        """What is playing; empty when nothing is."""
        self._request = 0
        self._stop = threading.Event()
        self._thread: threading.Thread | None = None
        self._current: tuple[int, Playback, Output] | None = None
        self._timer = QTimer(self, interval=30)
        self._timer.timeout.connect(self._tick)
        self._ended.connect(self._finish, Qt.ConnectionType.QueuedConnection)

    def play(
        self,
        fragments: Sequence[Fragment],
        *,
        band_only: bool = False,
        context: bool = True,
        least_context_s: float = 0,
    ) -> None:
        self.stop()
        if not fragments:
            return
        context_s = max(self.listening.context_s, least_context_s) * context
        listening = replace(self.listening, band_only=band_only, context_s=context_s)
        request, previous, pause_after = self._request, self._thread, self.looping
        self._stop = stop = threading.Event()

        def run() -> None:
            # Decoding, resampling and opening the device can each take a while.
            if previous:
                previous.join()
            try:
                if not stop.is_set():
                    sound = prepare_playback(fragments, listening, pause_after=pause_after)
                    output = Output(sound.samples, lambda: self.looping, stop)
                    self._current = (request, sound, output)
                    if len(sound.samples) and not stop.is_set():
                        output.run()
                self._ended.emit(request, None)
            except Exception as error:
                self._ended.emit(request, error)

        self._thread = threading.Thread(target=run, name="earmark-player")
        self._thread.start()
        self.fragments = fragments
        self._timer.start()
        self.playing_changed.emit()

    def stop(self) -> None:
        self._request += 1
        self._stop.set()
        self._timer.stop()
        if self.fragments:
            self.fragments = ()
            self.playing_changed.emit()

    def shut_down(self) -> None:
        self.stop()
        if self._thread:
            self._thread.join()

    def _tick(self) -> None:
        if self._current and self._current[0] == self._request:
            _, sound, output = self._current
            if (frame := output.frame()) is not None:
                self.moved.emit(*sound.locate(frame))

    def _finish(self, request: int, error: Exception | None) -> None:
        if request != self._request:
            return
        self.stop()
        if error is not None and not isinstance(error, EarmarkError):
            raise error
        self.problem.emit(str(error or ""))
