"""Scoring rules: cross-validation, baselines, and what differs between two models.

The window and the command line call only the names that are listed here.
"""

from .cross_validation import evaluate
from .default_grouping import origin_columns
from .held_out import held_out_scores
from .model_comparison import LabelChange, compare_models
from .outcomes import Outcome, held_out_outcomes
from .scored_method import method_to_score

__all__ = [
    "LabelChange",
    "Outcome",
    "compare_models",
    "evaluate",
    "held_out_outcomes",
    "held_out_scores",
    "method_to_score",
    "origin_columns",
]
