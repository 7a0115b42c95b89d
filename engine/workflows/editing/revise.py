"""What every change to the current model goes through."""

from dataclasses import replace

from ...core.rule import Rule
from ...model import EDITED, Model
from ...project.models import current_record, saved_model, write_changes
from ...project.project_folder import ProjectFolder
from ...runtime.progress import Progress
from ..learning.analysis import Analysis, remeasured


def revise(
    project: ProjectFolder,
    analysis: Analysis,
    model: Model,
    summary: str,
    progress: Progress,
    *,
    by_hand: bool = True,
) -> Analysis:
    """Save ``model`` in place of the analysis's own, as one edit.

    Whatever now matches or fires differently is measured again. If that was ``by_hand``, it is also marked
    as edited, and pinned so that learning does not undo the correction.
    """
    old = analysis.model
    reshaped = {id_ for id_, shape in model.bank.shapes.items() if old.bank.shapes.get(id_) != shape}

    def differs(rule: Rule) -> bool:
        before = old.rules.get(rule.id)
        same = before and (before.conditions, before.enabled) == (rule.conditions, rule.enabled)
        return not same or not reshaped.isdisjoint(rule.concepts)

    changed_rules = {rule.id for rule in model.rules if differs(rule)}
    labels = {
        str(rule.label)
        for rule in (*old.rules, *model.rules)
        if rule.id in changed_rules or not model.rules.get(rule.id)
    }
    if by_hand:
        model = replace(model, altered={**dict.fromkeys(labels, EDITED), **model.altered}).revised(
            concepts=(
                replace(concept, edited=True, pinned=True) if concept.id in reshaped else concept
                for concept in model.concepts.values()
            ),
            rules=(
                replace(rule, edited=True, pinned=True) if rule.id in changed_rules else rule
                for rule in model.rules
            ),
        )
    result = remeasured(analysis, model, labels=labels, concepts=reshaped, progress=progress)
    progress.check()
    record = current_record(project)
    with project.editing(summary) as edit:
        write_changes(edit, record, old, result.model)
        edit.concerns.update(labels | _labels_concerned(old, result.model))
    return result.with_model(saved_model(project, record, result.model))


def _labels_concerned(old: Model, new: Model) -> set[str]:
    """Return the labels whose rules or concepts differ in any way, if only by a name or a pin."""
    concepts = {id_: concept for id_, concept in new.concepts.items() if old.concepts.get(id_) != concept}
    rule_labels = {
        str(rule.label)
        for rule in new.rules
        if old.rules.get(rule.id) != rule or not concepts.keys().isdisjoint(rule.concepts)
    }
    return rule_labels | {concept.label for concept in concepts.values() if concept.label}
