"""Running the published BirdNET 2.4 file with its Fourier transforms done outside it.

The runtime spends much of its time on cutting frames and transforming them, which NumPy does far faster. The
embeddings are the same to within rounding.
"""

from importlib import import_module
from typing import Any, NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ..birdnet_model import BirdNet


class _Spectrogram(NamedTuple):
    """One of the model's two spectrograms, with the numbers of its tensors in the published file."""

    hop: int
    taper_tensor: int
    spectra_tensor: int


_FRAMES = 511
_FRAMES_AT_ONCE = 32  # So few fit the processor's cache.
_SPECTROGRAMS = (_Spectrogram(278, 129, 206), _Spectrogram(280, 126, 247))


class QuickBirdNet(BirdNet):
    """BirdNET from its spectra onwards. It suits only the published file, whose layout is known."""

    def _adapted(self, content: bytearray, schema: Any) -> bytes:
        """Return the model with the spectra as its inputs, and only the layers that lead to the embedding."""
        model = schema.ModelT.InitFromPackedBuf(super()._adapted(content, schema))
        (graph,) = model.subgraphs
        self._tapers = [
            model.buffers[graph.tensors[each.taper_tensor].buffer].data.view(np.float32).copy()
            for each in _SPECTROGRAMS
        ]
        graph.inputs = [each.spectra_tensor for each in _SPECTROGRAMS]
        for index, taper in zip(graph.inputs, self._tapers, strict=True):
            graph.tensors[index].shape = [1, _FRAMES, len(taper) // 2 + 1]
        needed, kept = set(graph.outputs), []
        for operator in reversed(graph.operators):
            if needed.difference(graph.inputs).intersection(operator.outputs):
                needed.update(operator.inputs)
                kept.append(operator)
        graph.operators = kept[::-1]
        model.signatureDefs = None
        builder = import_module("flatbuffers").Builder(len(content) + 2**20)
        builder.Finish(model.Pack(builder), b"TFL3")
        return bytes(builder.Output())

    def _feed(self, interpreter: Any, window: np.ndarray) -> None:
        """Scale a window to run from -1 to 1 and give the real parts of its spectra, as the model would."""
        raised = window - window.min()
        scaled = (raised / (raised.max() + np.float32(1e-6)) - np.float32(0.5)) * np.float32(2)
        for spectrogram, taper in zip(_SPECTROGRAMS, self._tapers, strict=True):
            frames = sliding_window_view(scaled, len(taper))[:: spectrogram.hop]
            for first in range(0, _FRAMES, _FRAMES_AT_ONCE):
                rows = slice(first, first + _FRAMES_AT_ONCE)
                # In single precision, the model would hear rounding errors where a band is empty.
                spectra = np.fft.rfft((frames[rows] * taper).astype(float))
                interpreter.tensor(spectrogram.spectra_tensor)()[0, rows] = spectra.real
