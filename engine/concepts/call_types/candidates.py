"""Turning sounds from a label's recordings into candidate call types."""

from dataclasses import dataclass

import numpy as np
import scipy

from ...core.recording import ABSENT, PRESENT
from .label_examples import LabelExamples
from .learning_bags import Role
from .space import unit
from .training_points import NO_MATCH, TrainingPoints
from .tuning import Tuning
from .windowed_space import WindowedSpace

_MOST_POSITIVE_BAGS = 200  # More would barely move a mean.
_MOST_SCREENED, _MOST_SCREENING = 400, 3000
_SEEDS = 48
_TAIL_SHARE, _FEWEST_IN_TAIL = 0.1, 8
_FADING_STEPS = 2.0  # How much less alike a degraded copy may be, and still weigh as much.
_RIVAL_SHARE, _MOST_RIVALS = 0.08, 40
_MOST_STEPS = 20
_MISFIT_STEPS = 2.5  # Short of any usual threshold: the most for a sound that could not be a member.
_STEPS_PER_FIT = 10
_TYPICAL_SHARE = 0.8  # Of the best similarity.
_TRUST_STEPS = 2.5  # How much less alike a confirmed sound may be, and still weigh as much.
_REJECTED_REPULSION, _FEW_REJECTED = 0.2, 3


@dataclass(frozen=True, eq=False)
class Candidates:
    """One label's candidate call types, with how well each matches the training bags.

    Evidence is counted in steps: one step up the negatives' tail leaves about a third as many above.
    """

    points: np.ndarray
    """(candidates, dimensions + coordinates)."""
    pitches_hz: np.ndarray
    """The pitch of the sound that each grew from."""
    tail_starts: np.ndarray
    """The similarity that a tenth of the negative bags exceed."""
    scales: np.ndarray
    """The change in similarity that is one step."""
    held_out: np.ndarray
    """(candidates, bags): the best similarity in each bag, had that bag's example not been used."""
    ceilings: np.ndarray
    """(candidates, bags): the most steps to credit. A clear window is worth little without the note."""
    confirmed_matches: np.ndarray
    """(candidates, bags with a confirmed sound): `held_out` where the best is a trusted sound, else none."""
    refused: np.ndarray
    """(candidates,): whether its typical sounds have been rejected more often than confirmed."""

    def steps(self, similarities: np.ndarray) -> np.ndarray:
        """Turn (candidates, bags) similarities into steps beyond the start of each candidate's tail."""
        return (similarities - self.tail_starts[:, None]) / self.scales[:, None]


def find_candidates(
    training_points: TrainingPoints, examples: LabelExamples, tuning: Tuning, random: np.random.Generator
) -> Candidates:
    """Return candidate call types for a label, which needs a sound in a positive bag that is not barred.

    A seed is one real sound. It becomes the mean of its good matches in the positive bags, and is then
    pushed away from its nearest rivals in the negative ones, and from the sounds that a person rejected.
    """
    space = training_points.space
    recorded = np.flatnonzero((examples.states == PRESENT) & (training_points.roles == Role.RECORDED))
    recorded = np.sort(random.permutation(recorded)[:_MOST_POSITIVE_BAGS])
    positives = np.flatnonzero((examples.states == PRESENT) & np.isin(training_points.parents, recorded))
    negatives = np.flatnonzero(examples.states == ABSENT)
    seeds = _choose_seeds(training_points, recorded, negatives, barred=examples.barred, random=random)
    if len(examples.confirmed):
        seeds = np.union1d(seeds, random.permutation(examples.confirmed)[:_SEEDS])
    usable = training_points.without(examples.barred)

    # Pull each seed to the weighted mean of its matches.
    members, weights = _weighted_members(
        usable, usable.points[seeds], positives, negatives, trusted=examples.trusted, tuning=tuning
    )
    points = members.sum(axis=1)
    pull = space.directions(points).copy()
    space.directions(points)[:] = unit(pull)
    refused = _refused(usable, points, recorded, examples)

    # Push it away from what it must not match.
    rivals, pushes = _rivals(usable, points, negatives, tuning.repulsion)
    rejected = space.directions(usable.points[examples.rejected])
    push = pushes.sum(axis=1) + rejected.sum(axis=0) * (_REJECTED_REPULSION / (len(rejected) + _FEW_REJECTED))
    space.directions(points)[:] = unit(pull - push)

    # Score each rival without its own push, and each positive bag without its own example's pull.
    similarities = usable.similarities(points)
    held_out = usable.best_in_bags(similarities)
    without_rival = _best_point_similarity(
        usable, similarities, rivals, directions=(pull - push)[:, None] + pushes, places=points[:, None]
    )
    np.put_along_axis(held_out, rivals, without_rival, axis=1)
    other_example = (usable.owners[positives, None] != usable.owners[positives]).astype(np.float32)
    if other_example.any():
        rest = (other_example @ members) / (weights @ other_example)[:, :, None]
        bags = np.broadcast_to(positives, weights.shape)
        left_out = _best_point_similarity(
            usable, similarities, bags, directions=space.directions(rest) - push[:, None], places=rest
        )
        barred = np.isin(usable.best_points(similarities, bags), examples.barred)
        held_out[:, positives] = np.where(barred, held_out[:, positives], left_out)

    judged = np.unique(usable.bag[examples.confirmed])
    best_judged = usable.best_points(similarities, np.broadcast_to(judged, (len(points), len(judged))))
    tails = np.array(_tails(held_out, positives, negatives))
    if tuning.any_pitch_share:
        at_any_pitch = usable.best_in_bags(similarities + usable.pitch_penalties(points))
        tails += tuning.any_pitch_share * (_tails(at_any_pitch, positives, negatives) - tails)
    tail_starts, scales = tails
    scales += tuning.borrowed_scale * (np.median(scales) - scales)
    ceilings = np.full(held_out.shape, np.inf, np.float32)
    if isinstance(space, WindowedSpace):
        best_points = usable.best_points(similarities, np.broadcast_to(positives, weights.shape))
        margins = space.fit_margins(usable.points[best_points], points)
        ceilings[:, positives] = _MISFIT_STEPS + _STEPS_PER_FIT * np.maximum(margins, 0)
        outside = np.where(margins < 0, (tail_starts + _MISFIT_STEPS * scales)[:, None], np.inf)
        held_out[:, positives] = np.minimum(held_out[:, positives], outside)
    return Candidates(
        points=points,
        pitches_hz=training_points.source.pitches_hz[seeds],
        tail_starts=tail_starts,
        scales=scales,
        held_out=held_out,
        ceilings=ceilings,
        confirmed_matches=np.where(np.isin(best_judged, examples.trusted), held_out[:, judged], NO_MATCH),
        refused=refused,
    )


