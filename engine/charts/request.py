"""What a view is asked for, and the lists that several views give."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..catalogue import Method
from ..core.dataset import Dataset
from ..core.errors import DataError
from ..core.grading import fires
from ..core.recording import ABSENT, PRESENT
from ..project.models import current_model
from ..project.project_folder import ProjectFolder
from ..reports.plots.kinds import Item
from ..runtime.progress import Progress
from ..workflows.evaluating.evaluate import grouping, own_folds, scheme_name
from ..workflows.learning.analysis import Analysis, analyse
from ..workflows.learning.extract import load_dataset
from ..workflows.learning.learn import training_set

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
        analysis = self.analysis or analyse(self.project, current_model(self.project), progress)
        if not len(analysis.findings.inventory):
            raise DataError("the project has no instances to show")
        return analysis

    def folded(self, progress: Progress) -> tuple[Dataset, np.ndarray, str]:
        """The checked recordings, the fold of each, and how they were split, in words."""
        project, known = self.project, self.analysis
        if known and known.model.method.finds_like(self.method):
            dataset = training_set(project, known.dataset)
        else:
            dataset = training_set(project, load_dataset(project, self.method, progress, checked_only=True))
        folds = own_folds(project, dataset, self.folds, grouping(project), self.method.seed, progress)
        return dataset, folds, scheme_name(f"{len(np.unique(folds))}-fold", grouping(project))


def mistakes(dataset: Dataset, scores: np.ndarray) -> list[Item]:
    """A count, then a line for each recording on which some held-out prediction is wrong."""
    items, labels = [], np.array(dataset.labels)
    for recording, truth, predicted in zip(dataset.recordings, dataset.truth(), fires(scores), strict=True):
        wrong = {"missed": (truth == PRESENT) & ~predicted, "wrongly found": (truth == ABSENT) & predicted}
        if parts := [f"{how} {', '.join(labels[which])}" for how, which in wrong.items() if which.any()]:
            items.append(Item(f"{recording.path}: {'; '.join(parts)}", recording.id))
    return [Item(f"Held-out mistakes: {len(items):,}"), *items]


def instance_items(analysis: Analysis, numbers: np.ndarray, concept: str | None = None) -> list[Item]:
    """Some instances of the inventory, with their matches to a concept if one is given."""
    inventory, items = analysis.findings.inventory, []
    for number in numbers[:MOST_ITEMS].tolist():
        row = int(inventory.recording[number])
        match = f", match {analysis.findings.matches[concept][number]:.2f}" if concept else ""
        recording, instance = analysis.dataset.recordings[row].id, number - int(inventory.first[row])
        items.append(
            Item(analysis.whereabouts(number) + match, recording, concept=concept, instance=instance)
        )
    return items + [Item(f"and {len(numbers) - MOST_ITEMS:,} more")] * (len(numbers) > MOST_ITEMS)
