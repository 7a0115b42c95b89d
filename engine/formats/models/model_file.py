"""Models as JSON plus NPZ: side by side in a project, or zipped into one file to pass on.

Nothing is unpickled, and methods are looked up by name in the catalogue, so a model cannot run code.
"""

import io
import json
import lzma
import zipfile
import zlib
from collections.abc import Callable, Mapping
from dataclasses import asdict
from functools import partial
from pathlib import Path
from tokenize import TokenError
from typing import Any

import numpy as np

from ...catalogue import CATALOGUE, GIVEN, choose_method
from ...classifier.rule_model import RuleModel
from ...concepts.bank import ConceptBank
from ...concepts.detector import ConceptDetector
from ...core.concept import Concept
from ...core.errors import InputError, os_cause
from ...core.rule import Condition, Rule, RuleSet
from ...model import Model
from ...runtime import limits
from ...runtime.atomic_files import write_file
from ...runtime.limits import check_size
from ...runtime.version import earmark_version
from .model_edits import Edits, with_edits
from .shape_json import check_shapes, shape_as_json, shape_from_json

FORMAT, VERSION = "earmark-model", 4
_MEMBERS = ("model.json", "model.npz")
_DAMAGE = (
    *(ValueError, KeyError, TypeError, AttributeError, IndexError, RecursionError),
    *(ArithmeticError, MemoryError, RuntimeError, EOFError, TokenError, SyntaxError),
    *(zipfile.BadZipFile, zlib.error, lzma.LZMAError),
)
Detectors = Mapping[str, ConceptDetector]


def save_model(model: Model, path: Path) -> None:
    """Write ``path`` (JSON) and the NPZ beside it."""
    description, arrays = _encode(model)
    write_file(path.with_suffix(".npz"), arrays)
    write_file(path, description)


