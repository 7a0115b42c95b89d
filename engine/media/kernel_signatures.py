"""What each kernel in ``native/`` takes. A test holds this to the C source."""

from typing import NamedTuple

import numpy as np

EDITION = 2
"""As in ``native/kernels.h``."""


class Array(NamedTuple):
    """The kind of array that a kernel takes a pointer to."""

    dtype: np.dtype
    written: bool = False


class Signature(NamedTuple):
    """A kernel's C declaration."""

    parameters: dict[str, Array | type[int] | type[float]]
    allocates: bool = False
    """Whether it needs memory of its own, and returns 0 if there is none."""


_FLOATS, _INDICES, _TURNS = (Array(np.dtype(kind)) for kind in (np.float32, np.int64, np.complex64))
_FLOATS_OUT, _INDICES_OUT, _NUMBERS_OUT = (
    Array(np.dtype(kind), written=True) for kind in (np.float32, np.int64, np.int32)
)
_DOUBLES = Array(np.dtype(np.float64))
_SHAPE = {"steps": int, "rows": int}
_IMAGE = {"image": _FLOATS, **_SHAPE}
_PLACES = {"moments": _INDICES, "middles": _INDICES, "places": int}
SIGNATURES = {
    "largest_size": Signature({"samples": _FLOATS, "count": int, "size": _FLOATS_OUT}),
    "add_up": Signature({"samples": _FLOATS, "count": int, "sum": _FLOATS_OUT}),
    "band_power": Signature(
        {"samples": _FLOATS, "count": int, "offset": float, "starts": _INDICES, "frames": int}
        | {"taper": _FLOATS, "window": int, "turns": _TURNS, "size": int}
        | {"bands": _FLOATS, "bins": int, "rows": int, "power": _FLOATS_OUT},
        allocates=True,
    ),
    "blur": Signature({**_IMAGE, "share": float, "axis": int, "out": _FLOATS_OUT}),
    "spread_maximum": Signature({**_IMAGE, "along": int, "up": int, "out": _FLOATS_OUT}, allocates=True),
    "number_regions": Signature({"cells": _INDICES, "count": int, "rows": int, "regions": _NUMBERS_OUT}),
    "blur_power": Signature({**_IMAGE, "fine": _FLOATS_OUT, "smooth": _FLOATS_OUT}, allocates=True),
    "subtract_background": Signature(
        {"fine": _FLOATS_OUT, "smooth": _FLOATS_OUT, **_SHAPE, "background": _FLOATS_OUT}, allocates=True
    ),
    "find_notes": Signature(
        {**_IMAGE, "thresholds": _FLOATS, "room": int, "nearby": _FLOATS_OUT, "owners": _NUMBERS_OUT}
        | {"places": _INDICES_OUT, "extents": _INDICES_OUT, "found": _INDICES_OUT},
        allocates=True,
    ),
    "find_humps": Signature(
        {"spectra": _DOUBLES, "sections": int, "rows": int, "humps": _INDICES_OUT, "found": _INDICES_OUT},
        allocates=True,
    ),
    "draw_ink": Signature(
        {"fine": _FLOATS, "smooth": _FLOATS, "nearby": _FLOATS, **_SHAPE, "depth": float}
        | {"ink": _FLOATS_OUT, "halved": _FLOATS_OUT}
    ),
    "slopes": Signature({**_IMAGE, "share": float, "faintest": float, "totals": _FLOATS_OUT}, allocates=True),
    "scale_roots": Signature(
        {"values": _FLOATS_OUT, "notes": int, "sizes": _INDICES, "weights": _FLOATS, "groups": int}
    ),
    "repeat_logs": Signature(
        {"products": _FLOATS, "scales": _FLOATS, "frames": _FLOATS, "rows": _FLOATS, "notes": int}
        | {"frames_width": float, "rows_width": float, "likeness": float, "logs": _FLOATS_OUT}
    ),
    "weighted_sums": Signature(
        {**_IMAGE, "depth": int, **_PLACES, "taps": _FLOATS, "count": int, "length": int, "stride": int}
        | {"row_taps": _FLOATS, "height": int, "samples": int, "sums": _FLOATS_OUT},
        allocates=True,
    ),
    "ripples": Signature(
        {**_IMAGE, **_PLACES, "waves": _FLOATS, "height": int, "taper": _FLOATS, "turns": _TURNS}
        | {"taps": _FLOATS, "count": int, "length": int, "pooled": _FLOATS_OUT},
        allocates=True,
    ),
    "rhythms": Signature(
        {
            **_IMAGE,
            **_PLACES,
            "usual": _FLOATS,
            "taps": _FLOATS,
            "height": int,
            "taper": _FLOATS,
            "turns": _TURNS,
        }
        | {"rates": _FLOATS, "count": int, "length": int, "pooled": _FLOATS_OUT},
        allocates=True,
    ),
    "grade_matches": Signature(
        {"similarities": _FLOATS, "instances": int, "prototypes": int, "thresholds": _FLOATS}
        | {"scales": _FLOATS, "sizes": _INDICES, "concepts": int, "halfway": float, "matches": _FLOATS_OUT},
        allocates=True,
    ),
    "find_songs": Signature(
        {"notes": _DOUBLES, "boxes": _DOUBLES, "count": int, "songs": _INDICES_OUT}, allocates=True
    ),
}
