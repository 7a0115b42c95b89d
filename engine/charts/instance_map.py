"""All the instances on a plane, with the concepts' centres and radii."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from ..catalogue import GIVEN
from ..concepts.scaling import fit_scaling, sample_instances
from ..concepts.shapes import Column
from ..core.recording import Recording
from ..findings.findings import Findings
from ..reports.plots.kinds import Detail, Ring, Scatter
from ..reports.plots.palette import GROUP_COLOURS
from ..runtime.progress import Progress
from ..store.instance_store import InstanceStore
from .chart import Chart
from .request import ChartRequest, instance_items

_MOST_SAMPLED = 10_000
_ENCLOSED = 0.9  # The share of its members that a ring holds, if the concept has no radius here.


@dataclass(frozen=True, eq=False)
class Plane:
    """The place of every instance on a two-dimensional map."""

    points: np.ndarray
    """(instances, 2), in the store's order."""
    axes: tuple[str, str]
    """The titles of the axes."""
    exact: bool
    """Whether the axes are the features themselves, so that nothing is hidden."""

    @property
    def ring_note(self) -> str:
        """The sentence that says what a concept's ring means on this plane."""
        usual = "nine in ten of its members on this plane"
        return (
            f"A ring is a concept's radius; if it has none, it holds {usual}."
            if self.exact
            else f"A concept's ring holds {usual}."
        )


def feature_plane(store: InstanceStore) -> Plane:
    """Return the plane of the features themselves, or of their two principal axes if there are more.

    It depends on the features alone, so it stays put whatever is learnt.
    """
    bags = [store.bags_at(row).features for row in range(len(store.paths))]
    if (width := bags[0].shape[1]) <= 2:
        points = np.pad(np.concatenate(bags, dtype=float), ((0, 0), (0, 2 - width)))
        return Plane(points, ("Feature 1", "Feature 2" if width == 2 else ""), exact=width == 2)
    return _principal_plane(fit_scaling(bags, "auto")(np.concatenate(bags)))


def concept_rings(findings: Findings, plane: Plane, ids: Iterable[str]) -> list[Ring]:
    """Return a ring for each concept that has members, or a centre of its own on the plane."""
    bank = findings.model.bank
    rings = []
    outlines = {id_: detector.outlines() if plane.exact else None for id_, detector in bank.detectors.items()}
    for id_ in ids:
        shape = bank.shapes[id_]
        members = plane.points[findings.members[id_].numbers]
        centre = members.mean(axis=0) if len(members) else None
        half_widths = None
        if isinstance(shape, Column) and (outline := outlines[shape.detector]):
            centre = outline.centres[shape.column]
            half_widths = None if outline.half_widths is None else outline.half_widths[shape.column]
        if centre is None:
            continue
        if half_widths is None:
            radius = np.quantile(np.hypot(*(members - centre).T), _ENCLOSED) if len(members) else 0
            half_widths = np.full(2, radius)
        x, y, across, down = map(float, (*centre, *half_widths))
        rings.append(Ring(id_, (x, y), (across, down)))
    return rings


def label_groups(recordings: Sequence[Recording], owners: np.ndarray) -> dict[str, np.ndarray]:
    """Group the instances by their bags' lists of labels: the commonest lists, and then the rest.

    ``owners`` has the index of each instance's recording.
    """
    lists = [
        "Unchecked" if recording.labels is None else ", ".join(recording.labels) or "No label"
        for recording in recordings
    ]
    counts = Counter(lists)
    # If there are too many lists to colour, the last colour is for the rest.
    coloured = len(GROUP_COLOURS) if len(counts) <= len(GROUP_COLOURS) else len(GROUP_COLOURS) - 1
    common = sorted(name for name, _ in counts.most_common(coloured))
    group = np.array([common.index(name) if name in common else len(common) for name in lists])[owners]
    names = [*common, "Other labels"]
    return {name: rows for at, name in enumerate(names) if len(rows := np.flatnonzero(group == at))}


def instance_map(request: ChartRequest, progress: Progress) -> Chart:
    """Return the chart of all the instances, coloured by their bags' labels, with a ring for each concept."""
    analysis = request.analysed(progress)
    dataset, findings, model = analysis.dataset, analysis.findings, analysis.model
    store = findings.store
    use_features = model.method.features == GIVEN or model.bank.features == 2
    plane = feature_plane(store) if use_features else _principal_plane(findings.points(progress))
    rings = concept_rings(findings, plane, model.concepts)
    best_match = np.zeros(len(store))
    best_concept = np.full(len(store), "", object)
    for id_, members in findings.members.items():
        better = members.numbers[members.matches > best_match[members.numbers]]
        best_match[better] = findings.matches[id_][better]
        best_concept[better] = id_

    def point_detail(number: int) -> Detail:
        items = instance_items(analysis.findings, np.array([number]), best_concept[number] or None)
        return Detail(f"In {best_concept[number] or 'no concept'}", items)

    def ring_detail(at: int) -> Detail:
        id_ = rings[at].name
        return Detail(
            model.concepts[id_].title, instance_items(analysis.findings, findings.members[id_].numbers, id_)
        )

    def rows() -> Iterable[Sequence[object]]:
        for ring in rings:
            yield ["concept", None, None, ring.name, *ring.centre, *ring.half_widths]
        for number, row in enumerate(store.row_of_instance.tolist()):
            where = (dataset.recordings[row].path, number - int(store.first_number[row]) + 1)
            yield ["instance", *where, best_concept[number], *plane.points[number].tolist(), None, None]

    groups = label_groups(dataset.recordings, store.row_of_instance)
    scatter = Scatter(
        "Coloured by the bag's labels",
        axes=plane.axes,
        points=plane.points,
        groups=groups,
        rings=rings,
        detail=point_detail,
        ring_detail=ring_detail,
    )
    return Chart(
        "The instance map",
        plots=[scatter],
        header=["kind", "bag", "instance", "concept", "x", "y", "radius_x", "radius_y"],
        rows=rows,
        notes=[f"A cross is a concept's centre. {plane.ring_note}"],
        choices={ring.name: partial(ring_detail, at) for at, ring in enumerate(rings)},
    )


def _principal_plane(points: np.ndarray) -> Plane:
    """Project points on the first two principal axes of a sample of them."""
    sample = sample_instances([points], np.random.default_rng(0), _MOST_SAMPLED)
    mean = sample.mean(axis=0)
    variances, axes = np.linalg.eigh((sample - mean).T @ (sample - mean))
    axes = axes[:, :-3:-1]  # The last two have the most variance.
    first, second = variances[:-3:-1] / max(variances.sum(), 1e-300)
    titles = (f"First principal axis ({first:.0%} of the variance)", f"Second ({second:.0%})")
    return Plane((points @ axes.astype(points.dtype)) - mean @ axes, titles, exact=False)
