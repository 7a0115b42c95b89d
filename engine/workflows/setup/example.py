"""The built-in examples, which go through the same steps as a user's own data."""

from pathlib import Path

import numpy as np
import soundfile
from PIL import Image

from ...catalogue import GIVEN, choose_method
from ...formats.bags.arff_out import write_arff_bags
from ...formats.tables.csv_out import csv_rows
from ...project import settings
from ...project.project_folder import ProjectFolder, stored_place
from ...project.settings import stored_method
from ...runtime.atomic_files import new_folder
from ...runtime.progress import Progress
from ...synthetic.soundscapes import SAMPLE_RATE, SPECIES, soundscape
from ...synthetic.toys import make_toy
from .create import fill_project

BIRDS, DIGITS = "birds", "digits"
_RECORDINGS = 80
_SECONDS = 6.0
_IMAGES_PER_DIGIT = 40
_DIGIT_SIDE = 64


def create_example(folder: Path, progress: Progress) -> ProjectFolder:
    """Make a project of synthetic birdsong, with its audio and labels inside it. Nothing is learnt yet."""
    with new_folder(folder) as draft:
        audio = draft / "audio"
        labels = draft / "labels.csv"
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
        project = _example_project(draft, home=folder, data=audio, labels=labels, progress=progress)
        project.set_setting(settings.IS_SYNTHETIC, True)
    return ProjectFolder.open(folder)


def create_digits_example(folder: Path, progress: Progress) -> ProjectFolder:
    """Make a project of scikit-learn's 8 × 8 handwritten digits, enlarged, in a subfolder for each digit."""
    from sklearn.datasets import load_digits  # Slow to import, and seldom needed.

    pixels, digits = map(np.asarray, load_digits(return_X_y=True))
    with new_folder(folder) as draft:
        progress.stage("Writing the digits")
        for digit in range(10):
            (draft / "images" / str(digit)).mkdir(parents=True)
            for index in np.flatnonzero(digits == digit)[:_IMAGES_PER_DIGIT].tolist():
                image = Image.fromarray((pixels[index].reshape(8, 8) * 255 / 16).astype(np.uint8))
                image.resize((_DIGIT_SIDE, _DIGIT_SIDE)).save(
                    draft / "images" / str(digit) / f"{index:04}.png"
                )
        silent = progress.quiet()
        silent.warn = lambda message: None  # That the subfolders became the labels is no news.
        _example_project(draft, home=folder, data=draft / "images", labels=None, progress=silent)
    return ProjectFolder.open(folder)


def create_toy_example(folder: Path, toy: str, progress: Progress) -> ProjectFolder:
    """Make a project of a toy problem's bags, set to be learnt with Prism and a detector that suits it."""
    bags, truth = make_toy(toy, 0)
    with new_folder(folder) as draft:
        file = draft / f"{toy}.arff"
        names = [f"{number:03}" for number in range(1, len(truth) + 1)]
        write_arff_bags(file, names, bags, ["Positive"], truth[:, None])
        project = _example_project(draft, home=folder, data=file, labels=None, progress=progress)
        if toy == "true-xor":
            method = choose_method(GIVEN, "kmeans", "prism", {"k": 3})
        else:
            method = choose_method(GIVEN, "miles", "prism", {"sigma": 0.5, "fit_radius": toy == "noisy"})
        project.set_setting(settings.NEXT_METHOD, stored_method(method, after_model=None))
    return ProjectFolder.open(folder)


def create_named_example(folder: Path, name: str, progress: Progress) -> ProjectFolder:
    """Make the example project that ``name`` stands for: `BIRDS`, `DIGITS` or a toy problem."""
    if name == BIRDS:
        return create_example(folder, progress)
    if name == DIGITS:
        return create_digits_example(folder, progress)
    return create_toy_example(folder, name, progress)


def _example_project(
    draft: Path, home: Path, data: Path, labels: Path | None, progress: Progress
) -> ProjectFolder:
    """Make a project in ``draft`` from data inside it, which will move with it to ``home``."""
    project = ProjectFolder.create(draft)
    fill_project(project, data, labels, progress, home=home)
    moved = home / project.source_folder().relative_to(draft)
    project.set_setting(settings.SOURCE_FOLDER, stored_place(moved, home))
    project.set_setting(settings.IS_EXAMPLE, True)
    return project
