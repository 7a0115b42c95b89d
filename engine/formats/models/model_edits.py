"""A person's changes to a saved model, part by part, so that its files are written only once."""

import json
from collections.abc import Mapping
from typing import Any

from ...core.ids import id_number

Edits = Mapping[tuple[str, str], str | None]
"""By (part, id): the JSON that takes the place of that part of the description, or None to remove it."""
_LISTS_WITH_IDS = ("concepts", "rules")
_LABELS = ("labels", "")
"""The key of the list of labels, which is replaced as a whole."""


def edits_between(old: dict[str, Any], new: dict[str, Any]) -> Edits:
    """Return the edits that turn one description of a model into another."""
    before, after = _parts(old), _parts(new)
    return {
        key: json.dumps(after[key], ensure_ascii=False) if key in after else None
        for key in before | after
        if before.get(key) != after.get(key)
    }


def with_edits(description: dict[str, Any], edits: Edits) -> dict[str, Any]:
    """Return a model's description with edits applied. New concepts and rules come last, in order of id."""
    parts = _parts(description)
    for key in sorted(edits, key=lambda key: id_number(key[1])):
        parts[key] = json.loads(edits[key] or "null")
    edited = {**description, "labels": parts[_LABELS]}
    for name in _LISTS_WITH_IDS:
        edited[name] = [entry for (part, _), entry in parts.items() if part == name and entry]
    return edited


def _parts(description: dict[str, Any]) -> dict[tuple[str, str], Any]:
    """Return each concept, each rule and the list of labels, by the key that `Edits` uses for it."""
    parts = {(name, str(entry["id"])): entry for name in _LISTS_WITH_IDS for entry in description[name]}
    return {**parts, _LABELS: description["labels"]}
