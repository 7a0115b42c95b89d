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

from ...catalogue import CATALOGUE, GIVEN, PLAIN_TRAINING, Method, choose_method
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

FORMAT = "earmark-model"
VERSION = 5
_JSON_MEMBER = "model.json"
_NPZ_MEMBER = "model.npz"
_DAMAGE = (
    *(ValueError, KeyError, TypeError, AttributeError, IndexError, RecursionError),
    *(ArithmeticError, MemoryError, RuntimeError, EOFError, TokenError, SyntaxError),
    *(zipfile.BadZipFile, zlib.error, lzma.LZMAError),
)
"""What the parsers and the checks raise for a file that is damaged."""
Detectors = Mapping[str, ConceptDetector]
"""A model's concept detectors, by id."""


def save_model(model: Model, path: Path) -> None:
    """Write a model's description to ``path`` as JSON, and its arrays to the NPZ beside it."""
    description, arrays = _encode(model)
    write_file(path.with_suffix(".npz"), arrays)
    write_file(path, description)


def pack_model(model: Model, path: Path) -> None:
    """Write a model as one zip file that holds its description and its arrays."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in zip((_JSON_MEMBER, _NPZ_MEMBER), _encode(model), strict=True):
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    write_file(path, packed.getvalue())


def load_model(path: Path, edits: Edits | None = None, detectors: Detectors | None = None) -> Model:
    """Read what `save_model` or `pack_model` wrote.

    For a model that is not packed, ``edits`` are applied to the description, and ``detectors`` that were
    loaded from it before spare reading the arrays again.
    """
    try:
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                read_arrays = partial(_read_member, path, archive, _NPZ_MEMBER)
                return _decode(path, _read_member(path, archive, _JSON_MEMBER), read_arrays)
        read_arrays = partial(_read_file, path.with_suffix(".npz"))
        return _decode(path, _read_file(path), read_arrays, edits=edits, detectors=detectors)
    except OSError as error:
        raise InputError(error.filename or path, f"cannot be opened: {os_cause(error)}") from error
    except _DAMAGE as error:
        raise InputError(path, f"is damaged, or is not an Earmark model ({error})") from error


def _read_member(path: Path, archive: zipfile.ZipFile, name: str) -> bytes:
    size = archive.getinfo(name).file_size
    _check_part_size(path, name, size)
    with archive.open(name) as member:
        return member.read(size)  # Asked for everything, zipfile would unpack past the size that it states.


def _read_file(path: Path) -> bytes:
    _check_part_size(path, path.name, path.stat().st_size)
    return path.read_bytes()


def _check_part_size(path: Path, name: str, size: int) -> None:
    if name.endswith(".npz"):
        check_size(path, size, limits.MODEL_BYTES, "a model's arrays")
    else:
        check_size(path, size, limits.MARKUP_BYTES, "a model's description")


def describe_model(model: Model) -> dict[str, Any]:
    """Return everything about a model except its detectors' arrays, as its JSON file holds it."""
    names = {entry.factory: name for name, entry in CATALOGUE["concepts"].items()}
    return {
        "format": FORMAT,
        "version": VERSION,
        "written_by": earmark_version(),
        "method": asdict(model.method),
        "recordings": model.recordings,
        "clip_s": model.clip_s,
        "detectors": [
            {"id": id_, "name": names[type(detector)], "settings": detector.get_params()}
            for id_, detector in model.bank.detectors.items()
        ],
        "labels": [
            {
                "name": label,
                "examples": count,
                "altered": model.altered.get(label),
                "without_negatives": label in model.without_negatives,
            }
            for label, count in model.examples.items()
        ],
        "concepts": [
            {**vars(concept), "shape": shape_as_json(model.bank.shapes[id_])}
            for id_, concept in model.concepts.items()
        ],
        "rules": [{**vars(rule), "conditions": list(map(vars, rule.conditions))} for rule in model.rules],
    }


def _encode(model: Model) -> tuple[bytes, bytes]:
    """Return the bytes of a model's JSON file and of its NPZ file."""
    arrays = io.BytesIO()
    learnt: dict[str, Any] = {
        f"{id_}.{name}": array
        for id_, detector in model.bank.detectors.items()
        for name, array in detector.arrays().items()
    }
    np.savez(arrays, **learnt)
    return json.dumps(describe_model(model), indent=1, ensure_ascii=False).encode(), arrays.getvalue()


def _decode(
    path: Path,
    text: bytes,
    read_arrays: Callable[[], bytes],
    *,
    edits: Edits | None = None,
    detectors: Detectors | None = None,
) -> Model:
    """Build a model from its JSON, in any version. A fault raises `InputError` or one of `_DAMAGE`."""
    description = json.loads(text)
    if description["format"] != FORMAT:
        raise ValueError("its format is another")
    if description["version"] > VERSION:
        raise InputError(path, "was saved by a newer Earmark; upgrade to use it")
    method = choose_method(**{"training": PLAIN_TRAINING, **description["method"]})  # New in version 5.
    single_detector = description["version"] < 3
    if single_detector:
        _upgrade_single_detector(description, method)
    if not detectors:
        listed = description["detectors"]
        arrays = _load_arrays(path, read_arrays())
        detectors = _restore_detectors(listed, arrays, prefixed=not single_detector)
    _check_detectors(detectors, method, concepts=len(description["concepts"]) if single_detector else None)
    if edits:
        description = with_edits(description, edits)
    return _model_from_json(description, method, detectors)


