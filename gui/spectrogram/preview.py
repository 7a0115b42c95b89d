"""The boxes that other settings would find in the clips that are in view."""

from PySide6.QtCore import QObject

from ...engine.core.box import Box
from ...engine.findings.highlights import EvidenceRole
from ...engine.instances.clips import clip_around
from ...engine.workflows.learning import preview_boxes
from ..state.app_state import AppState
from ..state.loader import Loader
from .layers.found_sounds import ShownBox

_NO_INSTANCE = -1


class Preview(Loader):
    def __init__(self, state: AppState, parent: QObject) -> None:
        super().__init__(lambda key: preview_boxes(*key), 256, parent)
        self._state = state

    def boxes(self, start_s: float, end_s: float) -> list[ShownBox] | None:
        """None until they have all been found."""
        method, recording, path = self._state.preview, self._state.recording, self._state.path
        if not (method and recording and path):
            return []
        extractor, seconds = method.extractor(), recording.info.seconds
        self.drop_waiting()
        found, time_s = [], start_s
        while time_s < min(end_s, seconds) - 1e-6:
            clip = clip_around(time_s + 1e-6, seconds, extractor.clip_s)
            found.append(self.get((extractor, path, *clip)))
            time_s = clip[1]
        if any(clip is None for clip in found):
            return None
        rows = (row for clip in found if not isinstance(clip, Exception) for row in clip.tolist())
        return [ShownBox(_NO_INSTANCE, Box(*row), None, 0, EvidenceRole.OTHER) for row in rows]
