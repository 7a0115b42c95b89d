"""A project of made birds that sing whole songs."""

import numpy as np

from earmark.engine.workflows.setup.create import create_project
from support.sounds import run_of, write
from support.tasks import Log

NOTES, SONG_S = 6, 1.37


def warbler(start_s):
    return run_of(NOTES, start_s, 0.25, 0.12, 6000, 4000)


def singers(folder):
    """A warbler sings, a finch gives one call, and a tit's run follows close on the warbler's song."""
    random, rows = np.random.default_rng(0), ["file,labels"]
    for number in range(24):
        start_s = random.uniform(0.3, 0.8)
        birds = {
            "Warbler": warbler(start_s),
            "Tit": run_of(3, start_s + 1.55, 0.25, 0.12, 3400),
            "Finch": [(4.2, 4.45, 1500)],
        }
        heard = [name for bit, name in enumerate(birds) if number >> bit & 1]
        notes = [note for name in heard for note in birds[name]]
        write(folder / "audio" / f"{number:02}.wav", notes, 5, seed=number)
        rows.append(f"{number:02}.wav,{';'.join(heard)}")
    (folder / "labels.csv").write_text("\n".join(rows))
    return create_project(folder / "singers.earmark", folder / "audio", folder / "labels.csv", Log())
