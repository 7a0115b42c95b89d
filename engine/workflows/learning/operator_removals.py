"""Which instances the bag operator took out before a model was learnt."""

import hashlib
import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ...catalogue import NO_OPERATOR, Method
from ...core.dataset import Dataset
from ...project.project_folder import ProjectFolder
from ...runtime.atomic_files import write_file


def save_removed(
    project: ProjectFolder, method: Method, data_digest: str, training: Dataset, removed: Sequence[np.ndarray]
) -> None:
    """Save which instances the operator removed, given as a mask for each clip.

    The file is named after the data and settings that decide it, so undo need not touch it.
    """
    if method.operator == NO_OPERATOR:
        return
    ends = np.cumsum([len(bags.boxes) for bags in training.bags])
    masks = np.split(np.concatenate(removed), ends)
    rows = {
        f"{recording.id} {fingerprint}": np.flatnonzero(mask).tolist()
        for recording, fingerprint, mask in zip(
            training.recordings, training.fingerprints, masks, strict=False
        )
        if mask.any()
    }
    write_file(_path(project, method, data_digest), json.dumps(rows).encode())


def removed_instances(project: ProjectFolder, method: Method, dataset: Dataset) -> np.ndarray | None:
    """Return whether the operator removed each of a dataset's instances, in the order of their numbers.

    None means that the current model, whose method is given, was not learnt here behind an operator.
    """
    if method.operator == NO_OPERATOR or (record := project.current_model()) is None:
        return None
    firsts = np.cumsum([0, *(len(bags.boxes) for bags in dataset.bags)])
    removed = np.zeros(firsts[-1], bool)
    try:
        rows = json.loads(_path(project, method, record.data_digest).read_bytes())
        for first, recording, fingerprint in zip(
            firsts, dataset.recordings, dataset.fingerprints, strict=False
        ):
            removed[first + np.array(rows.get(f"{recording.id} {fingerprint}", []), np.intp)] = True
    except (OSError, ValueError, IndexError):
        return None
    return removed


def _path(project: ProjectFolder, method: Method, data_digest: str) -> Path:
    key = json.dumps(
        [data_digest, method.features, method.settings_of("features"), method.settings_of("operator")]
    )
    digest = hashlib.blake2b(key.encode(), digest_size=8).hexdigest()
    return project.folder / "models" / f"removed-{digest}.json"
