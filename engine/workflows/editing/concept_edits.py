"""Correcting the current model's concepts.

Each change is one undoable edit, and returns the analysis as it is afterwards.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from ...concepts.clusters import split_in_two
from ...concepts.shapes import Ball, Corrected
from ...core.concept import MEMBERSHIP, Concept
from ...core.errors import DataError
from ...core.grading import fires
from ...core.ids import fresh_ids
from ...core.rule import Rule, renamed
from ...core.species import tidy_name
from ...findings.findings import Findings
from ...model import Model
from ...project.project_folder import ProjectFolder
from ...runtime.phrases import counted
from ...runtime.progress import Progress
from ..learning.analysis import Analysis, analyse_current
from ..review.similar_sounds import SimilarSounds
from .revise import revise
from .rule_edits import THRESHOLD


def name_concept(
    project: ProjectFolder, analysis: Analysis, id_: str, name: str, note: str, progress: Progress
) -> Analysis:
    """Set a concept's name and note. Either may be empty."""
    analysis = analyse_current(project, progress, analysis)
    old = analysis.model.concept(id_)
    new = replace(old, name=tidy_name(name), note=tidy_name(note))
    summary = f"Named {id_} “{new.name}”" if new.name else f"Took the name off {id_}"
    if new.note != old.note:
        note_summary = f"Noted on {id_}: {new.note}" if new.note else f"Took the note off {id_}"
        summary = note_summary if new.name == old.name else f"{summary}. {note_summary}"
    return revise(project, analysis, analysis.model.with_concepts([new]), summary, progress)


def pin_concept(
    project: ProjectFolder, analysis: Analysis, id_: str, pinned: bool, progress: Progress
) -> Analysis:
    """Pin a concept, so that learning again keeps it as it is, or release it."""
    analysis = analyse_current(project, progress, analysis)
    model = analysis.model.with_concepts([replace(analysis.model.concept(id_), pinned=pinned)])
    return revise(project, analysis, model, f"{'Pinned' if pinned else 'Unpinned'} {id_}", progress)


def mark_noise(
    project: ProjectFolder, analysis: Analysis, id_: str, noise: bool, progress: Progress
) -> Analysis:
    """Mark a concept as no species' sound, or take that back.

    The rules that require it are switched off, or on again, and learning passes over its sounds.
    """
    analysis = analyse_current(project, progress, analysis)
    if (concept := analysis.model.concept(id_)).noise == noise:
        return analysis
    model = analysis.model.with_concepts([replace(concept, noise=noise)])
    rules = (
        replace(rule, enabled=not any(model.concepts[required].noise for required in rule.required))
        for rule in model.rules
        if id_ in rule.required
    )
    summary = f"Marked {id_} as {'noise' if noise else 'not noise'}"
    return revise(project, analysis, model.with_rules(rules), summary, progress)


def set_concept_threshold(
    project: ProjectFolder, analysis: Analysis, id_: str, threshold: float, progress: Progress
) -> Analysis:
    """Move one concept's own threshold, for every rule that names it. 0.5 is as it was made."""
    analysis = analyse_current(project, progress, analysis)
    model = analysis.model
    threshold = round(THRESHOLD.parse(threshold) or 0, 2)
    if threshold == concept_threshold(model, id_):
        return analysis
    shape = replace(Corrected.of(model.bank.shapes[id_]), threshold=threshold)
    model = model.with_concepts([], {id_: shape})
    return revise(project, analysis, model, f"Set the threshold of {id_} to {threshold:.2f}", progress)


def concept_threshold(model: Model, id_: str) -> float:
    """Return a concept's own threshold, which is 0.5 unless `set_concept_threshold` has moved it."""
    shape = model.bank.shapes[model.concept(id_).id]
    return shape.threshold if isinstance(shape, Corrected) else MEMBERSHIP


def set_members(
    project: ProjectFolder,
    analysis: Analysis,
    id_: str,
    numbers: Sequence[int],
    member: bool,
    progress: Progress,
) -> Analysis:
    """Add instances to a concept or drop them, by their numbers in the store.

    No others in the project change sides, except their exact copies.
    """
    analysis = analyse_current(project, progress, analysis)
    model = analysis.model
    wrong_side = fires(analysis.findings.matches[model.concept(id_).id]) != member
    numbers = [number for number in dict.fromkeys(numbers) if wrong_side[number]]
    if not numbers:
        return analysis
    points = analysis.findings.points(progress)
    shape = Corrected.of(model.bank.shapes[id_])
    must_stay = wrong_side.copy()
    must_stay[numbers] = False
    for number in numbers:
        # Halfway to the nearest sound that must stay as it is, so that very similar new ones follow.
        distances = np.linalg.norm(points - points[number], axis=1)
        nearest = distances[must_stay & (distances > 1e-3)].min(initial=np.median(distances))
        exception = Ball.around(model.space, points[number], nearest / 2), member
        shape = replace(shape, exceptions=(*shape.exceptions, exception))
    what = analysis.store.whereabouts(numbers[0]) if len(numbers) == 1 else counted(len(numbers), "sound")
    summary = f"Added {what} to {id_}" if member else f"Dropped {what} from {id_}"
    return revise(project, analysis, model.with_concepts([], {id_: shape}), summary, progress)


