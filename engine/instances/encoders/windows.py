"""Laying an encoder's windows over some audio, and giving each sound the embedding of its own."""

import math

import numpy as np

from .encoder import Encoder

_SLACK = 0.02  # Of a window. A clip that is only so much too long is not worth another.


def window_starts(span: range, window: int) -> np.ndarray:
    """Return the first frames of the fewest windows that cover a span, spread evenly over it."""
    count = max(1, math.ceil(len(span) / window - _SLACK))
    return span.start + np.linspace(0, max(0, len(span) - window), count).round().astype(int)


def embed_sounds(
    encoder: Encoder, samples: np.ndarray, rate: int, middles_s: np.ndarray, span: range
) -> np.ndarray:
    """Return, for each of one or more moments, the embedding of the window whose middle is nearest.

    The windows cover ``span`` of the samples, and one that is no moment's is not run. Each row is the signed
    square root of an embedding, at length 1.
    """
    window = round(encoder.window_s * rate)
    starts = window_starts(span, window)
    nearest = np.abs(starts + window / 2 - rate * middles_s[:, None]).argmin(axis=1)
    used, window_of_sound = np.unique(nearest, return_inverse=True)
    windows = np.stack([_as_input(encoder, samples[start : start + window], rate) for start in starts[used]])
    embeddings = np.nan_to_num(encoder.run(windows), posinf=0, neginf=0).astype(float)
    roots = np.sign(embeddings) * np.sqrt(np.abs(embeddings))
    roots /= np.maximum(np.linalg.norm(roots, axis=1, keepdims=True), 1e-30)
    return roots.astype(np.float32)[window_of_sound]


def _as_input(encoder: Encoder, samples: np.ndarray, rate: int) -> np.ndarray:
    """Return a window at the encoder's rate and level. Silence fills out a short one."""
    import soxr

    if rate != encoder.sample_rate:
        samples = soxr.resample(samples, rate, encoder.sample_rate)
    window = np.zeros(encoder.window_frames, np.float32)
    heard = window[: len(samples)]
    heard[:] = samples[: len(heard)]
    if encoder.peak and len(heard):
        heard -= heard.mean()
    peak = float(np.abs(window).max())
    if peak > 1 or (encoder.peak and peak > 1e-30):
        window *= (encoder.peak or 1) / peak
    return window
