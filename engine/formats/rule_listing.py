"""A model's rules as JSON and as CSV."""

from pathlib import Path
from typing import Any

from ..core.rule import Rule
from ..model import Model
from .csv_out import csv_rows

_COLUMNS = ("label", "rule", "text", "required", "forbidden", "support", "precision", "examples", "concepts")


def rules_as_json(model: Model) -> dict[str, Any]:
    used = {condition.concept for rule in model.rules for condition in rule.conditions}
    return {
        "labels": {
            label: [_as_json(rule) for rule in model.rules.for_label(label)] for label in model.labels
        },
        "concepts": {c.id: {"description": c.description} for c in model.concepts.values() if c.id in used},
    }


def _as_json(rule: Rule) -> dict[str, Any]:
    conditions = [{"concept": c.concept, "present": c.present} for c in rule.conditions]
    return {
        "id": rule.id,
        "text": rule.text,
        "support": rule.support,
        "precision": rule.precision,
        "conditions": conditions,
    }


def write_rules_csv(model: Model, path: Path) -> None:
    with csv_rows(path, _COLUMNS) as write:
        for rule in model.rules:
            label = str(rule.label)
            required, forbidden = (
                ";".join(c.concept for c in rule.conditions if c.present == wanted)
                for wanted in (True, False)
            )
            described = "; ".join(
                f"{c.concept}: {model.concepts[c.concept].description}" for c in rule.conditions
            )
            figures = (rule.support, round(rule.precision, 4), model.examples[label])
            write((label, rule.id, rule.text, required, forbidden, *figures, described))