def merge_concepts(
    project: ProjectFolder, analysis: Analysis, into: str, other: str, progress: Progress
) -> Analysis:
    """Merge two concepts. ``into`` takes the other's sounds and its place in every rule."""
    analysis = analyse_current(project, progress, analysis)
    model = analysis.model
    target, absorbed = model.concept(into), model.concept(other)
    if target is absorbed:
        raise DataError("a concept cannot be merged with itself")
    if target.noise != absorbed.noise:
        raise DataError(f"only one of {into} and {other} is marked as noise")
    names_differ = target.name and absorbed.name and target.name != absorbed.name
    lost_name = f"Includes {absorbed.gloss}." if names_differ else ""
    note = " ".join(dict.fromkeys(filter(None, (target.note, lost_name, absorbed.note))))
    merged = replace(
        target, label=target.label or absorbed.label, name=target.name or absorbed.name, note=note
    )
    model = model.with_concepts(
        [merged], {into: Corrected((model.bank.shapes[into], model.bank.shapes[other]))}
    )
    rules: dict[object, Rule] = {}
    for old_rule in model.rules:
        rule = renamed(old_rule, {other: into})
        rules.setdefault((rule.label, frozenset(rule.conditions), rule.enabled), rule)
    model = model.revised(
        concepts=(c for c in model.concepts.values() if c is not absorbed), rules=rules.values()
    )
    return revise(project, analysis, model, f"Merged {other} into {into}", progress)


def nearest_concept(findings: Findings, id_: str) -> str | None:
    """Return the id of the other concept that this one's members match best, if there is another."""
    members = findings.members[id_].numbers
    others = (other for other in findings.model.concepts if other != id_)
    return max(others, key=lambda other: float(findings.matches[other][members].sum()), default=None)


def split_concept(project: ProjectFolder, analysis: Analysis, id_: str, progress: Progress) -> Analysis:
    """Split a concept's members into two groups.

    The smaller part becomes the model's last concept, with a copy of each rule that required the whole.
    """
    analysis = analyse_current(project, progress, analysis)
    model = analysis.model
    concept = model.concept(id_)
    new_id = next(fresh_ids("C", model.concepts))
    points = analysis.findings.points(progress)[analysis.findings.members[id_].numbers]
    if (centres := split_in_two(points)) is None:
        raise DataError(f"{id_} cannot be split, since it has fewer than two different sounds")
    larger, smaller = (Ball.around(model.space, centre, 1) for centre in centres)
    whole = (model.bank.shapes[id_],)
    shapes = {id_: Corrected(whole, (larger, smaller)), new_id: Corrected(whole, (smaller, larger))}
    model = model.with_concepts([Concept(new_id, label=concept.label, noise=concept.noise)], shapes)
    model = model.with_rules(_rules_after_split(model, id_, new_id))
    return revise(project, analysis, model, f"Split {new_id} off {id_}", progress)


def concept_from_similar(
    project: ProjectFolder, analysis: Analysis, similar: SimilarSounds, count: int, progress: Progress
) -> Analysis:
    """Make a concept of the ``count`` most similar sounds of a search. It comes last in the model."""
    analysis = analyse_current(project, progress, analysis)
    model = analysis.model
    new_id = next(fresh_ids("C", model.concepts))
    if not similar.holds_for(analysis.findings):
        raise DataError("the model has changed since these sounds were found; find them again")
    shape = Ball.around(model.space, similar.point, similar.radius(count))
    summary = f"Made {new_id} from the {counted(count, 'sound')} most like {similar.origin}"
    return revise(
        project, analysis, model.with_concepts([Concept(new_id)], {new_id: shape}), summary, progress
    )


def _rules_after_split(model: Model, old: str, new: str) -> Iterator[Rule]:
    """Yield the rules to add or replace once ``new`` has been split off ``old``.

    What a concept vetoed, either part vetoes, and what it supported, either part supports.
    """
    ids = fresh_ids("R", (rule.id for rule in model.rules))
    for rule in model.rules:
        if old in rule.required:
            yield replace(renamed(rule, {old: new}), id=next(ids))
        elif vetoes := [replace(c, concept=new) for c in rule.conditions if c.concept == old]:
            yield replace(rule, conditions=(*rule.conditions, *vetoes))
