"""Running a command line in the current folder, and reading all that it printed and wrote."""

import csv
import json
import re
import shlex
from pathlib import Path

import openpyxl

from support.commands import run

PRINTS_FACTS = ("models", "redo", "settings", "undo")
"""These have no --json, so their text is the only view of what a project holds."""
KEYED_BY_DATA = ("altered", "concepts", "damaged", "labels", "sample_rates", "sites", "thresholds")
"""The keys of these JSON objects are labels, paths and the like, and no part of the format."""
_MOMENT = re.compile(r"\d{4}-\d\d-\d\d \d\d:\d\d \w+")


def outputs_of(line):
    """By name: the JSON that was printed, and each file at ``--out``, with a table as a list of rows."""
    words = shlex.split(line)
    printed, found = run(*words).stdout, {}
    if "--json" in words:
        found["printed"] = json.loads(printed)
    elif words[0] in PRINTS_FACTS:
        found["printed"] = _MOMENT.sub("(when)", printed)
    if "--out" in words:
        out = Path(words[words.index("--out") + 1])
        for path in sorted(out.rglob("*")) if out.is_dir() else [out]:
            if path.is_file() and ".progress" not in path.parts:
                found |= read_output(path)
    return _without_place(found)


def read_output(path):
    name = path.as_posix()
    if path.suffix == ".json":
        return {name: json.loads(path.read_text("utf-8"))}
    if path.suffix == ".xlsx":
        sheets = openpyxl.load_workbook(path)
        return {f"{name}, {sheet.title}": [list(row) for row in sheet.values] for sheet in sheets}
    if path.suffix in (".csv", ".txt"):
        with path.open(encoding="utf-8-sig", newline="") as file:
            return {name: list(csv.reader(file, delimiter="," if path.suffix == ".csv" else "\t"))}
    if path.suffix == ".arff":
        return {name: [[line] for line in path.read_text("utf-8").splitlines() if line.startswith("@")]}
    return {name: None}


def _without_place(value):
    """A path in the current folder becomes relative, with forward slashes."""
    if isinstance(value, dict):
        return {key: _without_place(each) for key, each in value.items()}
    if isinstance(value, list):
        return [_without_place(each) for each in value]
    if isinstance(value, str) and (here := str(Path.cwd())) in value:
        return value.replace(here, ".").replace("\\", "/")
    return value


def layout_of(outputs):
    """The keys of each JSON output, and the columns of each table. Of another file, only that it is there."""
    layout = {}
    for name, content in outputs.items():
        if isinstance(content, dict):
            layout[name] = {"keys": sorted(set(_keys(content)))}
        elif isinstance(content, list) and not name.endswith((".labels.txt", ".arff")):
            layout[name] = {"columns": content[0]}
        else:
            layout[name] = {}
    return layout


def _keys(value, path=""):
    if isinstance(value, list):
        for each in value:
            yield from _keys(each, f"{path}[]")
    elif isinstance(value, dict):
        for key, each in value.items():
            inner = f"{path}.*" if path in KEYED_BY_DATA else f"{path}.{key}".removeprefix(".")
            yield inner
            yield from _keys(each, inner)


def broken_layout(released, today):
    """A new column must come last, since a program may read them by number."""
    for name, old in released.items():
        if name not in today:
            yield f"{name} is gone"
            continue
        keys, columns = today[name].get("keys", []), today[name].get("columns", [])
        yield from (f"{name}: the key {key} is gone" for key in old.get("keys", ()) if key not in keys)
        for place, column in enumerate(old.get("columns", ())):
            if column not in columns:
                yield f"{name}: the column {column} is gone"
            elif columns[place : place + 1] != [column]:
                yield f"{name}: the column {column} has moved from {place + 1} to {columns.index(column) + 1}"
