"""Build the app for the system that this runs on: ``uv run --no-project packaging/build.py``.

It makes an environment of its own from the lock file, so that nothing that only the tests use can get in.
"""

import argparse
import os
import platform
import shutil
import subprocess
import sys
from pathlib import Path

from linux import bundle
from macos import disk_image
from product import FROZEN, PACKAGING, ROOT, WORK
from windows import installer

_PYTHON = "3.11"
_EXTRAS = ("birdnet", "onnx")  # packaging/README.md says why the others are left out.


def main() -> None:
    """Freeze the app, and pack it as its system's users expect."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--wine", action="store_true", help="try the Windows build on Linux, with .ci/wine")
    under_wine = parser.parse_args().wine
    system = "win32" if under_wine else sys.platform
    if system == "win32":
        installer.find_makensis()  # Before the slow part.
    _freeze(ROOT / ".ci" / "wine" if under_wine else _make_environment())
    packer = {"win32": installer, "darwin": disk_image}.get(system, bundle)
    packed = packer.pack()
    print(f"{packed} ({packed.stat().st_size / 1e6:.0f} MB)")


def _make_environment() -> Path:
    """Install the locked libraries and a new wheel of Earmark, and return the environment's Python."""
    folder, wheels = WORK / "environment", WORK / "wheel"
    python = folder / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
    os.environ.pop("VIRTUAL_ENV", None)
    os.environ.update(UV_PROJECT_ENVIRONMENT=str(folder), EARMARK_REQUIRE_KERNELS="1")
    options = [f"--extra={extra}" for extra in _EXTRAS]
    if sys.platform == "darwin":
        # Otherwise uv takes the wheels for this Mac's own system, which older ones cannot load.
        os.environ["MACOSX_DEPLOYMENT_TARGET"] = f"{disk_image.OLDEST_MACOS}.0"
        processor = "aarch64" if platform.machine() == "arm64" else "x86_64"
        options += [f"--python-platform={processor}-apple-darwin", "--managed-python"]
    sync = ["uv", "sync", "--quiet", "--locked", "--no-dev", "--no-install-project", "--group=packaging"]
    _run(*sync, f"--python={_PYTHON}", *options)
    shutil.rmtree(wheels, ignore_errors=True)
    _run("uv", "build", "--quiet", "--python", python, "--out-dir", wheels)
    _run("uv", "pip", "install", "--quiet", "--python", python, "--no-deps", *wheels.glob("*.whl"))
    return python


def _freeze(python: Path) -> None:
    """Run PyInstaller with this Python, away from the clone, so that it sees only what is installed."""
    environment = dict(os.environ)
    if sys.platform == "win32":  # It would take any DLL that it needs from other programs on the path.
        environment["PATH"] = str(Path(os.environ["SYSTEMROOT"], "System32"))
    folders = [f"--workpath={WORK / 'pyinstaller'}", f"--distpath={FROZEN}"]
    options = ["--noconfirm", "--clean", "--log-level=WARN", *folders]
    WORK.mkdir(parents=True, exist_ok=True)
    _run(python, "-m", "PyInstaller", *options, PACKAGING / "earmark.spec", cwd=WORK, env=environment)


def _run(*command: str | Path, cwd: Path = ROOT, env: dict[str, str] | None = None) -> None:
    print(*command, file=sys.stderr, flush=True)
    subprocess.run(command, cwd=cwd, env=env, check=True)


if __name__ == "__main__":
    try:
        main()
    except subprocess.CalledProcessError as error:
        sys.exit(f"The build stopped: {Path(error.cmd[0]).name} ended with status {error.returncode}.")