def pack_model(model: Model, path: Path) -> None:
    """Write one zip file that holds both parts."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in zip(_MEMBERS, _encode(model), strict=True):
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    write_file(path, packed.getvalue())


def load_model(path: Path, edits: Edits | None = None, detectors: Detectors | None = None) -> Model:
    """Read what `save_model` or `pack_model` wrote. ``detectors`` are its own, if they are at hand."""
    try:
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                text, arrays = (partial(_member, path, archive, name) for name in _MEMBERS)
                return _decode(path, text(), arrays, {}, None)
        arrays = partial(_whole, path.with_suffix(".npz"))
        return _decode(path, _whole(path), arrays, edits or {}, detectors)
    except OSError as error:
        raise InputError(error.filename or path, f"cannot be opened: {os_cause(error)}") from error
    except _DAMAGE as error:
        raise InputError(path, f"is damaged, or is not an Earmark model ({error})") from error


def _member(path: Path, archive: zipfile.ZipFile, name: str) -> bytes:
    _check_part(path, name, size := archive.getinfo(name).file_size)
    with archive.open(name) as member:
        return member.read(size)  # Asked for everything, zipfile would unpack past the size that it states.


def _whole(path: Path) -> bytes:
    _check_part(path, path.name, path.stat().st_size)
    return path.read_bytes()


def _check_part(path: Path, name: str, size: int) -> None:
    if name.endswith(".npz"):
        check_size(path, size, limits.MODEL_BYTES, "a model's arrays")
    else:
        check_size(path, size, limits.MARKUP_BYTES, "a model's description")


def describe_model(model: Model) -> dict[str, Any]:
    names = {entry.factory: name for name, entry in CATALOGUE["concepts"].items()}
    return {
        "format": FORMAT,
        "version": VERSION,
        "written_by": earmark_version(),
        "method": asdict(model.method),
        "recordings": model.recordings,
        "clip_s": model.clip_s,
        "detectors": [
            {"id": id_, "name": names[type(its)], "settings": its.get_params()}
            for id_, its in model.bank.detectors.items()
        ],
        "labels": [
            {"name": label, "examples": count, "altered": model.altered.get(label)}
            for label, count in model.examples.items()
        ],
        "concepts": [
            {**vars(concept), "shape": shape_as_json(model.bank.shapes[id_])}
            for id_, concept in model.concepts.items()
        ],
        "rules": [{**vars(rule), "conditions": [vars(c) for c in rule.conditions]} for rule in model.rules],
    }


def _encode(model: Model) -> tuple[bytes, bytes]:
    arrays = io.BytesIO()
    learnt: dict[str, Any] = {
        f"{id_}.{name}": array
        for id_, its in model.bank.detectors.items()
        for name, array in its.arrays().items()
    }
    np.savez(arrays, **learnt)
    return json.dumps(describe_model(model), indent=1, ensure_ascii=False).encode(), arrays.getvalue()


def _decode(
    path: Path, text: bytes, read_arrays: Callable[[], bytes], edits: Edits, detectors: Detectors | None
) -> Model:
    description = json.loads(text)
    if description["format"] != FORMAT:
        raise ValueError("its format is another")
    if description["version"] > VERSION:
        raise InputError(path, "was saved by a newer Earmark; upgrade to use it")
    method = choose_method(**description["method"])
    if old := description["version"] < 3:
        # There was one detector, and the concepts were its columns.
        description["detectors"] = [
            {"id": "D1", "name": method.concepts, "settings": method.settings_of("concepts")}
        ]
        for column, concept in enumerate(description["concepts"]):
            concept["shape"] = {"detector": "D1", "column": column}
    detectors = detectors or _detectors(path, description["detectors"], read_arrays(), prefixed=not old)
    features = (
        next(iter(detectors.values())).shape[1] if method.features == GIVEN else method.file_extractor().width
    )
    if any(
        its.shape[1] != features or (old and its.shape[0] != len(description["concepts"]))
        for its in detectors.values()
    ):
        raise ValueError("its arrays belong to another model")

    description = with_edits(description, edits) if edits else description
    concepts = [_concept(concept) for concept in description["concepts"]]
    shapes = {str(concept["id"]): shape_from_json(concept["shape"]) for concept in description["concepts"]}
    check_shapes(shapes, detectors)
    examples = {str(label["name"]): int(label["examples"]) for label in description["labels"]}
    altered = {
        str(label["name"]): str(label["altered"]) for label in description["labels"] if label.get("altered")
    }
    rules = [_rule(rule) for rule in description["rules"]]
    if not all(rule.conditions and rule.label in examples for rule in rules):
        raise ValueError("a label or a rule's conditions are missing")
    if len({rule.id for rule in rules}) < len(rules) or len(shapes) < len(concepts):
        raise ValueError("two rules or two concepts have the same id")
    clip_s = None if description.get("clip_s") is None else float(description["clip_s"])
    if clip_s is not None and not 0 < clip_s < np.inf:
        raise ValueError("its clips have no length")
    empty = Model(
        method,
        RuleModel(ConceptBank(detectors, {}), {}, (), RuleSet()),
        {},
        examples,
        int(description["recordings"]),
        altered,
        clip_s=clip_s,
    )
    return empty.revised(concepts=concepts, bank=ConceptBank(detectors, shapes), rules=rules)


def _detectors(path: Path, listed: list[dict[str, Any]], packed: bytes, *, prefixed: bool) -> Detectors:
    with zipfile.ZipFile(io.BytesIO(packed)) as archive:
        _check_part(path, _MEMBERS[1], sum(member.file_size for member in archive.infolist()))
    with np.load(io.BytesIO(packed), allow_pickle=False) as npz:
        arrays = {name: npz[name] for name in npz.files}
    if not listed or not all(np.isfinite(array).all() for array in arrays.values()):
        raise ValueError("its arrays are missing, or hold values that are not numbers")
    detectors = {}
    for each in listed:
        prefix = f"{each['id']}." if prefixed else ""
        own = {name.removeprefix(prefix): array for name, array in arrays.items() if name.startswith(prefix)}
        detectors[str(each["id"])] = (
            choose_method(GIVEN, each["name"], None, each["settings"]).detector().restore(own)
        )
    return detectors


def _concept(concept: dict[str, Any]) -> Concept:
    label = concept.get("label")
    return Concept(
        str(concept["id"]),
        str(concept["description"]),
        None if label is None else str(label),
        str(concept.get("name", "")),
        str(concept.get("note", "")),
        **{key: bool(concept.get(key)) for key in ("noise", "pinned", "edited")},
    )


def _rule(rule: dict[str, Any]) -> Rule:
    # Condition(**...) refuses keys that it does not know, so a richer condition is never read as a plain one.
    conditions = tuple(Condition(**condition) for condition in rule["conditions"])
    marks = (bool(rule.get("enabled", True)), bool(rule.get("pinned")), bool(rule.get("edited")))
    return Rule(
        str(rule["id"]), rule["label"], conditions, int(rule["support"]), float(rule["precision"]), *marks
    )