def _refused(
    training_points: TrainingPoints, points: np.ndarray, positives: np.ndarray, examples: LabelExamples
) -> np.ndarray:
    """Return, for each point, whether more of the sounds typical of it were rejected than confirmed.

    Only a no in one of the label's own clips counts. Elsewhere it just marks a false alarm.
    """
    rejected = np.intersect1d(examples.rejected, examples.barred)
    if not len(rejected):
        return np.zeros(len(points), bool)
    best = training_points.best_in_bags(training_points.similarities(points))[:, positives]
    typical = _TYPICAL_SHARE * np.maximum(best.max(axis=1, keepdims=True), 0)
    rejections, confirmations = (
        (training_points.space.as_queries(points) @ training_points.keys[judged].T > typical).sum(axis=1)
        for judged in (rejected, examples.confirmed)
    )
    return rejections > confirmations


def _weighted_members(
    training_points: TrainingPoints,
    seeds: np.ndarray,
    positives: np.ndarray,
    negatives: np.ndarray,
    trusted: np.ndarray,
    tuning: Tuning,
) -> tuple[np.ndarray, np.ndarray]:
    """Return each seed's weighted best match in each positive bag, and the weights, which sum to 1."""
    similarities = training_points.similarities(seeds)
    best = training_points.best_in_bags(similarities)
    tail_starts, scales = _tails(best, positives, negatives)
    best_points = training_points.best_points(
        similarities, np.broadcast_to(positives, (len(seeds), len(positives)))
    )
    steps = (best[:, positives] - tail_starts[:, None]) / scales[:, None]
    steps[np.isin(best_points, trusted)] += _TRUST_STEPS
    copies = training_points.roles[positives] == Role.COPY
    weights = scipy.special.expit(steps + _FADING_STEPS * copies.astype(steps.dtype) - tuning.joining_steps)
    # A copy holds the call only if its original does.
    originals = np.searchsorted(positives, training_points.parents[positives[copies]])
    weights[:, copies] *= tuning.copy_weight * weights[:, originals]
    weights += 1e-6
    weights /= weights.sum(axis=1, keepdims=True)
    if tuning.blending:
        members = _blended(training_points, similarities, positives, widths=tuning.blending * scales)
    else:
        members = training_points.points[best_points]
    return members * weights[:, :, None], weights


