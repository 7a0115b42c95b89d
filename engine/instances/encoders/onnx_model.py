"""Running any ONNX model that takes a window of samples, and working out how to call it."""

import math
import mmap
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ...core.errors import InputError
from .encoder import Encoder
from .extras import runtime_for
from .published import BIRDNET, PERCH

_SAMPLE_TYPES = {"tensor(float)": np.float32, "tensor(float16)": np.float16, "tensor(double)": np.float64}
_RATE_KEYS = ("sample_rate", "sampling_rate", "samplerate", "sr")
_EMBEDDING_WORDS = ("embed", "pool", "feature", "hidden")  # In order of preference.
_SCORE_NAME = re.compile("logit|label|prob|score|predict|class|sigmoid|softmax", re.IGNORECASE)
_PERCH_OUTPUTS = {"embedding", "spatial_embedding"}
_BIRDNET_SPECIES = 6522
_MOST_NUMBERS = 16_384
_LONGEST_WINDOW_S = 60
# How the format begins a tensor's note that its numbers are in another file.
_EXTERNAL_WEIGHTS = re.compile(rb"\x6a[\x00-\xff]{1,2}\x0a\x08location\x12")


@dataclass(frozen=True)
class _Call:
    """One output of a session, called in the shape that its input asks for."""

    session: Any
    output: str
    shape: tuple[int, ...]
    """Of the input. The first of several axes is the batch, which is 1 unless the model fixes it."""

    def __call__(self, windows: np.ndarray) -> np.ndarray:
        return np.stack([self._embedding(window) for window in windows])

    def _embedding(self, window: np.ndarray) -> np.ndarray:
        """Run one window alone, so that its numbers do not depend on which others are run."""
        (given,) = self.session.get_inputs()
        batch = math.prod(self.shape) // len(window)
        samples = np.tile(window, batch).reshape(self.shape).astype(_SAMPLE_TYPES[given.type])
        (values,) = self.session.run([self.output], {given.name: samples})
        values = np.asarray(values, np.float32)
        return _pooled(values[0] if values.ndim > 1 and len(values) == batch else values)


def open_onnx(path: Path, rate: int | None, window_s: float | None, output: str) -> Encoder:
    """Load a model, with whatever is not given taken from what it states. Raises `InputError`."""
    session = _session(path)
    shape = _input_shape(path, session)
    stated_frames = shape[-1] if shape[-1] != 1 else shape[-2]
    names = {each.name for each in session.get_outputs()}
    is_perch = names >= _PERCH_OUTPUTS and stated_frames == PERCH.sample_rate * PERCH.window_s
    stated_rate = PERCH.sample_rate if is_perch else _stated_rate(session)
    rate, frames = _rate_and_frames(path, rate, window_s, stated_rate, stated_frames)
    shape[-1 if shape[-1] != 1 else -2] = frames
    call = _Call(session, _embedding_output(path, session, output), tuple(size or 1 for size in shape))
    width = _tried_width(path, call, frames)
    if not output and frames == BIRDNET.sample_rate * BIRDNET.window_s and width == _BIRDNET_SPECIES:
        raise _only_scores(path, call.output)
    return Encoder(rate, frames, width, call, PERCH.peak if is_perch else None, call.output)


def check_onnx(path: Path) -> None:
    """Raise `InputError` unless a file is an ONNX model that takes a window of samples."""
    _input_shape(path, _session(path))


def _session(path: Path) -> Any:
    runtime = runtime_for(".onnx")
    options = runtime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1  # Clips are run side by side already.
    options.log_severity_level = 4
    try:
        with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
            is_whole = _EXTERNAL_WEIGHTS.search(content) is None
        if is_whole:
            return runtime.InferenceSession(str(path), options, providers=["CPUExecutionProvider"])
    except Exception as error:  # The runtime's errors share no base class.
        raise InputError(
            path, f"is damaged, or is not an ONNX model or BirdNET 2.4's .tflite file ({_gist(error)})"
        ) from error
    raise InputError(path, "keeps its weights in another file; export the model as a single file")


def _input_shape(path: Path, session: Any) -> list[int]:
    """Return the shape of the model's input, with 0 for each free axis."""
    inputs = session.get_inputs()
    shape = [size if isinstance(size, int) and size > 0 else 0 for size in inputs[0].shape] if inputs else []
    shape = shape or [0, 0]
    # (frames), (batch, frames), (batch, 1, frames) or (batch, frames, 1).
    is_mono = shape[-1] != 1 if len(shape) < 3 else len(shape) == 3 and shape[1:].count(1) == 1
    if len(inputs) != 1 or inputs[0].type not in _SAMPLE_TYPES or not is_mono:
        taken = ", ".join(f"{each.name} {each.shape}" for each in inputs) or "nothing"
        raise InputError(path, f"takes {taken}, but an encoder must take only a window of mono samples")
    return shape


