"""The constants in which learning for the field differs from plain learning."""

from dataclasses import dataclass, replace

from ...core.training_set import TrainingSet


@dataclass(frozen=True)
class SpaceTuning:
    """How strongly a space is fitted to the training sounds. The stronger, the less well it travels."""

    whitening: float | None = None
    """0 leaves the features' spread alone, and 0.5 whitens fully. None goes by the kind of features."""
    most_dimensions: int = 600
    shrinkage: float = 0.5
    """How far the differences within a call are taken to be the same in all directions."""
    sharpness: float = 0.75
    """How much the directions in which calls do not differ are played down."""
    likely_pairs: bool = True
    """Whether alike sounds in recordings that share a label count as one call."""
    twin_weight: float = 0
    """How much a sound and its degraded copy count as one call, beside those."""
    coordinate_weight: float = 1
    """What a difference in pitch is multiplied by."""


@dataclass(frozen=True)
class Tuning:
    """How call types are made and chosen. Evidence is counted in the steps of `Candidates`."""

    space: SpaceTuning = SpaceTuning()
    joining_steps: float = 2.0
    """A clip that matches a seed this far into the negatives' tail has half the full weight."""
    copy_weight: float = 0
    """How much a degraded copy counts in a prototype, beside its original."""
    blending: float = 0
    """A clip's sounds within about so many steps of its best match are averaged with it."""
    repulsion: float = 0.5
    """How hard a prototype is pushed away from its rivals."""
    any_pitch_share: float = 0
    """How far the negatives are judged as if they sang at the prototype's pitch, as some stranger will."""
    borrowed_scale: float = 0
    """How far a candidate's step is replaced by the median of its label's candidates."""
    usual_steps: float = 3.5
    """The threshold to expect. About one negative clip in 300 gets 3.5 steps."""
    doubt_steps: float = 1.0
    """The search and the metric have both seen the positives, which flatters them by about this much."""
    threshold_prior: float = 0.02
    """How firmly a threshold is held near the usual one, against what suits the training recordings."""
    neighbour_penalty: float = 0
    """The steps that a match loses as its label's share of it falls e-fold, among the labels of its clip."""
    variants: int = 1
    """How many prototypes may be chosen for each call type allowed, since some will be merged."""


PLAIN = Tuning()
NOTES = Tuning(
    space=SpaceTuning(whitening=0.33, shrinkage=2, sharpness=0.35, twin_weight=0.5, coordinate_weight=0.8),
    copy_weight=0.7,
    blending=1,
    repulsion=0.4,
    any_pitch_share=0.85,
    borrowed_scale=0.4,
    usual_steps=3.3,
    doubt_steps=0.3,
    threshold_prior=0.15,
    neighbour_penalty=2,
    variants=2,
)
WINDOWS = Tuning(
    space=replace(NOTES.space, shrinkage=1.5, sharpness=0.45, coordinate_weight=1),
    joining_steps=0.5,
    copy_weight=0.4,
    repulsion=0.25,
    borrowed_scale=0.7,
    usual_steps=3.4,
    doubt_steps=0.5,
    threshold_prior=0.1,
    neighbour_penalty=2,
    variants=2,
)
WINDOW_SPACE = SpaceTuning(
    whitening=0.15, most_dimensions=256, shrinkage=4, sharpness=0.25, likely_pairs=False, twin_weight=1
)
"""For an encoder's embeddings. Alike windows of one label are mostly one site, so they teach nothing."""


def tuning_for(training: TrainingSet) -> Tuning:
    """Return the tuning for an encoder's features, for notes that have degraded copies, or the plain one."""
    if training.layout.own_features:
        return WINDOWS
    return NOTES if any(bag.copies for bag in training.bags) else PLAIN
