"""Turning sounds from a label's recordings into candidate call types."""

from dataclasses import dataclass

import numpy as np
import scipy

from ...core.recording import ABSENT, PRESENT
from .label_examples import LabelExamples
from .space import unit
from .training_points import NO_MATCH, TrainingPoints

_MOST_POSITIVE_BAGS = 200  # More would barely move a mean.
_MOST_SCREENED, _MOST_SCREENING = 400, 3000
_SEEDS = 48
_TAIL_SHARE, _FEWEST_IN_TAIL = 0.1, 8
_JOINING_STEPS = 2.0  # A clip that matches a seed this far into the negatives' tail has half a say.
_RIVAL_SHARE, _MOST_RIVALS = 0.08, 40
_REPULSION = 0.5
_MOST_STEPS = 20
_TYPICAL_SHARE = 0.8  # Of the best similarity.
_TRUST_STEPS = 2.5  # How much less alike a confirmed sound may be, and still have its say.
_REJECTED_REPULSION, _FEW_REJECTED = 0.2, 3


@dataclass(frozen=True, eq=False)
class Candidates:
    """Evidence is counted in steps: one step up the negatives' tail leaves about a third as many above."""

    points: np.ndarray
    tail_starts: np.ndarray
    """The similarity that a tenth of the negative bags exceed."""
    scales: np.ndarray
    held_out: np.ndarray
    """(candidates, bags): the best similarity in each bag, without that bag's example's say."""
    vouched: np.ndarray
    """(candidates, bags with a confirmed sound): `held_out` where the best is a trusted sound, else none."""
    refused: np.ndarray
    """(candidates,): whether its typical sounds have been rejected more often than confirmed."""

    def steps(self, similarities: np.ndarray) -> np.ndarray:
        return (similarities - self.tail_starts[:, None]) / self.scales[:, None]


def find_candidates(pool: TrainingPoints, clues: LabelExamples, random: np.random.Generator) -> Candidates:
    """The label needs a sound in a positive bag that is not barred.

    A seed is one real sound. It becomes the mean of its good matches in the positive bags, and is then
    pushed away from its nearest rivals in the negative ones, and from the sounds that a person rejected.
    """
    positives = np.flatnonzero(clues.states == PRESENT)
    positives = np.sort(random.permutation(positives)[:_MOST_POSITIVE_BAGS])
    negatives = np.flatnonzero(clues.states == ABSENT)
    seeds = _seeds(pool, positives, negatives, clues.barred, random)
    if len(clues.confirmed):
        seeds = np.union1d(seeds, random.permutation(clues.confirmed)[:_SEEDS])
    pool = pool.without(clues.barred)
    members, say = _members(pool, pool.points[seeds], positives, negatives, clues.trusted)
    points = members.sum(axis=1)
    pull = pool.space.directions(points).copy()
    pool.space.directions(points)[:] = unit(pull)
    refused = _refused(pool, points, positives, clues)
    rivals, pushes = _rivals(pool, points, negatives)
    rejected = pool.space.directions(pool.points[clues.rejected])
    push = pushes.sum(axis=1) + rejected.sum(axis=0) * (_REJECTED_REPULSION / (len(rejected) + _FEW_REJECTED))
    pool.space.directions(points)[:] = unit(pull - push)

    similarities = pool.similarities(points)
    held_out = pool.best(similarities)
    without_rival = _similarity(pool, similarities, rivals, (pull - push)[:, None] + pushes, points[:, None])
    np.put_along_axis(held_out, rivals, without_rival, axis=1)
    others = (pool.owners[positives, None] != pool.owners[positives]).astype(np.float32)
    if others.any():
        rest = (others @ members) / (say @ others)[:, :, None]
        bags = np.broadcast_to(positives, say.shape)
        left_out = _similarity(pool, similarities, bags, pool.space.directions(rest) - push[:, None], rest)
        barred = np.isin(pool.witnesses(similarities, bags), clues.barred)
        held_out[:, positives] = np.where(barred, held_out[:, positives], left_out)

    judged = np.unique(pool.bag[clues.confirmed])
    witnesses = pool.witnesses(similarities, np.broadcast_to(judged, (len(points), len(judged))))
    vouched = np.where(np.isin(witnesses, clues.trusted), held_out[:, judged], NO_MATCH)
    return Candidates(points, *_tails(held_out, positives, negatives), held_out, vouched, refused)


def _refused(
    pool: TrainingPoints, points: np.ndarray, positives: np.ndarray, clues: LabelExamples
) -> np.ndarray:
    """Only a no in one of the label's own clips counts. Elsewhere it just marks a false alarm."""
    if not len(rejected := np.intersect1d(clues.rejected, clues.barred)):
        return np.zeros(len(points), bool)
    best = pool.best(pool.similarities(points))[:, positives]
    typical = _TYPICAL_SHARE * np.maximum(best.max(axis=1, keepdims=True), 0)
    noes, yeses = (
        (pool.space.as_queries(points) @ pool.keys[said].T > typical).sum(axis=1)
        for said in (rejected, clues.confirmed)
    )
    return noes > yeses


