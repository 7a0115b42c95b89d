"""The list's filter gives the same rows whether it patches its last answer or starts again."""

from dataclasses import replace
from random import Random

from earmark.engine.core.recording import FileInfo, ReadStatus, Recording
from earmark.engine.snapshot.recording_list import RecordingList
from earmark.gui.recordings.narrowing import Narrowing, RecordingFilter

LISTS = [None, (), ("Wren",), ("Robin", "Wren")]
NARROWINGS = [
    Narrowing(),
    Narrowing(words=("wren", "1")),
    Narrowing(label="Robin"),
    Narrowing(group="Unchecked"),
]


def test_patched_rows_equal_fresh_ones():
    random, patching = Random(0), RecordingFilter()
    recordings = RecordingList(Recording(n, f"{n}.wav", FileInfo(ReadStatus.OK), None) for n in range(20))
    for narrowing in NARROWINGS:
        seen = set()
        for _ in range(40):
            changed = replace(recordings[random.randrange(20)], labels=random.choice(LISTS))
            recordings = recordings.patched([changed])
            ids = patching.listed(recordings, narrowing)
            assert ids == RecordingFilter().listed(recordings, narrowing)
            seen.add(tuple(ids))
        assert (len(seen) > 1) == (narrowing != Narrowing())
