"""The play buttons and listening controls."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from ...engine.media.listening import ListeningOptions
from ..state.actions import Actions
from ..state.preferences import Preferences
from ..widgets.building_blocks import STRETCH, column, drop_down, row, text_label, tool_button
from ..widgets.theme import icon
from .player import Player


class Transport(QWidget):
    """The bar of play buttons, with the choices of speed, gain and context."""

    def __init__(self, player: Player, actions: Actions, preferences: Preferences) -> None:
        super().__init__()
        self._player, self._actions, self._preferences = player, actions, preferences
        speeds = {"Normal speed": 1} | {f"{times}× slower": times for times in range(2, 11)}
        gains = {
            f"Gain {gain:+} dB" if gain else "Gain 0 dB": gain for gain in (18, 12, 9, 6, 3, 0, -6, -12, -24)
        }
        contexts = {f"Context {ms / 1000:g} s": ms for ms in (0, 100, 250, 500, 1000, 2000)}
        self.speed = drop_down("Slow the sound and lower its pitch", speeds, 1)
        self.gain = drop_down("Gain, after levelling", gains, preferences.get("gain_db", 0))
        self.context = drop_down(
            "Time played before and after a box", contexts, preferences.get("context_ms", 100)
        )
        self.notice = text_label(role="notice", wrap=True)
        self.notice.setAlignment(Qt.AlignmentFlag.AlignVCenter)
        buttons = [
            tool_button(action, text=True)
            for action in (actions.play_clip, actions.play_song, actions.play_box, actions.play_band)
        ]
        controls = (self.speed, self.gain, self.context)
        self.setLayout(column(self.notice, row(*buttons, tool_button(actions.loop), STRETCH, *controls)))
        self.notice.hide()

        for control in controls:
            control.currentIndexChanged.connect(self._apply)
        actions.loop.toggled.connect(self._apply)
        player.playing_changed.connect(self._show_playing)
        player.problem.connect(self._show_problem)
        self._apply()

    def _apply(self) -> None:
        """Pass the choices to the player, and remember the gain and the context."""
        gain_db, context_ms = self.gain.currentData(), self.context.currentData()
        self._player.listening = ListeningOptions(
            slowdown=self.speed.currentData(), gain_db=gain_db, context_s=context_ms / 1000
        )
        self._player.looping = self._actions.loop.isChecked()
        self._preferences.set("gain_db", gain_db)
        self._preferences.set("context_ms", context_ms)

    def _show_playing(self) -> None:
        playing = bool(self._player.fragments)
        self._actions.play_clip.setIcon(icon("stop" if playing else "play"))
        self._actions.play_clip.setIconText("Stop" if playing else "Clip")

    def _show_problem(self, text: str) -> None:
        self.notice.setText(text)
        self.notice.setVisible(bool(text))
