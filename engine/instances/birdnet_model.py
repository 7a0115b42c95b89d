"""Running the user's own BirdNET 2.4 file for its embeddings. Earmark ships no part of BirdNET."""

from functools import lru_cache
from importlib import import_module
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any

import numpy as np

from ..core.errors import EarmarkError, InputError, os_cause
from ..runtime.extras import needs_extra

SAMPLE_RATE = 48_000
WINDOW_FRAMES = 144_000
EMBEDDING_SIZE = 1024
MODEL_VARIABLE = "EARMARK_BIRDNET"
"""The environment variable that may hold the path of the model's file."""
LICENCE = "BirdNET's model is for non-commercial use only  (CC BY-NC-SA 4.0)"


class BirdNet:
    """A loaded BirdNET 2.4 model that gives embeddings. Any thread may call `embed`."""

    def __init__(self, path: Path) -> None:
        try:
            self._runtime: Any = import_module("ai_edge_litert.interpreter")
            schema: Any = import_module("ai_edge_litert.schema_py_generated")
        except ImportError as error:
            raise EarmarkError(f"BirdNET {needs_extra('birdnet')}") from error
        self._idle: SimpleQueue[Any] = SimpleQueue()
        try:
            self._content = self._adapted(bytearray(path.read_bytes()), schema)
            self._idle.put(self._interpreter())
        except OSError as error:
            raise InputError(path, f"cannot be opened: {os_cause(error)}") from error
        except Exception as error:  # A damaged file can fail anywhere in the parser or the runtime.
            raise InputError(
                path, "is damaged, or is not BirdNET 2.4's sound model as a .tflite file"
            ) from error

    def embed(self, windows: np.ndarray) -> np.ndarray:
        """Turn (windows, `WINDOW_FRAMES`) float32 samples into (windows, `EMBEDDING_SIZE`) embeddings."""
        try:
            interpreter = self._idle.get_nowait()
        except Empty:
            interpreter = self._interpreter()
        embeddings = np.empty((len(windows), EMBEDDING_SIZE), np.float32)
        for embedding, window in zip(embeddings, windows, strict=True):
            self._feed(interpreter, window)
            interpreter.invoke()
            embedding[:] = interpreter.get_tensor(interpreter.get_output_details()[0]["index"])[0]
        self._idle.put(interpreter)
        return np.nan_to_num(embeddings)

    def _adapted(self, content: bytearray, schema: Any) -> bytes:
        """Return the model as it is to be run."""
        return _stopping_at_the_embedding(content, schema)

    def _feed(self, interpreter: Any, window: np.ndarray) -> None:
        interpreter.set_tensor(interpreter.get_input_details()[0]["index"], window[None])

    def _interpreter(self) -> Any:
        interpreter = self._runtime.Interpreter(model_content=self._content, num_threads=1)
        interpreter.allocate_tensors()
        return interpreter


@lru_cache(1)
def load_birdnet(path: Path) -> BirdNet:
    """Return the model in a .tflite file. The last one is kept, so it is read once a process."""
    return BirdNet(path)


def _stopping_at_the_embedding(content: bytearray, schema: Any) -> bytes:
    """Point the output at the layer before the species. Asking to keep every layer is 2.5 times slower."""
    graph = schema.Model.GetRootAs(content).Subgraphs(0)
    if content[4:8] != b"TFL3" or list(graph.Tensors(graph.Inputs(0)).ShapeAsNumpy()) != [1, WINDOW_FRAMES]:
        raise ValueError("it does not take three seconds of sound")
    outputs = (graph.Operators(at).Outputs(0) for at in reversed(range(graph.OperatorsLength())))
    graph.OutputsAsNumpy()[0] = next(
        index
        for index in outputs
        if (tensor := graph.Tensors(index)).Type() == schema.TensorType.FLOAT32
        and np.array_equal(tensor.ShapeAsNumpy(), [1, EMBEDDING_SIZE])
    )
    return bytes(content)
