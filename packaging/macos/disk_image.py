"""The disk image for macOS, signed and notarised if the environment says how.

entitlements.plist lets a signed app make the callbacks that cffi and ctypes need, and load a replaced Qt.
"""

import json
import os
import platform
import shutil
import subprocess
import time
from collections.abc import Iterable
from pathlib import Path

from product import FROZEN, NAME, VERSION, WORK, release_file

OLDEST_MACOS = 13
IDENTITY_VARIABLE = "EARMARK_SIGNING_IDENTITY"
"""Names a Developer ID Application certificate in the keychain."""
_NOTARY_VARIABLE = "EARMARK_NOTARY_PROFILE"
"""Names credentials that ``xcrun notarytool store-credentials`` has kept."""
_KEYCHAIN_VARIABLE = "EARMARK_NOTARY_KEYCHAIN"
"""Names the keychain that they are in, unless it is the usual one."""
_WHY_FILES = "Earmark reads your recordings and saves your projects here."
INFO = {
    "CFBundleIdentifier": "earmark.Earmark",
    "CFBundleShortVersionString": VERSION,
    "CFBundleVersion": VERSION,
    "LSMinimumSystemVersion": f"{OLDEST_MACOS}.0",
    "LSApplicationCategoryType": "public.app-category.education",
    "NSPrincipalClass": "NSApplication",
    "CFBundleDocumentTypes": [
        {
            "CFBundleTypeName": name,
            "CFBundleTypeRole": "Viewer",
            "LSHandlerRank": rank,
            "LSItemContentTypes": [kind],
        }
        for name, kind, rank in (("Sound", "public.audio", "Alternate"), ("Project", "public.folder", "None"))
    ],
    **{
        f"NS{place}UsageDescription": _WHY_FILES
        for place in ("DesktopFolder", "DocumentsFolder", "DownloadsFolder", "RemovableVolumes")
    },
    "NSNetworkVolumesUsageDescription": _WHY_FILES,
}
"""What Info.plist says beyond the name, the icon and the program."""
_OVERSTATED = {"PySide6", "shiboken6", "ai_edge_litert"}
"""The folders whose libraries state the system that they were built on, though their wheels allow 13."""
_HDIUTIL_TRIES = 5


def check_oldest_macos(binaries: Iterable[Path]) -> None:
    """Stop the build if any of these libraries was made for a newer macOS than the app promises."""
    from PyInstaller.utils.osx import macosx_version_min

    checked = [str(path) for path in binaries if path.parent.name not in _OVERSTATED]
    too_new = [path for path in checked if macosx_version_min(path)[0] > OLDEST_MACOS]
    if too_new:
        raise SystemExit("\n".join([f"These need a newer system than macOS {OLDEST_MACOS}:", *too_new]))


def pack() -> Path:
    """Put the frozen app in a disk image beside a link to Applications, and return the image's path."""
    staged = WORK / "disk"
    shutil.rmtree(staged, ignore_errors=True)
    app = staged / f"{NAME}.app"
    _run("ditto", FROZEN / app.name, app)
    _run("codesign", "--verify", "--deep", "--strict", app)  # PyInstaller only warns if it could not sign.
    (staged / "Applications").symlink_to("/Applications")
    image = release_file(f"macos-{'apple-silicon' if platform.machine() == 'arm64' else 'intel'}.dmg")
    _create_image(staged, image)
    if identity := os.environ.get(IDENTITY_VARIABLE):
        _run("codesign", "--sign", identity, "--timestamp", image)
        if profile := os.environ.get(_NOTARY_VARIABLE):
            _notarise(image, profile)
    return image


def _create_image(folder: Path, image: Path) -> None:
    """Run hdiutil, and again if it fails: it finds its disk busy while the system scans the new files."""
    command = ["hdiutil", "create", "-ov", "-volname", NAME, "-fs", "HFS+", "-format", "ULMO", "-srcfolder"]
    for _ in range(_HDIUTIL_TRIES - 1):
        if subprocess.run([*command, folder, image], check=False).returncode == 0:
            return
        time.sleep(10)
    _run(*command, folder, image)


def _notarise(image: Path, profile: str) -> None:
    """Have Apple check the image, and attach its ticket."""
    credentials = ["--keychain-profile", profile]
    if keychain := os.environ.get(_KEYCHAIN_VARIABLE):
        credentials += ["--keychain", keychain]
    submit = ["xcrun", "notarytool", "submit", image, *credentials, "--wait", "--output-format", "json"]
    answer = json.loads(subprocess.run(submit, stdout=subprocess.PIPE, check=True).stdout)
    if answer["status"] != "Accepted":
        _run("xcrun", "notarytool", "log", answer["id"], *credentials)
        raise SystemExit(f"Apple did not notarise {image.name}: {answer['status']}")
    _run("xcrun", "stapler", "staple", image)


def _run(*command: str | Path) -> None:
    subprocess.run(command, check=True)
