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
)
_MEASURED_ON = "training"


def rules_as_json(model: Model) -> dict[str, Any]:
    used = {concept for rule in model.rules for concept in rule.concepts}
    return {
        "labels": {label: [_as_json(rule) for rule in model.rules.in_force(label)] for label in model.labels},
        "switched_off": [{"label": rule.label, **_as_json(rule)} for rule in model.rules if not rule.enabled],
        "concepts": {
            c.id: {
                "description": c.description,
                "label": c.label,
                "name": c.name,
                "note": c.note,
                "marks": c.marks,
            }
            for c in model.concepts.values()
            if c.id in used
        },
    }


def _as_json(rule: Rule) -> dict[str, Any]:
    conditions = [_condition(condition) for condition in rule.conditions]
    return {
        "id": rule.id,
        "text": rule.text,
        "support": rule.support,
        "precision": rule.precision,
        "measured_on": _MEASURED_ON,
        "marks": rule.marks,
        "conditions": conditions,
    }


def _condition(condition: Condition) -> dict[str, Any]:
    """Beyond the concept and whether it is present, only the keys that apply."""
    plain = asdict(Condition(condition.concept))
    extras = {key: value for key, value in asdict(condition).items() if value != plain[key]}
    return {"concept": condition.concept, "present": condition.present, **extras}


def write_rules_csv(model: Model, path: Path, labels: Sequence[str] | None = None) -> None:
    """The rules that are switched on, for some labels or all."""
    for label in labels or ():
        model.check_label(label)
    with csv_rows(path, _COLUMNS) as write:
        for rule in (r for r in model.rules if r.enabled and (labels is None or r.label in labels)):
            label = str(rule.label)
            required, forbidden = (
                ";".join(dict.fromkeys(n for c in rule.conditions if c.present == wanted for n in c.concepts))
                for wanted in (True, False)
            )
            described = "; ".join(model.concepts[concept].title for concept in rule.concepts)
            figures = (rule.support, round(rule.precision, 4), model.examples[label])
            write(
                (
                    label,
                    rule.id,
                    rule.text,
                    required,
                    forbidden,
                    *figures,
                    described,
                    _MEASURED_ON,
                    ";".join(rule.marks),
                )
            )
