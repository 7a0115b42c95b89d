"""How many rules a model has and what they are made of, and how far two labels have the same."""

import numpy as np

from ..classifier.rule_model import RuleModel
from ..core.recording import PRESENT
from .metrics import mean


def rule_shape(model: RuleModel) -> dict[str, float | None]:
    """Return counts and means that describe a model's concepts and rules.

    ``present`` and ``absent`` count the different concepts that one label's rules require, and forbid.
    """
    by_label = [
        [condition for rule in model.rules.in_force(label) for condition in rule.conditions]
        for label in model.labels
    ]
    required = [
        {id_ for each in conditions if each.present for id_ in each.concepts} for conditions in by_label
    ]
    forbidden = [{each.concept for each in conditions if not each.present} for conditions in by_label]
    return {
        "concepts": len(model.concept_ids),
        "concepts_used": len({concept for rule in model.rules for concept in rule.concepts}),
        "rules_per_label": len(model.rules) / len(model.labels),
        "conditions_per_rule": mean(len(rule.conditions) for rule in model.rules),
        "present": mean(map(len, required)),
        "absent": mean(map(len, forbidden)),
    }


def co_occurrence(truth: np.ndarray) -> np.ndarray:
    """Return, as (labels, labels), the share of the row's examples that have the column's label too."""
    return overlap_shares([set(np.flatnonzero(column == PRESENT).tolist()) for column in truth.T])


def rule_overlap(model: RuleModel) -> np.ndarray:
    """Return, as (labels, labels), the share of the row's rules that the column's label has too."""
    return overlap_shares(
        [{frozenset(rule.conditions) for rule in model.rules.in_force(label)} for label in model.labels]
    )


def overlap_shares(sets: list[set]) -> np.ndarray:
    """Return the share of each set that is in each other. It is NaN on the diagonal, and for an empty set."""
    table = np.array([[len(row & other) / len(row) if row else np.nan for other in sets] for row in sets])
    np.fill_diagonal(table, np.nan)
    return table