def _upgrade_single_detector(description: dict[str, Any], method: Method) -> None:
    """Bring a description of version 1 or 2 up to date. Its concepts are the columns of its one detector."""
    description["detectors"] = [
        {"id": "D1", "name": method.concepts, "settings": method.settings_of("concepts")}
    ]
    for column, concept in enumerate(description["concepts"]):
        concept["shape"] = {"detector": "D1", "column": column}


def _check_detectors(detectors: Detectors, method: Method, concepts: int | None) -> None:
    """Check that each detector takes the method's features, and has ``concepts`` concepts if given."""
    if method.features == GIVEN:
        features = next(iter(detectors.values())).shape[1]
    else:
        features = method.file_extractor().width
    for detector in detectors.values():
        if detector.shape[1] != features or concepts not in (None, detector.shape[0]):
            raise ValueError("its arrays belong to another model")


def _model_from_json(description: dict[str, Any], method: Method, detectors: Detectors) -> Model:
    """Build a model around its detectors, checking that its concepts, labels and rules fit together."""
    concepts = [_concept_from_json(concept) for concept in description["concepts"]]
    shapes = {str(concept["id"]): shape_from_json(concept["shape"]) for concept in description["concepts"]}
    check_shapes(shapes, detectors)
    examples = {str(label["name"]): int(label["examples"]) for label in description["labels"]}
    altered = {
        str(label["name"]): str(label["altered"]) for label in description["labels"] if label.get("altered")
    }
    without_negatives = frozenset(  # Before version 5 it shows only where every recording had the label.
        str(label["name"])
        for label in description["labels"]
        if label.get("without_negatives", 0 < label["examples"] == description["recordings"])
    )
    rules = [_rule_from_json(rule) for rule in description["rules"]]
    if not all(rule.conditions and rule.label in examples for rule in rules):
        raise ValueError("a label or a rule's conditions are missing")
    if len({rule.id for rule in rules}) < len(rules) or len(shapes) < len(concepts):
        raise ValueError("two rules or two concepts have the same id")
    clip_s = None if description.get("clip_s") is None else float(description["clip_s"])
    if clip_s is not None and not 0 < clip_s < np.inf:
        raise ValueError("its clips have no length")
    empty = Model(
        method=method,
        classifier=RuleModel(ConceptBank(detectors, {}), {}, (), RuleSet()),
        concepts={},
        examples=examples,
        recordings=int(description["recordings"]),
        altered=altered,
        clip_s=clip_s,
        without_negatives=without_negatives,
    )
    return empty.revised(concepts=concepts, bank=ConceptBank(detectors, shapes), rules=rules)


def _load_arrays(path: Path, content: bytes) -> dict[str, np.ndarray]:
    """Return the arrays in the bytes of an NPZ file, once their unpacked size has been checked."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        _check_part_size(path, _NPZ_MEMBER, sum(member.file_size for member in archive.infolist()))
    with np.load(io.BytesIO(content), allow_pickle=False) as npz:
        return {name: npz[name] for name in npz.files}


def _restore_detectors(
    listed: list[dict[str, Any]], arrays: dict[str, np.ndarray], *, prefixed: bool
) -> Detectors:
    """Rebuild the listed detectors. If ``prefixed``, each array's name starts with its detector's id."""
    if not listed or not all(np.isfinite(array).all() for array in arrays.values()):
        raise ValueError("its arrays are missing, or hold values that are not numbers")
    detectors = {}
    for entry in listed:
        prefix = f"{entry['id']}." if prefixed else ""
        learnt = {
            name.removeprefix(prefix): array for name, array in arrays.items() if name.startswith(prefix)
        }
        method = choose_method(features=GIVEN, concepts=entry["name"], settings=entry["settings"])
        detectors[str(entry["id"])] = method.detector().restore(learnt)
    return detectors


def _concept_from_json(concept: dict[str, Any]) -> Concept:
    label = concept.get("label")
    return Concept(
        id=str(concept["id"]),
        description=str(concept["description"]),
        label=None if label is None else str(label),
        name=str(concept.get("name", "")),
        note=str(concept.get("note", "")),
        noise=bool(concept.get("noise")),
        pinned=bool(concept.get("pinned")),
        edited=bool(concept.get("edited")),
        song=str(concept.get("song", "")),
    )


def _rule_from_json(rule: dict[str, Any]) -> Rule:
    # Condition(**...) refuses keys that it does not know, so a richer condition is never read as a plain one.
    conditions = tuple(Condition(**condition) for condition in rule["conditions"])
    return Rule(
        id=str(rule["id"]),
        label=rule["label"],
        conditions=conditions,
        support=int(rule["support"]),
        precision=float(rule["precision"]),
        enabled=bool(rule.get("enabled", True)),
        pinned=bool(rule.get("pinned")),
        edited=bool(rule.get("edited")),
    )
