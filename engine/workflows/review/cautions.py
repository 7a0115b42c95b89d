"""Signs that a concept stands for a recording, a place or a neighbour rather than for its species."""

from collections import Counter

import numpy as np

from ...core.rule import Rule
from ...project.sites import Sites
from ...runtime.phrases import counted
from ..learning.analysis import Analysis

_AS_WELL = 0.9


def concept_cautions(analysis: Analysis, sites: Sites, concept: str, label: str | None = None) -> list[str]:
    """As evidence for ``label``, or else for the label that it is a call type of."""
    label = label or analysis.model.concepts[concept].label
    found = [
        analysis.dataset.recordings[row]
        for row in np.unique(analysis.findings.members[concept].rows).tolist()
    ]
    own = [recording for recording in found if label in (recording.labels or ())]
    source, of_label = (own, f" of {label}") if own and len(own) < len(found) else (found, "")
    if len(source) == 1:
        return [f"{concept} comes from a single {analysis.model.unit}{of_label}: {source[0].path}."]
    cautions = []
    places = {sites.get(recording.path, "").casefold() for recording in source}
    if len(places) == 1 and "" not in places:
        cautions.append(f"{concept} comes from a single site{of_label}: {sites[source[0].path]}.")
    listed = Counter(other for recording in found for other in recording.labels or ())
    beside = {other for recording in own for other in recording.labels or () if other != label}
    if rivals := sorted(
        (other for other in beside if listed[other] >= _AS_WELL * len(own)),
        key=lambda other: (-listed[other], other),
    ):
        cautions.append(
            f"{concept} fits {rivals[0]} as well as {label}: of its "
            f"{counted(len(found), analysis.model.unit)}, {listed[rivals[0]]} list {rivals[0]} "
            f"and {len(own)} list {label}."
        )
    return cautions


def rule_cautions(analysis: Analysis, sites: Sites, rule: Rule) -> list[str]:
    """A common sound is meant to fit many species, so in a longer rule only its origin is questioned."""
    if not rule.required:
        return [f"{rule.id} requires no sound, so it also fires on silence."]
    first, *others = rule.conditions
    alone, cautions = not others and first.count == 1 and first.then is None, []
    for concept in rule.required:
        shared = analysis.model.concepts[concept].label is None and not alone
        cautions += concept_cautions(analysis, sites, concept, None if shared else str(rule.label))
        if analysis.model.concepts[concept].noise:
            cautions.append(f"{concept} is marked as noise.")
    return cautions
