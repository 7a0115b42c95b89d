"""The parts of a spectrogram around some places in it. Beyond its edges it is blank."""

import numpy as np
from numpy.lib.stride_tricks import as_strided

from ...media import kernels


def cut(image: np.ndarray, time: np.ndarray, row: np.ndarray, length: int, height: int) -> np.ndarray:
    """Return (places, length, height) patches of an image, each centred on its (time, row)."""
    if kernels.accepts(image):
        patches = np.zeros((len(time), length, height), np.float32)
        corners = (time.astype(np.int64) - length // 2, row.astype(np.int64) - height // 2)
        kernels.call("cut", image, *image.shape, *corners, *patches.shape, patches)
        return patches
    padded = np.zeros((len(image) + length, image.shape[1] + height), image.dtype)
    padded[length // 2 :, height // 2 :][: len(image), : image.shape[1]] = image
    return as_strided(padded, (*image.shape, length, height), padded.strides * 2, writeable=False)[time, row]


def weighted_sums(
    image: np.ndarray, time: np.ndarray, row: np.ndarray, taps: np.ndarray, height: int, stride: int = 1
) -> np.ndarray:
    """Return (places, count, height, ...) sums over time with (count, length) ``taps``, around each place.

    The image is (steps, rows, ...). Its steps are ``stride`` apart in the unit of ``time`` and of the taps.
    """
    count, length = taps.shape
    flat = image.reshape(len(image), -1)
    first, bottom = time.astype(np.int64) - length // 2, row.astype(np.int64) - height // 2
    if kernels.accepts(image):
        sums = np.zeros((len(time), count, height, *image.shape[2:]), np.float32)
        depth = image[0, 0].size
        sizes = (count, length, stride, height * depth)
        weights = taps.astype(np.float32, copy=False)
        kernels.call(
            "weighted_sums", flat, *flat.shape, first, bottom * depth, len(time), weights, *sizes, sums
        )
        return sums
    if stride == 1 and image.ndim == 2:
        return taps @ cut(image, time, row, length, height)
    # Patches of so deep an image would be slower than one product with all of it.
    offsets = np.arange(len(image)) * stride - first[:, None]
    weights = np.pad(taps, ((0, 0), (1, 1))).take(offsets + 1, axis=1, mode="clip")
    whole = (weights.reshape(-1, len(image)) @ flat).reshape(count, len(time), *image.shape[1:])
    rows = bottom[:, None] + np.arange(height)
    around = whole[:, np.arange(len(time))[:, None], rows.clip(0, image.shape[1] - 1)]
    around[:, (rows < 0) | (rows >= image.shape[1])] = 0
    return around.swapaxes(0, 1)
