"""The bundle for Linux: the app's folder in an archive, with a script that puts it in the desktop's menu."""

import platform
import shutil
import tarfile
from pathlib import Path

from product import COMMAND, FROZEN, NAME, PACKAGING, WINDOW_COMMAND, WORK, release_file


def pack() -> Path:
    """Archive the frozen app, and return the archive's path."""
    app = FROZEN / NAME
    (app / WINDOW_COMMAND).symlink_to(COMMAND)
    for file in (PACKAGING / "linux" / "add-to-menu.sh", WORK / "notices.txt"):
        shutil.copy(file, app)
    shutil.copy(PACKAGING / "linux" / "earmark.desktop", app / "_internal")
    archive = release_file(f"linux-{platform.machine()}.tar.xz")
    with tarfile.open(archive, "w:xz") as tar:
        tar.add(app, NAME, filter=_without_owner)
    return archive


def _without_owner(member: tarfile.TarInfo) -> tarfile.TarInfo:
    member.uid = member.gid = 0
    member.uname = member.gname = "root"
    return member
