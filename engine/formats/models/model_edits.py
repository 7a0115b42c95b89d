"""A person's changes to a saved model, part by part, so that its files are written only once."""

import json
from collections.abc import Mapping
from typing import Any

from ...core.ids import id_number

Edits = Mapping[tuple[str, str], str | None]
"""By (part, id): the JSON that takes the place of that part of the description, or None to remove it."""
_LISTS = ("concepts", "rules")
_LABELS = ("labels", "")


def edits_between(old: dict[str, Any], new: dict[str, Any]) -> Edits:
    before, after = _parts(old), _parts(new)
    return {
        key: json.dumps(after[key], ensure_ascii=False) if key in after else None
        for key in before | after
        if before.get(key) != after.get(key)
    }


def with_edits(description: dict[str, Any], edits: Edits) -> dict[str, Any]:
    parts = _parts(description)
    for key in sorted(edits, key=lambda key: id_number(key[1])):
        parts[key] = json.loads(edits[key] or "null")
    lists = {name: [its for (part, _), its in parts.items() if part == name and its] for name in _LISTS}
    return {**description, **lists, "labels": parts[_LABELS]}


def _parts(description: dict[str, Any]) -> dict[tuple[str, str], Any]:
    parts = {(name, str(each["id"])): each for name in _LISTS for each in description[name]}
    return {**parts, _LABELS: description["labels"]}
