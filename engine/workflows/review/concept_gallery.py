"""Ways of looking through a concept's sounds."""

from enum import StrEnum

import numpy as np

from ...classifier.instance_store import RankedInstances
from ...core.grading import fires
from ..learning.analysis import Analysis

_MOST_OUTSIDE = 100


class GalleryView(StrEnum):
    TYPICAL = "Typical first"
    BORDERLINE = "Borderline first"
    OUTSIDE = "Just outside"
    CAME_IN = "Came in"
    WENT_OUT = "Went out"


def concept_view(
    analysis: Analysis, concept: str, view: GalleryView, before: Analysis | None = None
) -> RankedInstances:
    """What came in and went out is told against ``before``, which must have had the same instances."""
    inventory = analysis.findings.inventory
    matches = analysis.findings.matches[concept]
    members = analysis.findings.members[concept]
    if view is GalleryView.TYPICAL:
        return members
    if view is GalleryView.BORDERLINE:
        return inventory.members(members.number[::-1], matches)
    inside = fires(matches)
    if view is GalleryView.OUTSIDE:
        return inventory.members(inventory.ranked(~inside, matches).number[:_MOST_OUTSIDE], matches)
    comparable = before and before.findings.inventory is inventory and concept in before.model.concepts
    was_inside = fires(before.findings.matches[concept]) if before and comparable else inside
    return inventory.ranked(
        np.not_equal(inside, was_inside) & (inside == (view is GalleryView.CAME_IN)), matches
    )
