"""What every change to the current model goes through."""

from collections.abc import Collection, Iterable
from dataclasses import replace

from ...classifier.findings import find_all
from ...classifier.fitting import measured
from ...core.concept import MEMBERSHIP
from ...core.recording import PRESENT
from ...core.rule import Rule
from ...model import EDITED, Model
from ...project.models import current_record, saved_model, write_changes
from ...project.project_folder import ProjectFolder
from ...runtime.progress import Progress
from ..learning.analysis import Analysis, analyse


def up_to_date(project: ProjectFolder, analysis: Analysis, progress: Progress) -> Analysis:
    """An edit starts from the project as it is, which another program may have changed."""
    return analyse(project, saved_model(project, current_record(project), analysis.model), progress, analysis)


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
    return replace(result, model=saved_model(project, record, result.model))


def remeasured(
    analysis: Analysis, model: Model, labels: Collection[str], concepts: Collection[str], progress: Progress
) -> Analysis:
    """Apply another model to the same recordings, and renew some labels' figures and concepts' words."""
    inventory = analysis.findings.inventory
    findings = find_all(model.classifier, inventory, progress, analysis.findings)
    truth = {label: analysis.dataset.states(label) for label in labels}
    model = model.revised(
        concepts=(
            replace(c, description=inventory.describe(findings.members[c.id])) if c.id in concepts else c
            for c in model.concepts.values()
        ),
        rules=(
            measured(rule, truth[str(rule.label)][findings.fired[rule.id].recordings])
            if rule.label in truth
            else rule
            for rule in model.rules
        ),
        examples={**model.examples, **{label: int((its == PRESENT).sum()) for label, its in truth.items()}},
    )
    return replace(analysis, model=model, findings=findings)


def with_threshold(rule: Rule, threshold: float) -> Rule:
    """Absences are left alone."""
    conditions = (
        replace(c, threshold=threshold) if c.present and (c.threshold, threshold) != (None, MEMBERSHIP) else c
        for c in rule.conditions
    )
    return replace(rule, conditions=tuple(conditions))


def with_rules(model: Model, rules: Iterable[Rule]) -> Model:
    """Some rules in place of those with their ids, or added."""
    return model.revised(rules={rule.id: rule for rule in (*model.rules, *rules)}.values())


def _concerned(old: Model, new: Model) -> set[str]:
    """The labels whose rules or concepts differ in any way, if only by a name or a pin."""
    concepts = {id_ for id_, concept in new.concepts.items() if old.concepts.get(id_) != concept}
    rules = [r for r in new.rules if old.rules.get(r.id) != r or not concepts.isdisjoint(r.concepts)]
    return {str(r.label) for r in rules} | {its for id_ in concepts if (its := new.concepts[id_].label)}
