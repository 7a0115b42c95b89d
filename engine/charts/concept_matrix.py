"""The bag-by-concept matrix, which is what a rule learner sees."""

import numpy as np

from ..core.errors import DataError
from ..core.species import label_order
from ..reports.plots.kinds import Detail, DetailItem, HeatMap
from ..runtime.progress import Progress
from .chart import Chart
from .request import ChartRequest, instance_items


def concept_matrix(request: ChartRequest, progress: Progress) -> Chart:
    """Return the chart of which concepts each clip has.

    A row is a clip. Rows with the same labels are put together, and so are each label's concepts.
    """
    analysis = request.analysed(progress)
    model, findings, store = analysis.model, analysis.findings, analysis.store
    ids = list(
        dict.fromkeys([*(concept for rule in model.rules for concept in rule.required), *model.concepts])
    )
    if not ids:
        raise DataError("the model has no concepts")
    recordings = [analysis.dataset.recordings[row] for row in store.row_of_clip.tolist()]
    order = sorted(range(len(recordings)), key=lambda bag: [*map(label_order, recordings[bag].labels or ())])
    present = np.zeros((len(recordings), len(ids)), np.uint8)
    for column, id_ in enumerate(ids):
        present[store.clip_of_instance[findings.members[id_].numbers], column] = 1

    def start_s(bag: int) -> float:
        row = store.row_of_clip[bag]
        return float(store.bags_at(row).edges_s[bag - store.first_clip[row]])

    def labels_text(bag: int) -> str:
        labels = recordings[bag].labels
        return "unchecked" if labels is None else ";".join(labels)

    def name(bag: int) -> str:
        path = recordings[bag].path
        return f"{path} from {start_s(bag):g} s" if start_s(bag) > 0 else path

    def detail(row: int, column: int) -> Detail:
        bag, id_ = order[row], ids[column]
        numbers = findings.members[id_].numbers
        in_bag = numbers[store.clip_of_instance[numbers] == bag]
        items = [
            DetailItem(f"{name(bag)}: {labels_text(bag) or 'no label'}", recordings[bag].id),
            DetailItem(model.concepts[id_].title, concept=id_),
        ]
        return Detail(
            f"{name(bag)} has {len(in_bag)} × {id_}", items + instance_items(analysis.findings, in_bag, id_)
        )

    row_names = [f"{labels_text(bag) or '–'} · {name(bag)}" for bag in order]
    return Chart(
        "The bag-by-concept matrix",
        plots=[
            HeatMap(
                "Filled where the bag has the concept",
                rows=row_names,
                columns=ids,
                values=present[order],
                detail=detail,
            )
        ],
        header=["bag", "start", "labels", *ids],
        rows=lambda: (
            [recordings[bag].path, start_s(bag), labels_text(bag), *present[bag].tolist()] for bag in order
        ),
        notes=[
            "Bags are sorted by their labels, and concepts by the first rule that requires them.",
            "With hundreds of bags, zoom in to see every row.",
        ],
    )
