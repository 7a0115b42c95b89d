"""Taking a person's work from one model into the next."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import scipy

from ...catalogue import Method
from ...classifier.carried_over import CarriedOver
from ...concepts.shapes import Ball, Shape
from ...core.box import Box
from ...core.concept import Concept
from ...core.errors import DataError
from ...core.grading import fires
from ...core.ids import fresh_ids, id_number
from ...core.rule import renamed
from ...findings.findings import Findings
from ...model import Model
from ...project.project_folder import ProjectFolder
from ...runtime.phrases import first_few
from ...runtime.progress import Progress
from .analysis import Analysis, analyse

_SAME_BOX = 0.3  # The intersection over union from which two boxes are taken for one sound.
_SAME_CONCEPT = 0.5  # The share of two concepts' members that they must have in common.
_FEWEST_COMPARED = 3  # A concept with fewer members is known by the sounds that come nearest.


def what_stays(earlier: Model | None, method: Method, label: str | None = None) -> CarriedOver:
    """Pinned rules and concepts, and noise. With a ``label``, also whatever is not that label's."""
    if earlier is None or not (
        label or _is_personal(earlier) or earlier.clusters or earlier.method == method
    ):
        return CarriedOver()
    rules = [rule for rule in earlier.rules if rule.pinned or label not in (None, rule.label)]
    settled = {concept for rule in rules if rule.pinned for concept in rule.concepts}
    settled |= {id_ for id_, concept in earlier.concepts.items() if concept.pinned or concept.noise}
    taken = frozenset([*earlier.concepts, *(rule.id for rule in earlier.rules)])
    if not earlier.method.measures_like(method):
        if settled:
            raise DataError(
                "these concepts are pinned, in a pinned rule or marked as noise, and cannot stay as they "
                f"are under other features or another {' or '.join(method.rescaling) or 'scale'}: "
                f"{first_few(sorted(settled, key=id_number))}; "
                "keep those settings, or release the concepts first"
            )
        return CarriedOver(taken=taken)
    wanted = settled | {concept for rule in rules for concept in rule.concepts}
    made_for = {
        id_: concept.label
        for id_, concept in earlier.concepts.items()
        if id_ in wanted or label not in (None, concept.label)
    }
    noise = frozenset(id_ for id_ in made_for if earlier.concepts[id_].noise)
    return CarriedOver(earlier.bank.only(made_for), made_for, rules, frozenset(settled), noise, taken)


def inherit(
    project: ProjectFolder, new: Analysis, earlier: Model | Analysis, kept: CarriedOver, progress: Progress
) -> Model:
    """A new concept or rule that is an old one over again takes its id, name and note.

    An old concept with a name or a note that has no such heir stays in the model. So do the clusters,
    for as long as most recordings have no complete list.
    """
    model, old = new.model, earlier.model if isinstance(earlier, Analysis) else earlier
    gone = [concept for concept in old.concepts.values() if concept.id not in kept.made_for]
    fresh = [concept for concept in model.concepts.values() if concept.id not in kept.made_for]
    same_features = old.method.measures_like(model.method)
    if not same_features:
        gone = [concept for concept in gone if concept.name or concept.note]
    if isinstance(earlier, Analysis):
        matches = earlier.findings.matches
    elif same_features:
        matches = new.store.match(old.bank.only(concept.id for concept in gone), progress)
    else:
        matches = _translated(project, old, new, [concept.id for concept in gone], progress)
    forebears = _forebears(gone, matches, fresh, new.findings.matches)

    numbers = fresh_ids("C", kept.taken)
    ids = {c.id: forebears[c.id].id if c.id in forebears else next(numbers) for c in fresh}
    concepts = [
        replace(c, id=its.id, name=its.name, note=its.note)
        if (its := forebears.get(c.id))
        else replace(c, id=ids.get(c.id, c.id))
        for c in model.concepts.values()
    ]
    shapes: dict[str, Shape] = {ids.get(id_, id_): shape for id_, shape in model.bank.shapes.items()}
    unchecked = np.mean([not recording.complete for recording in new.dataset.recordings])
    clusters = old.clusters if unchecked > 0.5 else {}
    for orphan in (c for c in gone if (c.name or c.note or c.id in clusters) and c.id not in shapes):
        shape = (
            old.bank.shapes[orphan.id]
            if same_features
            else _enclosing(new.findings, matches[orphan.id], progress)
        )
        if shape:
            concepts.append(orphan)
            shapes[orphan.id] = shape
        else:
            progress.warn(f"none of the sounds of {orphan.title} is found now; it stays in the earlier model")

    rules, numbers, staying = [], fresh_ids("R", kept.taken), {rule.id for rule in kept.rules}
    known = {(rule.label, rule.conditions): rule.id for rule in old.rules if rule.id not in staying}
    for rule in model.rules:
        if rule.id not in staying:
            rule = renamed(rule, ids)
            rule = replace(rule, id=known.pop((rule.label, rule.conditions), None) or next(numbers))
        rules.append(rule)
    concepts.sort(key=lambda concept: id_number(concept.id))
    return model.revised(concepts=concepts, bank=model.bank.with_shapes(shapes), rules=rules)


