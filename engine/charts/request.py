"""What a view is asked for, and the lists that several views give."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..catalogue import Method
from ..core.dataset import Dataset
from ..core.errors import DataError
from ..core.grading import fires
from ..core.recording import ABSENT, PRESENT
from ..findings.findings import Findings
from ..project import settings
from ..project.project_folder import ProjectFolder
from ..reports.plots.kinds import DetailItem
from ..runtime.progress import Progress
from ..workflows.evaluating.cross_validation import project_folds
from ..workflows.learning.analysis import Analysis, analyse_current
from ..workflows.learning.find_instances import load_dataset
from ..workflows.learning.learn_rules import learnable_recordings

MOST_ITEMS = 500


@dataclass(frozen=True, eq=False)
class ChartRequest:
    project: ProjectFolder
    method: Method
    """For the views that cross-validate. The others show the current model."""
    analysis: Analysis | None = None
    """Of the current model, if it is at hand."""
    values: Sequence[object] = ()
    baselines: Sequence[str] = ()
    folds: int | None = None

    def analysed(self, progress: Progress) -> Analysis:
        analysis = self.analysis or analyse_current(self.project, progress)
        if not len(analysis.store):
            raise DataError("the project has no instances to show")
        return analysis

    def folded(self, progress: Progress) -> tuple[Dataset, np.ndarray, str]:
        """The checked recordings, the fold of each, and how they were split, in words."""
        project, known = self.project, self.analysis
        if known and known.model.method.finds_like(self.method):
            dataset = learnable_recordings(project, known.dataset)
        else:
            dataset = learnable_recordings(
                project, load_dataset(project, self.method, progress, checked_only=True)
            )
        group_by = project.setting(settings.GROUP_BY)
        return dataset, *project_folds(project, dataset, self.folds, group_by, self.method.seed, progress)


def mistakes(dataset: Dataset, scores: np.ndarray) -> list[DetailItem]:
    """A count, then a line for each recording on which some held-out prediction is wrong."""
    items, labels = [], np.array(dataset.labels)
    for recording, truth, predicted in zip(dataset.recordings, dataset.truth(), fires(scores), strict=True):
        wrong = {"missed": (truth == PRESENT) & ~predicted, "wrongly found": (truth == ABSENT) & predicted}
        if parts := [f"{how} {', '.join(labels[which])}" for how, which in wrong.items() if which.any()]:
            items.append(DetailItem(f"{recording.path}: {'; '.join(parts)}", recording.id))
    return [DetailItem(f"Held-out mistakes: {len(items):,}"), *items]


def instance_items(findings: Findings, numbers: np.ndarray, concept: str | None = None) -> list[DetailItem]:
    """List some of the store's instances, with their matches to a concept if one is given."""
    store, items = findings.store, []
    for number in numbers[:MOST_ITEMS].tolist():
        row, instance = store.locate(number)
        match = f", match {findings.matches[concept][number]:.2f}" if concept else ""
        text = store.whereabouts(number) + match
        items.append(DetailItem(text, store.recording_ids[row], concept=concept, instance=instance))
    if len(numbers) > MOST_ITEMS:
        items.append(DetailItem(f"and {len(numbers) - MOST_ITEMS:,} more"))
    return items
