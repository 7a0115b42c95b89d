"""The built-in example: synthetic recordings that go through the same steps as real ones."""

from pathlib import Path

import numpy as np
import soundfile

from ..core.files import new_folder
from ..core.progress import Progress
from ..formats.csv_out import csv_rows
from ..media.synthetic import SAMPLE_RATE, SPECIES, soundscape
from ..project.store import Project
from .create import fill_project

_RECORDINGS = 80
_SECONDS = 6.0


def create_example(folder: Path, progress: Progress) -> Project:
    """Make the project with its audio and label table inside it. Nothing is learnt yet."""
    with new_folder(folder) as draft:
        audio, labels = draft / "audio", draft / "labels.csv"
        audio.mkdir()
        progress.stage("Making synthetic recordings", _RECORDINGS)
        random = np.random.default_rng(0)
        with csv_rows(labels, ("file", "labels")) as write:
            for number in range(1, _RECORDINGS + 1):
                count = random.choice(4, p=(0.08, 0.32, 0.4, 0.2))
                species = sorted(random.choice(list(SPECIES), count, replace=False).tolist())
                name = f"synthetic_{number:02}.wav"
                soundfile.write(audio / name, soundscape(species, _SECONDS, random), SAMPLE_RATE)
                write((name, ";".join(species)))
                progress.advance()
        project = Project.create(draft)
        fill_project(project, folder, audio, labels, progress)
        project.set_audio_folder(folder / "audio", seen_from=folder)
        project.set_setting("synthetic", True)
    return Project.open(folder)
