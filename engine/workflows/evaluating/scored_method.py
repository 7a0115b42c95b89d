"""Which method a request to cross-validate is about, and what its figures will not speak for."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from ...catalogue import Method
from ...evaluation.left_out import sought_sentence
from ...project.models import model_if_any
from ...project.project_folder import ProjectFolder
from ...project.species_searches import searches
from ...runtime.phrases import first_few
from ...runtime.progress import Progress
from ..learning.find_instances import method_for


class ScoredMethod(NamedTuple):
    """A method to cross-validate and, if it is that of the current rules, what a person changed in those."""

    method: Method
    thresholds: Mapping[str, float]
    altered: Mapping[str, str]
    """As in `Model`."""


def method_to_score(project: ProjectFolder, choices: Mapping[str, Any], progress: Progress) -> ScoredMethod:
    """Return the method that arguments for `choose_method` give or, with at most a seed, the model's."""
    scored = ScoredMethod(method_for(project, **choices), {}, {})
    if set(choices) <= {"seed"} and (model := model_if_any(project)):
        scored = ScoredMethod(replace(model.method, **choices), model.thresholds, model.altered)
    if scored.altered:
        labels = first_few(list(scored.altered))
        progress.warn(f"edits and imports are not scored, so these are not the rules of: {labels}")
    if sought := sought_sentence(list(searches(project))):
        progress.warn(sought)
    return scored
