"""Calling the compiled loops in ``native/``, if the install could build them.

`call` checks the type and memory layout of every argument. Sizes are for its callers to get right.
"""

import ctypes
import operator
from importlib.util import find_spec
from typing import Any, NamedTuple

import numpy as np


class _Array(NamedTuple):
    """The kind of array that a kernel takes a pointer to."""

    dtype: type[np.generic]
    written: bool = False


class _Signature(NamedTuple):
    """A kernel's C declaration."""

    parameters: dict[str, _Array | type[int] | type[float]]
    allocates: bool = False
    """Whether it needs memory of its own, and returns 0 if there is none."""


_FLOATS, _INDICES = _Array(np.float32), _Array(np.int64)
_FLOATS_OUT = _Array(np.float32, written=True)
_IMAGE = {"image": _FLOATS, "steps": int, "rows": int}
_PLACES = {"firsts": _INDICES, "bottoms": _INDICES, "places": int}
_SIGNATURES = {
    "band_power": _Signature(
        {
            "samples": _FLOATS,
            "count": int,
            "offset": float,
            "starts": _INDICES,
            "frames": int,
            "taper": _FLOATS,
            "window": int,
            "turns": _Array(np.complex64),
            "size": int,
            "bands": _FLOATS,
            "bins": int,
            "rows": int,
            "power": _FLOATS_OUT,
        },
        allocates=True,
    ),
    "blur": _Signature({**_IMAGE, "share": float, "axis": int, "out": _FLOATS_OUT}),
    "spread_maximum": _Signature({**_IMAGE, "along": int, "up": int, "out": _FLOATS_OUT}, allocates=True),
    "number_regions": _Signature(
        {"cells": _INDICES, "count": int, "rows": int, "regions": _Array(np.int32, written=True)}
    ),
    "slopes": _Signature(
        {**_IMAGE, "share": float, "faintest": float, "totals": _FLOATS_OUT}, allocates=True
    ),
    "cut": _Signature({**_IMAGE, **_PLACES, "length": int, "height": int, "patches": _FLOATS_OUT}),
    "weighted_sums": _Signature(
        {
            **_IMAGE,
            **_PLACES,
            "taps": _FLOATS,
            "count": int,
            "length": int,
            "stride": int,
            "height": int,
            "sums": _FLOATS_OUT,
        }
    ),
}
_EDITION = 1  # As in native/kernels.h.
_C_NUMBERS = {int: ctypes.c_int64, float: ctypes.c_float}


def _load() -> ctypes.CDLL | None:
    """Return the library, unless it is missing, lacks a function or is of another edition.

    It is named and found as an extension module is, even in a frozen app, but it uses nothing of Python's.
    """
    spec = find_spec(f"{__package__}._kernels")
    if spec is None:
        return None
    try:
        loaded = ctypes.CDLL(spec.origin)
        if loaded.edition() != _EDITION:
            return None
        for name, signature in _SIGNATURES.items():
            function = getattr(loaded, name)
            function.restype = ctypes.c_int if signature.allocates else None
            function.argtypes = [
                ctypes.c_void_p if isinstance(kind, _Array) else _C_NUMBERS[kind]
                for kind in signature.parameters.values()
            ]
    except (OSError, AttributeError):
        return None
    return loaded


library = _load()
"""The compiled library, or None if NumPy has to do its work."""


def accepts(values: np.ndarray) -> bool:
    """Return whether the kernels are there, and can work on these values."""
    return library is not None and values.dtype == np.float32 and values.size > 0


def call(name: str, *arguments: np.ndarray | int | float) -> None:
    """Run a kernel, while other threads go on.

    Raises `TypeError` for an argument that the C code would misread. An array that is only read is copied
    into C order if need be; one that is written to must be in C order already.
    """
    parameters = _SIGNATURES[name].parameters
    if len(arguments) != len(parameters):
        raise TypeError(f"the kernel {name} takes {len(parameters)} arguments, not {len(arguments)}")
    checked = []  # This also keeps the copies alive while the kernel reads them.
    for (parameter, kind), argument in zip(parameters.items(), arguments, strict=True):
        try:
            checked.append(_checked(argument, kind))
        except TypeError as error:
            raise TypeError(f"{parameter} of the kernel {name}: {error}") from None
    values = [each.ctypes.data if isinstance(each, np.ndarray) else each for each in checked]
    if getattr(library, name)(*values) == 0:
        raise MemoryError


def _checked(argument: Any, kind: _Array | type[int] | type[float]) -> np.ndarray | int | float:
    """Return an argument in the form that a parameter needs, or raise `TypeError`."""
    if not isinstance(kind, _Array):
        return operator.index(argument) if kind is int else float(argument)
    if not isinstance(argument, np.ndarray) or argument.dtype != kind.dtype:
        given = argument.dtype if isinstance(argument, np.ndarray) else type(argument).__name__
        raise TypeError(f"must be an array of {kind.dtype.__name__}, not {given}")
    flags = argument.flags
    in_order = flags.c_contiguous and flags.aligned
    if kind.written and not (in_order and flags.writeable):
        raise TypeError("must be writeable and in C order")
    return argument if in_order else argument.copy(order="C")
