"""Loading an encoder's file, of either format."""

from functools import lru_cache
from pathlib import Path
from threading import Lock

from ...core.errors import InputError, os_cause
from ..birdnet_model import WINDOW_FRAMES, BirdNet
from .encoder import Encoder
from .extras import check_installed
from .fingerprints import sha256_of
from .onnx_model import open_onnx
from .published import BIRDNET
from .quick_birdnet import QuickBirdNet

_one_at_a_time = Lock()  # Or each thread that starts a clip would load a copy.


def load_encoder(
    path: Path, rate: int | None = None, window_s: float | None = None, output: str = ""
) -> Encoder:
    """Return the encoder in a file. The last one is kept, so it is read once a process."""
    with _one_at_a_time:
        return _load(path, sha256_of(path), rate, window_s, output)


def suffix_for(path: Path) -> str:
    """Return the suffix that suits a model's file, by its content."""
    try:
        with path.open("rb") as file:
            return ".tflite" if file.read(8)[4:] == b"TFL3" else ".onnx"
    except OSError as error:
        raise InputError(path, f"cannot be opened: {os_cause(error)}") from error


@lru_cache(1)
def _load(path: Path, sha256: str, rate: int | None, window_s: float | None, output: str) -> Encoder:
    if suffix_for(path) == ".onnx" and path.suffix != ".tflite":
        return open_onnx(path, rate, window_s, output)
    check_installed(".tflite")
    model = QuickBirdNet(path) if sha256 == BIRDNET.id.sha256 else BirdNet(path)
    return Encoder(BIRDNET.sample_rate, WINDOW_FRAMES, BIRDNET.id.width, model.embed)
