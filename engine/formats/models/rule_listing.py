"""A model's rules as JSON and as CSV."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from ...core.rule import Condition, Rule
from ...model import Model
from ..tables.csv_out import csv_rows

_COLUMNS = (
    "label",
    "rule",
    "text",
    "required",
    "forbidden",
    "support",
    "precision",
    "examples",
    "concepts",
    "measured_on",
    "marks",
    "without_negatives",
)
_MEASURED_ON = "training"


def rules_as_json(model: Model) -> dict[str, Any]:
    """Return each label's rules, the rules that are switched off, and the concepts that any of them use."""
    used = {concept for rule in model.rules for concept in rule.concepts}
    return {
        "labels": {
            label: [_rule_as_json(rule) for rule in model.rules.in_force(label)] for label in model.labels
        },
        "switched_off": [
            {"label": rule.label, **_rule_as_json(rule)} for rule in model.rules if not rule.enabled
        ],
        "without_negatives": [label for label in model.labels if label in model.without_negatives],
        "concepts": {
            concept.id: {
                "description": concept.description,
                "label": concept.label,
                "name": concept.name,
                "note": concept.note,
                "marks": concept.marks,
                "song": concept.song,
            }
            for concept in model.concepts.values()
            if concept.id in used
        },
    }


def _rule_as_json(rule: Rule) -> dict[str, Any]:
    conditions = [_condition_as_json(condition) for condition in rule.conditions]
    return {
        "id": rule.id,
        "text": rule.text,
        "support": rule.support,
        "precision": rule.precision,
        "measured_on": _MEASURED_ON,
        "marks": rule.marks,
        "conditions": conditions,
    }


def _condition_as_json(condition: Condition) -> dict[str, Any]:
    """Return a condition's concept and whether it is present, and any other field that is not the default."""
    defaults = asdict(Condition(condition.concept))
    extras = {key: value for key, value in asdict(condition).items() if value != defaults[key]}
    return {"concept": condition.concept, "present": condition.present, **extras}


def write_rules_csv(model: Model, path: Path, labels: Sequence[str] | None = None) -> None:
    """Write a row for each rule that is switched on, for some labels or for all."""
    for label in labels or ():
        model.check_label(label)
    with csv_rows(path, _COLUMNS) as write:
        for rule in model.rules:
            if rule.enabled and (labels is None or rule.label in labels):
                write(_csv_row(model, rule))


def _csv_row(model: Model, rule: Rule) -> tuple[object, ...]:
    label = str(rule.label)
    return (
        label,
        rule.id,
        rule.text,
        _concept_ids(rule, present=True),
        _concept_ids(rule, present=False),
        rule.support,
        round(rule.precision, 4),
        model.examples[label],
        "; ".join(model.concepts[concept].title for concept in rule.concepts),
        _MEASURED_ON,
        ";".join(rule.marks),
        int(label in model.without_negatives),
    )


def _concept_ids(rule: Rule, *, present: bool) -> str:
    """Return the ids of the concepts that a rule requires, or that it forbids, between semicolons."""
    conditions = [condition for condition in rule.conditions if condition.present == present]
    return ";".join(dict.fromkeys(id_ for condition in conditions for id_ in condition.concepts))
