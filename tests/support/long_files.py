"""Long recordings whose species lists are all the same."""

from random import Random

from earmark.engine.workflows.setup.create import create_project
from support.sounds import PITCHES, run_of, write
from support.tasks import Log


def long_files_project(folder):
    """Return a project of four recordings of 2 min, each of which lists all three tones.

    A tone sings in a third of the clips. Also returns the labels by (recording id, clip).
    """
    random, heard = Random(0), {}
    for number in range(4):
        notes = []
        for at, (label, hz) in enumerate(PITCHES.items()):
            for clip in random.sample(range(12), 4):
                notes += run_of(2, 10 * clip + 1 + 3 * at, 1, 0.3, hz)
                heard.setdefault((number + 1, clip), []).append(label)
        notes += run_of(12, 0.2, 10, 0.5, 2500, 3200)  # Nobody's, so that no clip is empty.
        write(folder / "audio" / f"{number}.wav", notes, seconds=120, seed=number)
    rows = "".join(f"{number}.wav,{';'.join(PITCHES)}\n" for number in range(4))
    (folder / "labels.csv").write_text("file,labels\n" + rows)
    return create_project(folder / "p", folder / "audio", folder / "labels.csv", Log()), heard


def heard_in(heard, item):
    """Return the labels that sing in a review item's clip."""
    return heard.get((item.recording, round(item.box.start_s / 10)), [])
