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
from .analysis import Analysis


def keep_removed(
    project: ProjectFolder, method: Method, data_digest: str, training: Dataset, removed: Sequence[np.ndarray]
) -> None:
    """``removed`` has a mask for each clip. It is filed by what decides it, so undo need not touch it."""
    if method.operator != NO_OPERATOR:
        ends = np.cumsum([len(bags.boxes) for bags in training.bags])
        parts = zip(
            training.recordings, training.fingerprints, np.split(np.concatenate(removed), ends), strict=False
        )
        rows = {f"{r.id} {mark}": np.flatnonzero(gone).tolist() for r, mark, gone in parts if gone.any()}
        write_file(_path(project, method, data_digest), json.dumps(rows).encode())


def removed_instances(project: ProjectFolder, analysis: Analysis) -> np.ndarray | None:
    """A mask over the inventory, or None if the current model was not learnt here behind an operator."""
    method, inventory = analysis.model.method, analysis.findings.inventory
    if method.operator == NO_OPERATOR or (record := project.current_model()) is None:
        return None
    removed, dataset = np.zeros(len(inventory), bool), analysis.dataset
    try:
        rows = json.loads(_path(project, method, record.data_digest).read_bytes())
        for first, recording, mark in zip(
            inventory.first, dataset.recordings, dataset.fingerprints, strict=False
        ):
            removed[first + np.array(rows.get(f"{recording.id} {mark}", []), np.intp)] = True
    except (OSError, ValueError, IndexError):
        return None
    return removed


def _path(project: ProjectFolder, method: Method, data_digest: str) -> Path:
    key = json.dumps(
        [data_digest, method.features, method.settings_of("features"), method.settings_of("operator")]
    )
    return (
        project.folder / "models" / f"removed-{hashlib.blake2b(key.encode(), digest_size=8).hexdigest()}.json"
    )