def _members(
    pool: TrainingPoints, seeds: np.ndarray, positives: np.ndarray, negatives: np.ndarray, trusted: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each seed's best match in each positive bag times its say, and the says, which add up to 1."""
    similarities = pool.similarities(seeds)
    best = pool.best(similarities)
    tail_starts, scales = _tails(best, positives, negatives)
    witnesses = pool.witnesses(similarities, np.broadcast_to(positives, (len(seeds), len(positives))))
    steps = (best[:, positives] - tail_starts[:, None]) / scales[:, None]
    steps[np.isin(witnesses, trusted)] += _TRUST_STEPS
    say = scipy.special.expit(steps - _JOINING_STEPS) + 1e-6
    say /= say.sum(axis=1, keepdims=True)
    return pool.points[witnesses] * say[:, :, None], say


def _rivals(pool: TrainingPoints, points: np.ndarray, negatives: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The negative bags that match each point best, and the direction in which each of them pushes."""
    similarities = pool.similarities(points)
    count = min(len(negatives), int(np.clip(_RIVAL_SHARE * len(negatives), _FEWEST_IN_TAIL, _MOST_RIVALS)))
    bags = negatives[np.argsort(-pool.best(similarities)[:, negatives], axis=1)[:, :count]]
    return bags, pool.space.directions(pool.points[pool.witnesses(similarities, bags)]) * (
        _REPULSION / max(count, 1)
    )


def _similarity(
    pool: TrainingPoints,
    similarities: np.ndarray,
    bags: np.ndarray,
    directions: np.ndarray,
    places: np.ndarray,
) -> np.ndarray:
    """How well each bag's witness matches a direction of its own, at the coordinates of ``places``."""
    witnesses = pool.points[pool.witnesses(similarities, bags)]
    dimensions = directions.shape[-1]
    cosines = np.einsum("cbd,cbd->cb", unit(directions), witnesses[..., :dimensions])
    return cosines - np.square(witnesses[..., dimensions:] - places[..., dimensions:]).sum(axis=-1) / 2


def _tails(best: np.ndarray, positives: np.ndarray, negatives: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Where the upper tail of each row's negatives starts, and its mean excess, which is one step."""
    # An unrelated sound at the same pitch scores about 0. The world has those, even if the negatives do not.
    others = np.pad(np.maximum(best[:, negatives], 0), ((0, 0), (0, not len(negatives))))
    count = min(others.shape[1], max(_FEWEST_IN_TAIL, int(_TAIL_SHARE * others.shape[1])))
    tail = np.partition(others, -count, axis=1)[:, -count:]
    excess = tail.mean(axis=1) - tail[:, 0]
    # One candidate's estimate is noisy, so it borrows from the others'.
    scales = np.maximum(
        (excess + np.median(excess)) / 2, (best[:, positives].max(axis=1) - tail[:, 0]) / _MOST_STEPS
    )
    return tail[:, 0], np.maximum(scales, 0.002)


def _seeds(
    pool: TrainingPoints,
    positives: np.ndarray,
    negatives: np.ndarray,
    barred: np.ndarray,
    random: np.random.Generator,
) -> np.ndarray:
    """The most promising sounds, from each positive bag in turn so that rare call types get a chance."""
    inside = np.flatnonzero(np.isin(pool.bag, positives))
    screened = np.sort(random.permutation(np.setdiff1d(inside, barred))[:_MOST_SCREENED])
    if len(screened) <= _SEEDS:
        return screened
    queries = pool.space.as_queries(pool.points[screened])
    starts = np.cumsum(pool.sizes[positives]) - pool.sizes[positives]
    echoes = np.maximum.reduceat(queries @ pool.keys[inside].T, starts, axis=1)
    echoes[pool.owners[pool.bag[screened], None] == pool.owners[positives]] = NO_MATCH
    promise = np.sort(echoes, axis=1)[:, -max(2, len(positives) // 8) :].clip(-1).mean(axis=1)
    outside = random.permutation(np.flatnonzero(np.isin(pool.bag, negatives)))[:_MOST_SCREENING]
    if nearest := min(5, len(outside)):
        promise -= np.partition(queries @ pool.keys[outside].T, -nearest, axis=1)[:, -nearest:].mean(axis=1)
    order = np.lexsort((-promise, pool.bag[screened]))
    bag = pool.bag[screened[order]]
    turn = np.arange(len(order)) - np.searchsorted(bag, bag)
    return screened[order[np.lexsort((-promise[order], turn))[:_SEEDS]]]
