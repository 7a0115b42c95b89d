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

    changed = {rule.id for rule in model.rules if differs(rule)}
    labels = {
        str(r.label) for r in (*old.rules, *model.rules) if r.id in changed or not model.rules.get(r.id)
    }
    if by_hand:
        model = replace(model, altered={**dict.fromkeys(labels, EDITED), **model.altered}).revised(
            concepts=(
                replace(c, edited=True, pinned=True) if c.id in reshaped else c
                for c in model.concepts.values()
            ),
            rules=(replace(r, edited=True, pinned=True) if r.id in changed else r for r in model.rules),
        )
    result = remeasured(analysis, model, labels, reshaped, progress)
    progress.check()
    record = current_record(project)
    with project.editing(summary) as edit:
        write_changes(edit, record, old, result.model)
        edit.concerns.update(labels | _concerned(old, result.model))
    return result.with_model(saved_model(project, record, result.model))


def _concerned(old: Model, new: Model) -> set[str]:
    """The labels whose rules or concepts differ in any way, if only by a name or a pin."""
    concepts = {id_ for id_, concept in new.concepts.items() if old.concepts.get(id_) != concept}
    rules = [r for r in new.rules if old.rules.get(r.id) != r or not concepts.isdisjoint(r.concepts)]
    return {str(r.label) for r in rules} | {its for id_ in concepts if (its := new.concepts[id_].label)}
