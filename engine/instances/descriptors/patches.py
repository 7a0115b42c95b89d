"""The parts of a spectrogram around some places in it. Beyond its edges it is blank."""

import numpy as np
from numpy.lib.stride_tricks import as_strided

from ...media import kernels


def cut(image: np.ndarray, time: np.ndarray, row: np.ndarray, length: int, height: int) -> np.ndarray:
    """Return (places, length, height) patches of an image, each centred on its (time, row)."""
    padded = np.zeros((len(image) + length, image.shape[1] + height), image.dtype)
    padded[length // 2 :, height // 2 :][: len(image), : image.shape[1]] = image
    return as_strided(padded, (*image.shape, length, height), padded.strides * 2, writeable=False)[time, row]


def weighted_sums(
    image: np.ndarray,
    time: np.ndarray,
    row: np.ndarray,
    taps: np.ndarray,
    row_taps: np.ndarray,
    stride: int = 1,
) -> np.ndarray:
    """Return (places, count, samples, ...) sums around each place in an image of (steps, rows, ...).

    ``taps`` are (count, length) weights in time, and ``row_taps`` (samples, height) weights across the rows.
    The image's steps are ``stride`` apart in the unit of ``time`` and of the taps.
    """
    (count, length), (samples, height) = taps.shape, row_taps.shape
    if kernels.accepts(image):
        sums = np.empty((len(time), count, samples, *image.shape[2:]), np.float32)
        patches = (image, *image.shape[:2], image[0, 0].size, time, row, len(time))
        kernels.call(
            "weighted_sums", *patches, taps, count, length, stride, row_taps.T, height, samples, sums
        )
        return sums
    if stride == 1 and image.ndim == 2:
        return taps @ cut(image, time, row, length, height) @ row_taps.T
    # Patches of so deep an image would be slower than one product with all of it.
    first, bottom = time - length // 2, row - height // 2
    offsets = np.arange(len(image)) * stride - first[:, None]
    weights = np.pad(taps, ((0, 0), (1, 1))).take(offsets + 1, axis=1, mode="clip")
    whole = weights.reshape(-1, len(image)) @ image.reshape(len(image), -1)
    whole = whole.reshape(count, len(time), image.shape[1], -1)
    rows = bottom[:, None] + np.arange(height)
    around = whole[:, np.arange(len(time))[:, None], rows.clip(0, image.shape[1] - 1)]
    around[:, (rows < 0) | (rows >= image.shape[1])] = 0
    return (row_taps @ around.swapaxes(0, 1)).reshape(len(time), count, samples, *image.shape[2:])
