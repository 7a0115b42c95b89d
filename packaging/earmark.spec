"""What PyInstaller runs to freeze the installed Earmark into one folder. build.py starts it."""

import os
import sys
from pathlib import Path

from PyInstaller.building.api import COLLECT, EXE, PYZ
from PyInstaller.building.build_main import Analysis
from PyInstaller.building.osx import BUNDLE
from PyInstaller.config import CONF

sys.path.insert(0, CONF["specpath"])

import contents
from icons import write_icon, write_side_picture
from macos import disk_image
from notices import write_notices
from product import COMMAND, NAME, PACKAGING, WINDOW_COMMAND, WORK

analysis = Analysis(
    [str(PACKAGING / "frozen" / "start.py")],
    hiddenimports=contents.hidden_imports(),
    excludes=contents.UNWANTED_MODULES,
    binaries=contents.hidden_libraries(),
    datas=contents.data_files(),
)
scripts = [script for script in analysis.scripts if script[0] not in contents.UNWANTED_HOOKS]
files = contents.wanted([*analysis.binaries, *analysis.datas])
if sys.platform == "win32":
    from windows.runtime import with_newest_runtime

    files = with_newest_runtime(files)
notices = write_notices([*scripts, *analysis.pure, *files], WORK / "notices.txt")
files.append(("earmark/resources/notices.txt", str(notices), "DATA"))
modules = PYZ(analysis.pure)


def program(name: str, **options: object) -> EXE:
    return EXE(modules, scripts, name=name, exclude_binaries=True, upx=False, **options)


if sys.platform == "win32":
    from windows.version_resource import version_resource

    icon = str(write_icon(WORK / "earmark.ico"))
    write_side_picture(WORK / "side.bmp")
    programs = [
        program(name, console=name == COMMAND, icon=icon, version=version_resource(f"{name}.exe"))
        for name in (COMMAND, WINDOW_COMMAND)
    ]
    COLLECT(*programs, files, name=NAME, upx=False)
elif sys.platform == "darwin":
    disk_image.check_oldest_macos(Path(source) for _, source, kind in files if kind in ("BINARY", "EXTENSION"))
    command = program(
        COMMAND,
        console=False,
        codesign_identity=os.environ.get(disk_image.IDENTITY_VARIABLE) or None,
        entitlements_file=str(PACKAGING / "macos" / "entitlements.plist"),
    )
    BUNDLE(
        COLLECT(command, files, name=NAME, upx=False),
        name=f"{NAME}.app",
        icon=str(write_icon(WORK / "earmark.icns")),
        bundle_identifier=disk_image.INFO["CFBundleIdentifier"],
        info_plist=disk_image.INFO,
    )
else:
    COLLECT(program(COMMAND), files, name=NAME, upx=False)
