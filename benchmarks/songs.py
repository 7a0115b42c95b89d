"""How well notes are grouped into songs, scored against the events that people marked in nips4b.

uv run benchmarks/songs.py

Events have times but no band, so each stands for the loudest sound centred in it. Those that overlap another
label's are left out.
"""

from collections import defaultdict
from itertools import pairwise

import numpy as np
import soundfile
from inputs import NIPS4B
from joined import rows_of

from earmark.engine.instances.pattern_extractor import PatternExtractor

CLOSE_S, APART_S = 0.5, 1.0
SAME, OTHER, LATER = (
    f"One label, under {CLOSE_S} s apart",
    f"Two labels, under {CLOSE_S} s apart",
    f"One label, over {APART_S} s apart",
)


def main() -> None:
    events = defaultdict(list)
    for row in rows_of(NIPS4B / "events.csv"):
        events[row["file"]].append((float(row["start"]), float(row["end"]), row["label"]))
    extractor = PatternExtractor()
    joined: dict[str, list[bool]] = {SAME: [], OTHER: [], LATER: []}
    for name, marked in events.items():
        sounds = extractor.sounds(*soundfile.read(NIPS4B / "audio" / name, dtype="float32"), start_s=0)
        songs, middles_s = sounds.songs(extractor.segmenter.window_s), sounds.boxes[:, :2].mean(axis=1)
        heard = []
        for start_s, end_s, label in sorted(marked):
            shared = any(other != label and first < end_s and start_s < last for first, last, other in marked)
            loudness_db = sounds.loudness_db * ((start_s <= middles_s) & (middles_s <= end_s))
            if loudness_db.any() and not shared:
                heard.append((start_s, end_s, label, songs[loudness_db.argmax()]))
        for (_, end_s, label, song), (start_s, _, next_label, next_song) in pairwise(heard):
            if start_s - end_s < CLOSE_S:
                joined[SAME if label == next_label else OTHER].append(song == next_song)
            elif start_s - end_s > APART_S and label == next_label:
                joined[LATER].append(song == next_song)
    print("| Successive events | Pairs | Put in one song |\n|---|---|---|")
    for kind, pairs in joined.items():
        print(f"| {kind} | {len(pairs):,} | {np.mean(pairs):.0%} |")


if __name__ == "__main__":
    main()