def _stated_rate(session: Any) -> int | None:
    """Return the sample rate that the model's metadata gives, if any."""
    stated = {key.casefold(): text for key, text in session.get_modelmeta().custom_metadata_map.items()}
    rates = (re.fullmatch(r"([1-9][0-9]{3,5})(\.0*)?", stated.get(key, "").strip()) for key in _RATE_KEYS)
    return next((int(rate[1]) for rate in rates if rate), None)


def _rate_and_frames(
    path: Path, rate: int | None, window_s: float | None, stated_rate: int | None, stated_frames: int
) -> tuple[int, int]:
    """Return the sample rate and the window's frames, from the settings and what the model states."""
    if rate and stated_rate and rate != stated_rate:
        raise InputError(path, f"takes sound at {stated_rate} Hz, but encoder_rate is {rate}")
    rate = rate or stated_rate or (round(stated_frames / window_s) if window_s else None)
    frames = stated_frames or (round(window_s * rate) if window_s and rate else None)
    if not (rate and frames):
        unknown = {"sample rate": "encoder_rate=HZ"} if not rate else {}
        unknown |= {"window": "encoder_window_s=SECONDS"} if not (stated_frames or window_s) else {}
        raise InputError(
            path,
            f"does not state its {' or its '.join(unknown)}; give what its makers say, in the learning "
            f"settings or with {' '.join(f'--set {option}' for option in unknown.values())}",
        )
    if (window_s and abs(frames / rate - window_s) > 1e-3) or frames > _LONGEST_WINDOW_S * rate:
        raise InputError(
            path,
            f"takes {frames:,} samples, which last {frames / rate:g} s at {rate} Hz; "
            "check encoder_rate and encoder_window_s",
        )
    return rate, frames


def _embedding_output(path: Path, session: Any, wanted: str) -> str:
    """Return the name of the output to read: the one wanted, or the one that is plainly the embedding."""
    outputs = [each for each in session.get_outputs() if each.type in _SAMPLE_TYPES]
    names = [each.name for each in outputs]
    if wanted in names:
        return wanted
    if wanted or not names:
        raise InputError(path, f"has no output called {wanted!r}; it has: {', '.join(names) or 'none'}")
    for word in _EMBEDDING_WORDS:
        if named := [each for each in outputs if word in each.name.casefold()]:
            return min(named, key=lambda each: (len(each.shape), len(each.name))).name
    others = [name for name in names if not _SCORE_NAME.search(name)]
    if len(others) == 1:
        return others[0]
    if not others:
        raise _only_scores(path, ", ".join(names))
    raise InputError(
        path, f"has several outputs; set encoder_output to the embedding, which is one of: {', '.join(names)}"
    )


def _only_scores(path: Path, names: str) -> InputError:
    return InputError(
        path,
        f"seems to give only scores for classes ({names}); use an export that has the embedding, or set "
        "encoder_output to learn from the scores",
    )


def _tried_width(path: Path, call: _Call, frames: int) -> int:
    """Run the model on a sweep, and return how many numbers come out."""
    sweep = 0.1 * np.sin(np.arange(frames) ** 2 * (np.pi / 2 / frames))
    try:
        (embedding,) = call(sweep[None].astype(np.float32))
    except Exception as error:
        raise InputError(path, f"fails on a window of {frames:,} samples ({_gist(error)})") from error
    if not 2 <= len(embedding) <= _MOST_NUMBERS:
        raise InputError(
            path,
            f"gives {len(embedding):,} numbers as {call.output}, which is no embedding; set encoder_output",
        )
    if not (np.isfinite(embedding).all() and embedding.any()):
        raise InputError(path, f"gives nothing but zeros, or values that are not numbers, as {call.output}")
    return len(embedding)


def _pooled(values: np.ndarray) -> np.ndarray:
    """Return the mean over time and frequency. The embedding lies along the last longest axis."""
    values = np.atleast_1d(values)
    kept = values.ndim - 1 - int(np.argmax(values.shape[::-1]))
    return np.moveaxis(values, kept, 0).reshape(values.shape[kept], -1).mean(axis=1)


def _gist(error: Exception) -> str:
    """Return the end of the runtime's message, which is where it gives the cause."""
    return " ".join(str(error).split()).rpartition("failed:")[2].strip(" .")[-200:]