def _blended(
    training_points: TrainingPoints, similarities: np.ndarray, bags: np.ndarray, widths: np.ndarray
) -> np.ndarray:
    """Return (seeds, bags, width) points: in each bag, the mean of the sounds that best match a seed."""
    means = []
    for start, size in zip(training_points.starts[bags], training_points.sizes[bags], strict=True):
        rows = slice(start, start + size)
        steps = (similarities[:, rows] - similarities[:, rows].max(axis=1, keepdims=True)) / widths[:, None]
        shares = np.exp(np.maximum(steps, -_MOST_STEPS))  # Smaller numbers would slow the product.
        means.append(shares / shares.sum(axis=1, keepdims=True) @ training_points.points[rows])
    members = np.stack(means, axis=1)
    training_points.space.directions(members)[:] = unit(training_points.space.directions(members))
    return members


def _rivals(
    training_points: TrainingPoints, points: np.ndarray, negatives: np.ndarray, repulsion: float
) -> tuple[np.ndarray, np.ndarray]:
    """Return the negative bags that match each point best, and the direction in which each of them pushes."""
    similarities = training_points.similarities(points)
    count = min(len(negatives), int(np.clip(_RIVAL_SHARE * len(negatives), _FEWEST_IN_TAIL, _MOST_RIVALS)))
    bags = negatives[np.argsort(-training_points.best_in_bags(similarities)[:, negatives], axis=1)[:, :count]]
    rivals = training_points.points[training_points.best_points(similarities, bags)]
    return bags, training_points.space.directions(rivals) * (repulsion / max(count, 1))


def _best_point_similarity(
    training_points: TrainingPoints,
    similarities: np.ndarray,
    bags: np.ndarray,
    directions: np.ndarray,
    places: np.ndarray,
) -> np.ndarray:
    """Return how well each bag's best point matches its own direction, at the coordinates of ``places``."""
    best_points = training_points.points[training_points.best_points(similarities, bags)]
    dimensions = directions.shape[-1]
    cosines = np.einsum("cbd,cbd->cb", unit(directions), best_points[..., :dimensions])
    return cosines - np.square(best_points[..., dimensions:] - places[..., dimensions:]).sum(axis=-1) / 2


def _tails(best: np.ndarray, positives: np.ndarray, negatives: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return where the upper tail of each row's negatives starts, and its mean excess, which is one step."""
    # An unrelated sound at the same pitch scores about 0. The world has those, even if the negatives do not.
    others = np.maximum(best[:, negatives], 0) if len(negatives) else np.zeros((len(best), 1), best.dtype)
    count = min(others.shape[1], max(_FEWEST_IN_TAIL, int(_TAIL_SHARE * others.shape[1])))
    tail = np.partition(others, -count, axis=1)[:, -count:]
    excess = tail.mean(axis=1) - tail[:, 0]
    # One candidate's estimate is noisy, so it borrows from the others'.
    scales = np.maximum(
        (excess + np.median(excess)) / 2, (best[:, positives].max(axis=1) - tail[:, 0]) / _MOST_STEPS
    )
    return tail[:, 0], np.maximum(scales, 0.002)


def _choose_seeds(
    training_points: TrainingPoints,
    positives: np.ndarray,
    negatives: np.ndarray,
    barred: np.ndarray,
    random: np.random.Generator,
) -> np.ndarray:
    """Return the sounds that best match other positive examples, and least match the negative ones.

    They are taken from each positive bag in turn, so that rare call types get a chance.
    """
    keys, owners, point_bags = training_points.keys, training_points.owners, training_points.bag
    in_positives = np.flatnonzero(np.isin(point_bags, positives))
    screened = training_points.sample(np.setdiff1d(in_positives, barred), _MOST_SCREENED, random)
    if len(screened) <= _SEEDS:
        return screened
    queries = training_points.space.as_seeds(training_points.points[screened])
    sizes = training_points.sizes[positives]
    positive_matches = np.maximum.reduceat(queries @ keys[in_positives].T, np.cumsum(sizes) - sizes, axis=1)
    positive_matches[owners[point_bags[screened], None] == owners[positives]] = NO_MATCH
    seed_scores = np.sort(positive_matches, axis=1)[:, -max(2, len(positives) // 8) :].clip(-1).mean(axis=1)
    in_negatives = random.permutation(np.flatnonzero(np.isin(point_bags, negatives)))[:_MOST_SCREENING]
    if nearest := min(5, len(in_negatives)):
        negative_matches = queries @ keys[in_negatives].T
        seed_scores -= np.partition(negative_matches, -nearest, axis=1)[:, -nearest:].mean(axis=1)
    order = np.lexsort((-seed_scores, point_bags[screened]))
    bags = point_bags[screened[order]]
    rank_in_bag = np.arange(len(order)) - np.searchsorted(bags, bags)
    return screened[order[np.lexsort((-seed_scores[order], rank_in_bag))[:_SEEDS]]]
