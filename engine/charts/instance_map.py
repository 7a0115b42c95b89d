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
_ENCLOSED = 0.9


@dataclass(frozen=True, eq=False)
class Plane:
    points: np.ndarray
    axes: tuple[str, str]
    exact: bool
    """Whether the axes are the features themselves, so that nothing is hidden."""

    @property
    def ring_note(self) -> str:
        usual = "nine in ten of its members on this plane"
        return (
            f"A ring is a concept's radius; if it has none, it holds {usual}."
            if self.exact
            else f"A concept's ring holds {usual}."
        )


def feature_plane(store: InstanceStore) -> Plane:
    """From the features alone, so that it stays put whatever is learnt."""
    bags = [store.bags_at(row).features for row in range(len(store.paths))]
    if (width := bags[0].shape[1]) <= 2:
        points = np.pad(np.concatenate(bags, dtype=float), ((0, 0), (0, 2 - width)))
        return Plane(points, ("Feature 1", "Feature 2" * (width - 1)), exact=width == 2)
    return _principal(fit_scaling(bags, "auto")(np.concatenate(bags)))


def concept_rings(findings: Findings, plane: Plane, ids: Iterable[str]) -> list[Ring]:
    rings, bank = [], findings.model.bank
    outlines = {id_: detector.outlines() if plane.exact else None for id_, detector in bank.detectors.items()}
    for id_ in ids:
        shape, members = bank.shapes[id_], plane.points[findings.members[id_].numbers]
        centre, half_widths = members.mean(axis=0) if len(members) else None, None
        if isinstance(shape, Column) and (own := outlines[shape.detector]):
            centre = own.centres[shape.column]
            half_widths = None if own.half_widths is None else own.half_widths[shape.column]
        if centre is None:
            continue
        if half_widths is None:
            half_widths = np.full(
                2, np.quantile(np.hypot(*(members - centre).T), _ENCLOSED) if len(members) else 0
            )
        x, y, across, down = map(float, (*centre, *half_widths))
        rings.append(Ring(id_, (x, y), (across, down)))
    return rings


def label_groups(recordings: Sequence[Recording], owners: np.ndarray) -> dict[str, np.ndarray]:
    """The instances of the bags with each of the commonest lists of labels, and then the rest."""
    lists = ["Unchecked" if r.labels is None else ", ".join(r.labels) or "No label" for r in recordings]
    common = sorted(
        name for name, _ in Counter(lists).most_common(len(GROUP_COLOURS) - 1 + (len(set(lists)) <= 10))
    )
    group = np.array([common.index(name) if name in common else len(common) for name in lists])[owners]
    names = [*common, "Other labels"]
    return {name: rows for at, name in enumerate(names) if len(rows := np.flatnonzero(group == at))}


def instance_map(request: ChartRequest, progress: Progress) -> Chart:
    analysis = request.analysed(progress)
    dataset, findings, model = analysis.dataset, analysis.findings, analysis.model
    store = findings.store
    plain = model.method.features == GIVEN or model.bank.features == 2
    plane = feature_plane(store) if plain else _principal(findings.points(progress))
    rings = concept_rings(findings, plane, model.concepts)
    best, concept = np.zeros(len(store)), np.full(len(store), "", object)
    for id_, members in findings.members.items():
        better = members.numbers[members.matches > best[members.numbers]]
        best[better], concept[better] = findings.matches[id_][better], id_

    def of_point(number: int) -> Detail:
        items = instance_items(analysis.findings, np.array([number]), concept[number] or None)
        return Detail(f"In {concept[number] or 'no concept'}", items)

    def of_ring(at: int) -> Detail:
        id_ = rings[at].name
        return Detail(
            model.concepts[id_].title, instance_items(analysis.findings, findings.members[id_].numbers, id_)
        )

    def rows() -> Iterable[Sequence[object]]:
        for ring in rings:
            yield ["concept", None, None, ring.name, *ring.centre, *ring.half_widths]
        for number, row in enumerate(store.row_of_instance.tolist()):
            where = (dataset.recordings[row].path, number - int(store.first_number[row]) + 1)
            yield ["instance", *where, concept[number], *plane.points[number].tolist(), None, None]

    groups = label_groups(dataset.recordings, store.row_of_instance)
    return Chart(
        "The instance map",
        [Scatter("Coloured by the bag's labels", plane.axes, plane.points, groups, rings, of_point, of_ring)],
        ["kind", "bag", "instance", "concept", "x", "y", "radius_x", "radius_y"],
        rows,
        [f"A cross is a concept's centre. {plane.ring_note}"],
        {ring.name: partial(of_ring, at) for at, ring in enumerate(rings)},
    )


def _principal(points: np.ndarray) -> Plane:
    sample = sample_instances([points], np.random.default_rng(0), _MOST_SAMPLED)
    mean = sample.mean(axis=0)
    variances, axes = np.linalg.eigh((sample - mean).T @ (sample - mean))
    axes, (first, second) = axes[:, :-3:-1], variances[:-3:-1] / max(variances.sum(), 1e-300)
    titles = (f"First principal axis ({first:.0%} of the variance)", f"Second ({second:.0%})")
    return Plane((points @ axes.astype(points.dtype)) - mean @ axes, titles, exact=False)
