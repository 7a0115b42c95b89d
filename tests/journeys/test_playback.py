"""Real sound output, recorded from a private PulseAudio server."""

import os
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import Qt

from support.sounds import PITCHES, pitch, strength_at, write

RATE = 48_000


@pytest.fixture
def listen(user, qtbot, monkeypatch):
    """A context manager that fills a list with what the app played, once the app has stopped."""
    if not (shutil.which("pulseaudio") and shutil.which("parec")):
        pytest.skip("PulseAudio (pulseaudio and parec) is not installed")
    # Not tmp_path: a socket's path may be only about 100 bytes long.
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        monkeypatch.setenv("PULSE_SERVER", f"unix:{folder}/socket")
        private = {**os.environ, "HOME": name, "XDG_RUNTIME_DIR": name, "XDG_CONFIG_HOME": name}
        private["DBUS_SESSION_BUS_ADDRESS"] = f"unix:path={folder}/no-bus"
        modules = (
            f"module-native-protocol-unix socket={folder}/socket auth-anonymous=1",
            f"module-null-sink sink_name=ear rate={RATE} channels=1 norewinds=1",
        )
        options = ("-n", "--exit-idle-time=-1", "--use-pid-file=no", "--log-level=error")

        @contextmanager
        def record():
            heard, raw = [], folder / "heard.raw"
            command = ("parec", "-d", "ear.monitor", "--format=float32le", f"--rate={RATE}", "--channels=1")
            with raw.open("wb") as file, running([*command, "--latency-msec=20"], env=private, stdout=file):
                user.wait(lambda: raw.stat().st_size)
                yield heard
                user.wait(lambda: not user.window.player.fragments)
                qtbot.wait(300)
            heard.append(np.fromfile(raw, np.float32))

        with running(["pulseaudio", *options, *(f"--load={module}" for module in modules)], env=private):
            user.wait((folder / "socket").exists)
            yield record
            user.window.player.shut_down()


@contextmanager
def running(command, **options):
    with subprocess.Popen(command, **options) as process:
        try:
            yield
        finally:
            process.terminate()


def sounding_s(samples):
    blocks = np.abs(samples[: len(samples) // 480 * 480]).reshape(-1, 480).max(axis=1)
    return np.count_nonzero(blocks > 0.5 * blocks.max()) / 100


def level(samples, label):
    return strength_at(np.pad(samples, len(samples)), RATE, PITCHES[label])


def test_space_plays_the_clip_under_a_moving_playhead(user, project, listen):
    user.open(project)
    user.click_row(user.window.recordings.table, user.window.recordings.model.index(2))
    playhead, positions = user.window.spectrogram.plot.playhead, []
    user.window.player.moved.connect(lambda: positions.append(playhead.isVisible() and playhead.value()))
    with listen() as heard:
        user.press(Qt.Key.Key_Space)
    assert pitch(heard[0], RATE) == pytest.approx(PITCHES["Middle"], abs=5)
    assert positions[0] < 1 < positions[-1] <= 2 and len(set(positions)) > 5 and not playhead.isVisible()


def test_a_box_plays_whole_in_its_band_alone_slowed_and_looped(
    user, own_survey, learn_own_survey, listen, qtbot
):
    write(own_survey / "audio" / "03.wav", [(0.5, 0.8, PITCHES["Low"]), (0.5, 0.8, PITCHES["Middle"])])
    project = learn_own_survey()
    user.open(project)
    user.click_row(user.window.recordings.table, user.window.recordings.model.index(3))
    user.settle()
    user.click_box(max(user.boxes, key=lambda shown: shown.box.low_hz))
    with listen() as heard:
        user.press(Qt.Key.Key_P)
    assert level(heard[0], "Low") == pytest.approx(level(heard[0], "Middle"), rel=0.3)
    with listen() as heard:
        user.press(Qt.Key.Key_P, Qt.KeyboardModifier.ShiftModifier)
    assert level(heard[0], "Low") < 0.02 * level(heard[0], "Middle")

    user.press(Qt.Key.Key_L)
    with listen() as heard:
        user.press(Qt.Key.Key_P, Qt.KeyboardModifier.ShiftModifier)
        qtbot.wait(3000)
        assert user.window.player.fragments
        user.press(Qt.Key.Key_Space)
    assert sounding_s(heard[0]) > 0.55
    user.press(Qt.Key.Key_L)

    user.choose(user.window.spectrogram.transport.speed, "4×")
    with listen() as heard:
        user.press(Qt.Key.Key_P, Qt.KeyboardModifier.ShiftModifier)
    assert pitch(heard[0], RATE) == pytest.approx(PITCHES["Middle"] / 4, abs=5)
    assert sounding_s(heard[0]) == pytest.approx(1.2, rel=0.4)


def test_the_gallery_plays_one_fragment_or_all_in_a_row(user, project, listen):
    user.open(project)
    window = user.window
    user.click_rule(window.state.model.rules.for_label("High")[0])
    gallery = window.concepts.gallery
    with listen() as heard:
        user.click_row(gallery, gallery.model().index(0))
    assert pitch(heard[0], RATE) == pytest.approx(PITCHES["High"], abs=5)
    with listen() as heard:
        user.click(window.concepts.play_button)
        user.wait(lambda: gallery.currentIndex().row() >= 3)
        assert window.state.fragment == window.player.fragments[gallery.currentIndex().row()]
        user.click(window.concepts.play_button)
    assert sounding_s(heard[0]) > 0.55
