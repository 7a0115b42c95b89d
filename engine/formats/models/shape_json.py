"""A concept's shape as JSON: the part of a detector's space whose sounds match the concept."""

from base64 import b64decode, b64encode
from collections.abc import Mapping
from typing import Any

import numpy as np

from ...concepts.detector import ConceptDetector
from ...concepts.shapes import Ball, Column, Corrected, Shape


def shape_as_json(shape: Shape) -> dict[str, Any]:
    """Return a shape as a model's description holds it, with each centre in Base64."""
    if isinstance(shape, Column):
        return {"detector": shape.detector, "column": shape.column}
    if isinstance(shape, Ball):
        return {
            "detector": shape.detector,
            "centre": b64encode(shape.centre).decode(),
            "radius": shape.radius,
        }
    return {
        "parts": [shape_as_json(part) for part in shape.parts],
        "side": [shape_as_json(ball) for ball in shape.side] if shape.side else None,
        "threshold": shape.threshold,
        "exceptions": [{**shape_as_json(ball), "member": member} for ball, member in shape.exceptions],
    }


def shape_from_json(shape: dict[str, Any]) -> Shape:
    """Return the shape that `shape_as_json` described. An impossible value raises `ValueError`."""
    if "column" in shape:
        return Column(str(shape["detector"]), int(shape["column"]))
    if "centre" in shape:
        return _ball_from_json(shape)
    if not shape["parts"] or not 0 < shape["threshold"] < 1:
        raise ValueError("a concept has no parts, or an impossible threshold")
    side = None
    if shape["side"]:
        near, far = map(_ball_from_json, shape["side"])
        side = (near, far)
    return Corrected(
        parts=tuple(map(shape_from_json, shape["parts"])),
        side=side,
        threshold=float(shape["threshold"]),
        exceptions=tuple((_ball_from_json(ball), bool(ball["member"])) for ball in shape["exceptions"]),
    )


def check_shapes(shapes: Mapping[str, Shape], detectors: Mapping[str, ConceptDetector]) -> None:
    """Raise `ValueError` or `KeyError` unless every shape can be matched with these detectors."""
    dimensions = {
        id_: detector.embed(np.zeros((1, detector.shape[1]))).shape[1] for id_, detector in detectors.items()
    }
    for leaf in (leaf for shape in shapes.values() for leaf in shape.leaves()):
        if isinstance(leaf, Column):
            fits = 0 <= leaf.column < detectors[leaf.detector].shape[0]
        else:
            fits = len(leaf.point) == dimensions[leaf.detector] and np.isfinite(leaf.point).all()
        if not fits:
            raise ValueError("its arrays belong to another model")


def _ball_from_json(ball: dict[str, Any]) -> Ball:
    if not 0 < ball["radius"] < np.inf:
        raise ValueError("a concept has an impossible radius")
    return Ball(str(ball["detector"]), b64decode(ball["centre"], validate=True), float(ball["radius"]))
