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
    analysis = request.analysed(progress)
    dataset, store, labels = analysis.dataset, analysis.store, analysis.model.labels
    if (removed := removed_instances(request.project, analysis.model.method, dataset)) is None:
        raise DataError(
            "these rules were not learnt here with the bag operator; set the operator to faria and learn"
        )
    own = [(dataset.states(label) == PRESENT)[store.row_of_instance] for label in labels]

    def detail(at: int) -> Detail:
        numbers = np.flatnonzero(own[at] & removed)
        return Detail(
            f"{len(numbers):,} removed from the bags with {labels[at]}",
            instance_items(analysis.findings, numbers),
        )

    counts = {
        name: [int((its & mask).sum()) for its in own]
        for name, mask in (("Removed", removed), ("Kept", ~removed))
    }
    return Chart(
        "Removed by the bag operator",
        [Bars(f"{store.source.medium.parts.capitalize()} in each label's bags", labels, counts, detail)],
        ["bag", "instance"],
        lambda: (
            [dataset.recordings[row].path, int(number - store.first_number[row]) + 1]
            for number, row in zip(np.flatnonzero(removed), store.row_of_instance[removed], strict=True)
        ),
        [f"{removed.sum():,} of {len(removed):,} were left out of learning. The rules still apply to them."],
        {label: partial(detail, at) for at, label in enumerate(labels)},
    )
