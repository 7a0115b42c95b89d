"""Cutting a stream of audio into clips."""

from collections.abc import Iterable, Iterator

import numpy as np


def cut_clips(blocks: Iterable[np.ndarray], clip_frames: int) -> Iterator[tuple[int, np.ndarray]]:
    """Yield each clip's first frame and samples. A tail of under half a clip joins the clip before it."""
    held: list[np.ndarray] = []
    held_frames = start = 0
    for block in blocks:
        held.append(block)
        held_frames += len(block)
        while 2 * held_frames >= 3 * clip_frames:
            samples = np.concatenate(held)
            yield start, samples[:clip_frames]
            held = [samples[clip_frames:]]
            held_frames -= clip_frames
            start += clip_frames
    if held_frames:
        yield start, np.concatenate(held)


def clip_around(time_s: float, seconds: float, clip_s: float) -> tuple[float, float]:
    """Return the start and end of the clip that `cut_clips` would put a moment in."""
    last = max(0, int(seconds / clip_s + 0.5) - 1)
    clip = min(int(time_s / clip_s), last)
    return clip * clip_s, seconds if clip == last else (clip + 1) * clip_s
