"""The packaged app on a desktop: its window, its sound, its place in the menu, and removing it."""

import configparser
import os
import plistlib
import shlex
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pytest
from PIL import ImageGrab

from support.sounds import pitch, write

RATE = 48_000


def only_on(system):
    return pytest.mark.skipif(sys.platform != system, reason=f"for {system}")


def wait_for(condition, process, most_s=120):
    """Return the condition's first true value, unless the process ends or the time runs out."""
    deadline = time.monotonic() + most_s
    while not (value := condition()):
        assert process.poll() is None and time.monotonic() < deadline
        time.sleep(0.2)
    return value


@contextmanager
def running(*command, **options):
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


@pytest.fixture
def desktop(app):
    """The app's environment, which on Linux has a display of its own."""
    if sys.platform != "linux":
        yield app.environment
        return
    with running("Xvfb", "-displayfd", "1", "-screen", "0", "1440x900x24", stdout=subprocess.PIPE) as server:
        display = f":{int(server.stdout.readline())}"
        yield app.environment | {"DISPLAY": display, "QT_QPA_PLATFORM": "xcb"}


@contextmanager
def window_on(app, project, desktop):
    """Open a project as a double-click would, and wait until the window has taken its lock."""
    (project / ".lock").unlink(missing_ok=True)
    with running(app.window, project, env=desktop) as process:
        wait_for((project / ".lock").exists, process)
        yield process


def xdotool(desktop, *arguments):
    command = [shutil.which("xdotool"), *arguments]
    return subprocess.run(command, env=desktop, capture_output=True, text=True).stdout.strip()


def test_the_window_opens_a_project_and_stays_open(app, example, desktop):
    with window_on(app, example, desktop) as process:
        with pytest.raises(subprocess.TimeoutExpired):
            process.wait(10)
        if sys.platform == "linux":
            assert xdotool(desktop, "search", "--onlyvisible", "--name", "example.*Earmark")
            ImageGrab.grab(xdisplay=desktop["DISPLAY"]).save(app.home / "window.png")
    assert not list(app.home.rglob("earmark.log"))


@only_on("linux")
def test_space_plays_a_recording_at_its_pitch(app, desktop):
    tone = write(app.home / "tone.flac", [(0, 3, 2500)], 3)
    with TemporaryDirectory() as folder:  # A socket's path may be only about 100 bytes long.
        socket, raw = Path(folder, "socket"), Path(folder, "heard.raw")
        desktop["PULSE_SERVER"] = f"unix:{socket}"
        private = desktop | {"PATH": os.environ["PATH"], "HOME": folder, "XDG_RUNTIME_DIR": folder}
        private["DBUS_SESSION_BUS_ADDRESS"] = f"unix:path={folder}/no-bus"
        server = (
            *("pulseaudio", "-n", "--exit-idle-time=-1", "--use-pid-file=no", "--log-level=error"),
            f"--load=module-native-protocol-unix socket={socket} auth-anonymous=1",
            f"--load=module-null-sink sink_name=ear rate={RATE} channels=1 norewinds=1",
        )
        recorder = ("parec", "-d", "ear.monitor", "--format=float32le", f"--rate={RATE}", "--channels=1")

        def loud_part():
            samples = np.fromfile(raw, np.float32)
            loud = np.flatnonzero(np.abs(samples) > 0.02)
            return samples[loud[0] : loud[-1]] if len(loud) else samples[:0]

        with running(*server, env=private) as pulse, raw.open("wb") as file:
            wait_for(socket.exists, pulse)
            with (
                running(*recorder, "--latency-msec=20", env=private, stdout=file),
                running(app.window, tone, env=desktop) as process,
            ):
                title = ("search", "--onlyvisible", "--name", "tone.*Earmark")
                window = wait_for(lambda: xdotool(desktop, *title), process)
                xdotool(desktop, "windowfocus", "--sync", window, "sleep", "5", "key", "space")
                wait_for(lambda: len(loud_part()) > RATE, process, most_s=30)
        assert pitch(loud_part(), RATE) == pytest.approx(2500, abs=5)


@only_on("linux")
def test_it_is_added_to_the_menu_and_taken_out(app):
    environment = app.environment | {"PATH": os.defpath}
    entry, link = app.home / ".local/share/applications/earmark.desktop", app.home / ".local/bin/earmark"
    subprocess.run([app.folder / "add-to-menu.sh"], env=environment, check=True)
    (fields := configparser.RawConfigParser()).read(entry, encoding="utf-8")
    assert shlex.split(fields["Desktop Entry"]["Exec"]) == [str(app.window), "%f"]
    assert app.version.encode() in subprocess.check_output([link, "--version"], env=app.environment)
    subprocess.run([app.folder / "add-to-menu.sh", "--remove"], env=environment, check=True)
    assert not (entry.exists() or link.is_symlink() or list(app.home.glob(".local/share/icons/**/*.svg")))


@only_on("darwin")
def test_it_is_a_whole_mac_app(app):
    info = plistlib.loads((app.folder / "Contents" / "Info.plist").read_bytes())
    assert (info["CFBundleShortVersionString"], info["LSMinimumSystemVersion"]) == (app.version, "13.0")
    assert (app.folder / "Contents" / "Resources" / info["CFBundleIconFile"]).exists()
    subprocess.run(["codesign", "--verify", "--deep", "--strict", app.folder], check=True)


@only_on("win32")
def test_it_is_upgraded_and_removed_but_never_while_open_and_the_users_files_stay(app, example, desktop):
    """This has to come last."""
    import winreg

    key = r"Software\Microsoft\Windows\CurrentVersion\Uninstall\Earmark"
    shortcut = Path(os.environ["APPDATA"], "Microsoft/Windows/Start Menu/Programs/Earmark.lnk")
    own_files = {app.folder / "my notes.txt", app.folder / "_internal" / "dawn.wav"}
    for file in own_files:
        file.write_bytes(b"mine")
    before = set(app.folder.rglob("*"))
    with window_on(app, example, desktop):
        assert app.install_on_windows() != 0 and app.uninstall_on_windows() != 0
    assert set(app.folder.rglob("*")) == before

    (app.folder / "notices.txt").write_bytes(b"older")
    assert app.install_on_windows() == 0
    assert set(app.folder.rglob("*")) == before and (app.folder / "notices.txt").read_bytes() != b"older"
    assert shortcut.exists() and app.version in app("--version")
    with winreg.OpenKey(winreg.HKEY_CURRENT_USER, key) as installed:
        assert winreg.QueryValueEx(installed, "DisplayVersion")[0] == app.version

    assert app.uninstall_on_windows() == 0
    assert set(app.folder.rglob("*")) == {*own_files, app.folder / "_internal"} and not shortcut.exists()
    with pytest.raises(FileNotFoundError):
        winreg.OpenKey(winreg.HKEY_CURRENT_USER, key)
