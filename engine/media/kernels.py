"""Calling the compiled loops in ``native/``, if the install could build them.

`call` checks the type and memory layout of every argument. Sizes are for its callers to get right.
"""

import ctypes
import operator
from importlib import import_module
from importlib.util import find_spec
from typing import Any

import numpy as np

from .kernel_signatures import EDITION, SIGNATURES, Array

_NO_BYTES = ctypes.c_char * 0
_C_NUMBERS = {int: ctypes.c_int64, float: ctypes.c_float}


def _load(name: str) -> ctypes.CDLL | None:
    """Return a library, unless it is missing, lacks a function or is of another edition.

    It is named and found as an extension module is, even in a frozen app, but it uses nothing of Python's.
    """
    spec = find_spec(f"{__package__}.{name}")
    if spec is None:
        return None
    try:
        loaded = ctypes.CDLL(spec.origin)
        if loaded.edition() != EDITION:
            return None
        for kernel, signature in SIGNATURES.items():
            function = getattr(loaded, kernel)
            function.restype = ctypes.c_int if signature.allocates else None
            function.argtypes = [
                ctypes.c_void_p if isinstance(kind, Array) else _C_NUMBERS[kind]
                for kind in signature.parameters.values()
            ]
    except (OSError, AttributeError):
        return None
    return loaded


def _has_avx2() -> bool:
    """Return whether the processor and the system can run AVX2, as NumPy has found out."""
    try:
        return import_module("numpy._core._multiarray_umath").__cpu_features__["AVX2"]
    except (ImportError, AttributeError, KeyError):
        return False


library = (_load("_kernels_avx2") if _has_avx2() else None) or _load("_kernels")
"""The compiled library, or None if NumPy has to do its work."""


def accepts(values: np.ndarray) -> bool:
    """Return whether the kernels are there, and can work on these values."""
    return library is not None and values.dtype == np.float32 and values.size > 0


def call(name: str, *arguments: np.ndarray | int | float) -> None:
    """Run a kernel, while other threads go on.

    Raises `TypeError` for an argument that the C code would misread. An array that is only read is copied
    into C order if need be; one that is written to must be in C order already.
    """
    parameters = SIGNATURES[name].parameters
    if len(arguments) != len(parameters):
        raise TypeError(f"the kernel {name} takes {len(parameters)} arguments, not {len(arguments)}")
    values = []
    for (parameter, kind), argument in zip(parameters.items(), arguments, strict=True):
        try:
            values.append(argument if type(argument) is kind else _checked(argument, kind))
        except TypeError as error:
            raise TypeError(f"{parameter} of the kernel {name}: {error}") from None
    if getattr(library, name)(*values) == 0:
        raise MemoryError


def _checked(argument: Any, kind: Array | type[int] | type[float]) -> object:
    """Return an argument as a parameter needs it, or raise `TypeError`. A pointer keeps its array alive."""
    if not isinstance(kind, Array):
        return operator.index(argument) if kind is int else float(argument)
    if not isinstance(argument, np.ndarray) or argument.dtype != kind.dtype:
        given = argument.dtype if isinstance(argument, np.ndarray) else type(argument).__name__
        raise TypeError(f"must be an array of {kind.dtype}, not {given}")
    flags = argument.flags
    if not (flags.c_contiguous and flags.aligned and flags.writeable):
        if kind.written:
            raise TypeError("must be writeable and in C order")
        argument = argument.copy(order="C")
    # This is several times as fast as the array's own `ctypes`. NumPy's types hide its buffer before 3.12.
    return _NO_BYTES.from_buffer(argument)  # pyright: ignore[reportArgumentType]
