"""The read model of the window: an open project at one moment, which each edit patches."""

from .reading import read_snapshot, snapshot_after_edit, with_scores
from .snapshot import ModelEffect, Snapshot

__all__ = ["ModelEffect", "Snapshot", "read_snapshot", "snapshot_after_edit", "with_scores"]
