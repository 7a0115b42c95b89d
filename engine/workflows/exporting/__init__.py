"""Taking results out: reports, annotations, detections, sound fragments and bags.

The window and the command line call only the names that are listed here.
"""

from .fragments import concept_sounds, export_fragments, label_sounds
from .marks import MARK_FORMATS, MarkSelection, export_marks
from .plain_bags import export_arff
from .report import export_report

__all__ = [
    "MARK_FORMATS",
    "MarkSelection",
    "concept_sounds",
    "export_arff",
    "export_fragments",
    "export_marks",
    "export_report",
    "label_sounds",
]
