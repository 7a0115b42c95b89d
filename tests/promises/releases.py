"""The releases that have a folder under saved/, and working copies of what they saved."""

import io
import json
import lzma
import tarfile
import zipfile
from functools import cache
from pathlib import Path

SAVED = Path(__file__).parent / "saved"
RELEASES = sorted(folder.name for folder in SAVED.iterdir() if folder.is_dir())


def recorded(release, name):
    return json.loads((SAVED / release / f"{name}.json").read_text("utf-8"))


@cache
def _archive(release):
    return lzma.decompress((SAVED / release / "survey.tar.xz").read_bytes())


def unpack_survey(release, folder):
    """The archive keeps the files' dates, by which the cache and a scan know that audio is unchanged."""
    with tarfile.open(fileobj=io.BytesIO(_archive(release))) as archive:
        archive.extractall(folder, filter="data")
    # This model file is kept as its members, since the megabyte that it shares with the project then
    # takes no more room.
    with zipfile.ZipFile(folder / "models" / "default.earmark-model", "w") as model:
        for member in ("model.json", "model.npz"):
            model.write(folder / "models" / "default" / member, member)
    return folder
