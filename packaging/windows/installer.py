"""The installer for Windows, which NSIS makes from installer.nsi and a list of the app's files."""

import os
import shutil
import subprocess
import sys
from pathlib import Path, PureWindowsPath

from product import FROZEN, NAME, PACKAGING, SOUND_SUFFIXES, VERSION, VERSION_NUMBERS, WORK, release_file


def find_makensis() -> str:
    """Return the path of NSIS's compiler, which its own installer does not put on the path."""
    usual = Path(os.environ.get("PROGRAMFILES(X86)", "."), "NSIS")
    if found := shutil.which("makensis") or shutil.which("makensis", path=usual):
        return found
    raise SystemExit("The installer needs NSIS 3: https://nsis.sourceforge.io, or `winget install NSIS.NSIS`")


def pack() -> Path:
    """Make the installer of the frozen app, and return its path."""
    app, lists = FROZEN / NAME, WORK / "lists.nsh"
    shutil.copy(WORK / "notices.txt", app)
    lists.write_text(_macros(app), encoding="utf-8-sig")
    installer = release_file("windows-x64-setup.exe")
    values = {
        "APP_FILES": app / "*",
        "ICON": WORK / "earmark.ico",
        "LISTS": lists,
        "OUT": installer,
        "SIDE_PICTURE": WORK / "side.bmp",
        "SIZE_KB": sum(path.stat().st_size for path in app.rglob("*")) // 1024,
        # NSIS for Windows makes only 32-bit installers, which a 64-bit Wine cannot run.
        "TARGET": "x86-unicode" if sys.platform == "win32" else "amd64-unicode",
        "VERSION": VERSION,
        "VERSION_NUMBERS": ".".join(map(str, VERSION_NUMBERS)),
    }
    defines = [f"-D{name}={value}" for name, value in values.items()]
    script = PACKAGING / "windows" / "installer.nsi"
    subprocess.run([find_makensis(), "-V2", "-WX", *defines, script], check=True)
    return installer


def removals(app: Path) -> list[str]:
    """Return NSIS's commands to delete each of the app's files, and then each folder if that empties it."""
    commands = []
    for path in sorted(app.rglob("*"), reverse=True):  # What a folder holds sorts after it.
        name = str(PureWindowsPath(path.relative_to(app))).replace("$", "$$")
        commands.append(f'{"RMDir" if path.is_dir() else "Delete"} "$INSTDIR\\{name}"')
    return commands


def _macros(app: Path) -> str:
    sounds = [f'WriteRegStr HKCU "${{OPEN_WITH}}\\SupportedTypes" "{suffix}" ""' for suffix in SOUND_SUFFIXES]
    macros = {"DeleteAppFiles": removals(app), "OfferForSounds": sounds}
    return "".join("\n".join([f"!macro {name}", *lines, "!macroend\n"]) for name, lines in macros.items())
