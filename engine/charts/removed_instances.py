"""What the bag operator took out."""

from functools import partial

import numpy as np

from ..core.errors import DataError
from ..core.recording import PRESENT
from ..reports.plots.kinds import Bars, Detail
from ..runtime.progress import Progress
from ..workflows.learning.operator_removals import removed_instances
from .chart import Chart
from .request import ChartRequest, instance_items


def removed_by_operator(request: ChartRequest, progress: Progress) -> Chart:
    """Return the chart of how many instances the bag operator removed from each label's bags."""
    analysis = request.analysed(progress)
    dataset, store, labels = analysis.dataset, analysis.store, analysis.model.labels
    removed = removed_instances(request.project, analysis.model.method, dataset)
    if removed is None:
        raise DataError(
            "these rules were not learnt here with the bag operator; set the operator to faria and learn"
        )
    label_masks = [(dataset.states(label) == PRESENT)[store.row_of_instance] for label in labels]

    def detail(at: int) -> Detail:
        numbers = np.flatnonzero(label_masks[at] & removed)
        return Detail(
            f"{len(numbers):,} removed from the bags with {labels[at]}",
            instance_items(analysis.findings, numbers),
        )

    counts = {
        name: [int((of_label & mask).sum()) for of_label in label_masks]
        for name, mask in (("Removed", removed), ("Kept", ~removed))
    }
    return Chart(
        "Removed by the bag operator",
        plots=[
            Bars(f"{store.source.medium.parts.capitalize()} in each label's bags", labels, counts, detail)
        ],
        header=["bag", "instance"],
        rows=lambda: (
            [dataset.recordings[row].path, int(number - store.first_number[row]) + 1]
            for number, row in zip(np.flatnonzero(removed), store.row_of_instance[removed], strict=True)
        ),
        notes=[
            f"{removed.sum():,} of {len(removed):,} were left out of learning. The rules still apply to them."
        ],
        choices={label: partial(detail, at) for at, label in enumerate(labels)},
    )
