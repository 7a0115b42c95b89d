"""Ways of looking through a concept's sounds."""

from enum import StrEnum

from ...core.grading import fires
from ...findings.findings import Findings
from ...store.instance_store import RankedInstances

_MOST_OUTSIDE = 100


class GalleryView(StrEnum):
    """Which of a concept's sounds its gallery shows, and in what order. Each value is the menu's text."""

    TYPICAL = "Typical first"
    BORDERLINE = "Borderline first"
    OUTSIDE = "Just outside"
    CAME_IN = "Came in"
    WENT_OUT = "Went out"


def concept_view(
    findings: Findings, concept: str, view: GalleryView, before: Findings | None = None
) -> RankedInstances:
    """Return the instances that a concept's gallery shows in one of its views.

    What came in and went out is told against the findings from ``before`` the last change.
    """
    store = findings.store
    matches, members = findings.matches[concept], findings.members[concept]
    if view is GalleryView.TYPICAL:
        return members
    if view is GalleryView.BORDERLINE:
        return store.in_order(members.numbers[::-1], matches)
    if view is GalleryView.OUTSIDE:
        return store.in_order(store.ranked(~fires(matches), matches).numbers[:_MOST_OUTSIDE], matches)
    earlier = before.matches.get(concept) if before and before.store is store else None
    if earlier is None or earlier is matches:
        return store.in_order(members.numbers[:0], matches)
    inside, was_inside = fires(matches), fires(earlier)
    moved = inside & ~was_inside if view is GalleryView.CAME_IN else was_inside & ~inside
    return store.ranked(moved, matches)
