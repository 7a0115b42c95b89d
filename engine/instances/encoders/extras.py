"""The optional packages that encoders need."""

from importlib import import_module
from importlib.util import find_spec
from typing import Any

from ...core.errors import EarmarkError
from ...runtime.extras import needs_extra

_EXTRAS = {".tflite": ("birdnet", "ai_edge_litert"), ".onnx": ("onnx", "onnxruntime")}
_IN_BOTH = ("soxr", "pooch")


def check_installed(suffix: str) -> None:
    """Raise `EarmarkError` unless all is installed that a model with this suffix needs."""
    extra, runtime = _EXTRAS[suffix]
    if not all(map(find_spec, (runtime, *_IN_BOTH))):
        raise EarmarkError(_advice(extra))


def runtime_for(suffix: str) -> Any:
    """Import the package that runs a model with this suffix, or raise `EarmarkError`."""
    check_installed(suffix)
    extra, runtime = _EXTRAS[suffix]
    try:
        return import_module(runtime)
    except ImportError as error:
        raise EarmarkError(f"{_advice(extra)} ({error})") from error


def _advice(extra: str) -> str:
    return f"this encoder {needs_extra(extra)}"