def _is_personal(model: Model) -> bool:
    return any(c.name or c.note or c.pinned or c.noise for c in model.concepts.values()) or any(
        rule.pinned for rule in model.rules
    )


def _forebears(
    old: list[Concept],
    old_matches: Mapping[str, np.ndarray],
    new: list[Concept],
    new_matches: Mapping[str, np.ndarray],
) -> dict[str, Concept]:
    """By new concept id, the old concept with much the same members."""
    if not old or not new:
        return {}
    before, after = _membership(old, old_matches), _membership(new, new_matches)
    shared = (before @ after.T).toarray()
    share = shared / np.maximum(before.sum(axis=1)[:, None] + after.sum(axis=1) - shared, 1)
    related = np.array(
        [[a.label == b.label or (a.label is None and bool(a.name or a.note)) for b in new] for a in old]
    )
    share *= related & (share >= _SAME_CONCEPT)
    # Among equals, the order of the ids decides, so that learning the same thing twice changes nothing.
    order = 1e-6 * np.square(np.arange(len(old))[:, None] / len(old) - np.arange(len(new)) / len(new))
    pairs = zip(*scipy.optimize.linear_sum_assignment(order - share), strict=True)
    return {new[column].id: old[row] for row, column in pairs if share[row, column]}


def _membership(concepts: list[Concept], matches: Mapping[str, np.ndarray]) -> "scipy.sparse.csr_array":
    rows = []
    for its in (matches[concept.id] for concept in concepts):
        members = np.flatnonzero(fires(its))
        rows.append(
            members
            if len(members) >= _FEWEST_COMPARED
            else np.argsort(-its, kind="stable")[:_FEWEST_COMPARED]
        )
    starts = np.cumsum([0, *map(len, rows)])
    return scipy.sparse.csr_array(
        (np.ones(starts[-1]), np.concatenate(rows), starts), (len(rows), len(matches[concepts[0].id]))
    )


def _translated(
    project: ProjectFolder, old: Model, new: Analysis, ids: list[str], progress: Progress
) -> dict[str, np.ndarray]:
    """Old concepts' matches, given to the sounds that other features find in the same places."""
    if not ids:
        return {}
    before, store = analyse(project, old, progress).findings, new.store
    matches = {id_: np.zeros(len(store), np.float32) for id_ in ids}
    for id_ in ids:
        members = before.members[id_]
        rows, boxes = members.rows, members.boxes
        for row in np.unique(rows).tolist():
            recording_id = before.store.recording_ids[row]
            if (bags := store.bags_of(recording_id)) is not None:
                instances = _same_sounds(boxes[rows == row], bags.boxes)
                found = instances >= 0
                numbers = store.number(recording_id, 0) + instances[found]
                matches[id_][numbers] = members.matches[rows == row][found]
    return matches


def _same_sounds(old: np.ndarray, new: np.ndarray) -> np.ndarray:
    """For each of one recording's boxes as found one way, return its row as found another way, or -1."""
    rows = np.full(len(old), -1)
    if not len(new):
        return rows
    for at, box in enumerate(old):
        fit, _ = Box(*map(float, box)).overlaps(new)
        if fit.max() >= _SAME_BOX:
            rows[at] = fit.argmax()
    return rows


def _enclosing(findings: Findings, matches: np.ndarray, progress: Progress) -> Ball | None:
    """A ball around the middle of some sounds, which holds as many as there are of them."""
    if not (count := int(fires(matches).sum())):
        return None
    points = findings.points(progress)
    centre = points[fires(matches)].mean(axis=0)
    distances = np.sort(np.linalg.norm(points - centre, axis=1))
    return Ball.around(findings.model.space, centre, distances[count - 1 : count + 1].mean())
