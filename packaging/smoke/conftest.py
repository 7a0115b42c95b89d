"""Installs the file that build.py made, as a user would, and runs it with no Python to be found."""

import os
import subprocess
import sys
import tomllib
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
VERSION = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["version"]
_ENDINGS = {"win32": "setup.exe", "darwin": ".dmg", "linux": ".tar.xz"}
_INHERITED = ("SYSTEMROOT", "WINDIR", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "LC_ALL", "LANG")
_FOR_WINE = ("QT_QPA_FONTDIR", "QT_QPA_PLATFORM")
_MOST_S = 600


@dataclass(frozen=True)
class App:
    """An installed app."""

    folder: Path
    command: Path
    window: Path
    """The program that a double-click starts."""
    home: Path
    release: Path
    """The file that it was installed from."""
    version: str = VERSION

    @property
    def environment(self) -> dict[str, str]:
        """Variables that lead to no other program, and to none of the tester's files where that can be."""
        inherited = {name: os.environ[name] for name in _INHERITED + _FOR_WINE if name in os.environ}
        private = dict.fromkeys(("HOME", "CFFIXED_USER_HOME", "PATH"), str(self.home))
        temporary = dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(self.home / "temporary"))
        return inherited | private | temporary | {"EARMARK_ENCODERS": str(self.home / "encoders")}

    def __call__(self, *arguments, status=0) -> str:
        """Run the ``earmark`` command, check its status, and return all that it printed."""
        result = subprocess.run(
            [self.command, *map(str, arguments)],
            env=self.environment,
            cwd=self.home,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_MOST_S,
        )
        printed = (result.stdout + result.stderr).decode("utf-8", "replace")
        assert result.returncode == status and "Traceback" not in printed, printed
        return printed

    def install_on_windows(self) -> int:
        """Run the installer with no window, and return its status. NSIS wants the folder unquoted."""
        return subprocess.run(f'"{self.release}" /S /D={self.folder}', timeout=_MOST_S).returncode

    def uninstall_on_windows(self) -> int:
        """Run a copy of the uninstaller, as it does itself, but wait for it; and return its status."""
        copy = self.home / "uninstall.exe"
        copy.write_bytes((self.folder / copy.name).read_bytes())
        return subprocess.run(f'"{copy}" /S _?={self.folder}', timeout=_MOST_S).returncode


@pytest.fixture(scope="session")
def app(tmp_path_factory):
    """The app from dist/, in a folder whose name has a space and an accent."""
    files = list((ROOT / "dist").glob(f"Earmark-{VERSION}-*{_ENDINGS[sys.platform]}"))
    assert len(files) == 1, f"dist/ must hold one app for this system, and holds {files}"
    home = tmp_path_factory.mktemp("home") / "Zoë Bird"
    (home / "temporary").mkdir(parents=True)
    install = {"win32": _on_windows, "darwin": _on_macos, "linux": _on_linux}[sys.platform]
    with install(files[0], home) as installed:
        yield installed


@pytest.fixture(scope="session")
def example(app):
    """The example project, learnt by the app."""
    project = app.home / "example.earmark"
    assert "is present" in app("demo", "--no-window", "--out", project)
    return project


@contextmanager
def _on_linux(release, home):
    subprocess.run(["tar", "-xf", release, "-C", home], check=True)
    folder = home / "Earmark"
    yield App(folder, folder / "earmark", folder / "earmark-app", home, release)


@contextmanager
def _on_macos(release, home):
    disk, folder = home / "disk", home / "Earmark.app"
    subprocess.run(["hdiutil", "attach", "-nobrowse", "-mountpoint", disk, release], check=True)
    try:
        subprocess.run(["ditto", disk / folder.name, folder], check=True)
    finally:
        subprocess.run(["hdiutil", "detach", "-force", disk], check=True)
    program = folder / "Contents" / "MacOS" / "earmark"
    yield App(folder, program, program, home, release)


@contextmanager
def _on_windows(release, home):
    if Path(os.environ["APPDATA"], "Microsoft/Windows/Start Menu/Programs/Earmark.lnk").exists():
        pytest.exit("Earmark is installed for this user, and the test would replace it; uninstall it first")
    folder = home / "Earmark"
    installed = App(folder, folder / "earmark.exe", folder / "earmark-app.exe", home, release)
    assert installed.install_on_windows() == 0
    yield installed
    if (folder / "uninstall.exe").exists():
        installed.uninstall_on_windows()
