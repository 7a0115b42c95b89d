"""The compiled loops in ``native/``, if the install could build them. Their callers check all shapes."""

import ctypes
from importlib.util import find_spec

import numpy as np

_RESULTS = {
    **dict.fromkeys(("band_power", "spread_maximum", "slopes"), ctypes.c_int),
    **dict.fromkeys(("blur", "number_regions", "cut", "weighted_sums")),
}


def _load() -> ctypes.CDLL | None:
    found = find_spec(f"{__package__}._kernels")
    try:
        loaded = ctypes.CDLL(found.origin) if found else None
        for name, result in _RESULTS.items():
            getattr(loaded, name).restype = result
    except (OSError, AttributeError):
        return None
    return loaded


library = _load()


def take(values: np.ndarray) -> bool:
    """Whether the kernels are there, and can work on these values."""
    return library is not None and values.dtype == np.float32 and values.size > 0


def call(name: str, *arguments: np.ndarray | int | float) -> None:
    """An array that is written to must be C-ordered. Other threads run meanwhile."""
    held = [np.ascontiguousarray(each) if isinstance(each, np.ndarray) else each for each in arguments]
    if getattr(library, name)(*map(_as_c, held)) == 0:
        raise MemoryError


def _as_c(argument: np.ndarray | int | float) -> object:
    if isinstance(argument, np.ndarray):
        return ctypes.c_void_p(argument.ctypes.data)
    return ctypes.c_float(argument) if isinstance(argument, float) else ctypes.c_int64(argument)
