"""Learning a rule model, or one label of it afresh."""

from collections.abc import Hashable, Iterator
from dataclasses import replace

import numpy as np

from ..concepts.bank import ConceptBank
from ..concepts.detector import ConceptDetector, Origins
from ..concepts.shapes import Column
from ..core.concept import ANY_LABEL, MEMBERSHIP
from ..core.grading import fires
from ..core.ids import fresh_ids
from ..core.recording import ABSENT, PRESENT
from ..core.rule import Condition, Rule, RuleSet, renamed
from ..core.training_set import TrainingSet
from ..rules.batch import MatchBatch
from ..rules.concept_matrix import gather
from ..rules.learner import Conjunction, RuleLearner
from ..rules.matching import Matcher
from ..runtime.progress import Progress
from .carried_over import CarriedOver
from .rule_model import RuleModel, match_batches
from .verdicts import refused_concepts, with_confirmed_sounds


def fit_rule_model(
    detector: ConceptDetector,
    learner: RuleLearner,
    examples: TrainingSet,
    seed: int,
    progress: Progress,
    kept: CarriedOver | None = None,
) -> RuleModel:
    kept = kept or CarriedOver()
    examples = kept.without_noise(examples.checked(), progress)
    fitted = detector.unfitted()
    assert isinstance(fitted, ConceptDetector)
    origins = fitted.fit(examples.training(seed), progress)
    bank = ConceptBank({kept.bank.unused_detector_id(): fitted, **kept.bank.detectors}, kept.bank.shapes)
    return _complete(replace(kept, bank=bank), origins, learner, examples, seed, progress)


def fit_concepts(
    detector: ConceptDetector, examples: TrainingSet, seed: int, progress: Progress
) -> RuleModel:
    """A model with no rules, from examples that have no labels."""
    fitted = detector.unfitted()
    assert isinstance(fitted, ConceptDetector)
    fitted.fit(examples.training(seed), progress)
    shapes = {f"C{column + 1}": Column("D1", column) for column in range(fitted.shape[0])}
    return RuleModel(ConceptBank({"D1": fitted}, shapes), dict.fromkeys(shapes), (), RuleSet())


def refit_label(
    kept: CarriedOver, learner: RuleLearner, examples: TrainingSet, seed: int, progress: Progress
) -> RuleModel:
    """New call types and rules for the one label of ``examples``, in the newest detector's space."""
    examples, bank = kept.without_noise(examples.checked(), progress), kept.bank
    detector, origins = bank.detectors[bank.newest].extended(examples.training(seed), progress)
    bank = ConceptBank({**bank.detectors, bank.newest: detector}, bank.shapes)
    return _complete(replace(kept, bank=bank), origins, learner, examples, seed, progress)


def measured(rule: Rule, truth_where_fired: np.ndarray) -> Rule:
    """The rule with its support and precision."""
    hits, false_alarms = (int((truth_where_fired == state).sum()) for state in (PRESENT, ABSENT))
    return replace(rule, support=hits, precision=hits / max(hits + false_alarms, 1))


def _complete(
    kept: CarriedOver,
    origins: Origins,
    learner: RuleLearner,
    examples: TrainingSet,
    seed: int,
    progress: Progress,
) -> RuleModel:
    """Learn rules, and drop the new call types that none uses. Those are the newest detector's last."""
    progress.stage("Learning rules", len(examples.labels))
    newest = kept.bank.newest
    detector = kept.bank.detectors[newest]
    first = detector.shape[0] - len(origins.made_for)
    drafts = {f"?{column}": Column(newest, column) for column in range(first, detector.shape[0])}
    draft = kept.bank.with_shapes({**kept.bank.shapes, **drafts})

    offered = np.append(kept.offered(examples), origins.made_for).astype(np.intp)
    extended, parents = with_confirmed_sounds(examples)
    batches = _held_out(draft, extended, parents, origins, progress)
    refused = refused_concepts(draft, examples, offered == ANY_LABEL)
    refused |= kept.refused(draft, origins.made_for, examples, progress)
    sightings = replace(gather(batches, offered, instances=learner.needs_instances), refused=refused)
    learnt: list[tuple[Hashable, Conjunction]] = []
    by_label = learner.learn(sightings, extended.states, extended.owners, seed, progress)
    for label, conjunctions in zip(examples.labels, by_label, strict=True):
        learnt += [(label, conjunction) for conjunction in conjunctions]
        progress.advance()
    threshold = MEMBERSHIP if learner.prints_thresholds else None
    rules = [
        Rule(f"?{at}", label, _conditions(rule, list(draft.shapes), threshold), 0, 0)
        for at, (label, rule) in enumerate(learnt)
    ]
    rules = _admitted(rules, kept, draft, examples, progress)

    used = {concept for rule in rules for concept in rule.concepts}
    wanted = [
        (id_, shape.column, examples.labels[origin] if origin >= 0 else None)
        for (id_, shape), origin in zip(drafts.items(), origins.made_for.tolist(), strict=True)
        if id_ in used or origin == ANY_LABEL
    ]
    ids = dict(zip((id_ for id_, _, _ in wanted), fresh_ids("C", kept.taken), strict=False))
    columns = np.array([*range(first), *(column for _, column, _ in wanted)], np.intp)
    shapes = {id_: Column(newest, column) for column, id_ in enumerate(ids.values(), first)}
    bank = ConceptBank({**draft.detectors, newest: detector.keeping(columns)}, {**kept.bank.shapes, **shapes})
    made_for = {**kept.made_for, **{ids[id_]: label for id_, _, label in wanted}}

    labels = list(dict.fromkeys([*examples.labels, *(rule.label for rule in kept.rules)]))
    rules.sort(key=lambda rule: (examples.columns[rule.label], -rule.support))
    numbered = zip(rules, fresh_ids("R", kept.taken), strict=False)
    rules = [*kept.rules, *(replace(renamed(rule, ids), id=id_) for rule, id_ in numbered)]
    return RuleModel(bank, made_for, labels, RuleSet(sorted(rules, key=lambda r: labels.index(r.label))))


def _admitted(
    rules: list[Rule], kept: CarriedOver, bank: ConceptBank, examples: TrainingSet, progress: Progress
) -> list[Rule]:
    """The new rules, measured on all the examples, less any that a kept rule overrules."""
    everything = RuleSet([*kept.rules, *rules])
    bank = bank.only(dict.fromkeys(concept for rule in everything for concept in rule.concepts))
    matcher = Matcher(everything, (), list(bank.shapes))
    scores = [matcher.rule_scores(batch) for batch in match_batches(bank, examples.bags, progress)]
    fired = np.zeros((len(examples.truth), len(everything)), bool)
    bag, rule = np.nonzero(fires(np.concatenate(scores)))
    fired[examples.owners[bag], rule] = True
    kept_fired, fired = np.hsplit(fired, [len(kept.rules)])
    truths = (examples.truth[:, examples.columns[rule.label]] for rule in rules)
    return [
        measured(rule, truth[its])
        for rule, its, truth in zip(rules, fired.T, truths, strict=True)
        if kept.admits(rule, its, kept_fired, truth)
    ]


def _conditions(rule: Conjunction, ids: list[str], threshold: float | None) -> tuple[Condition, ...]:
    return tuple(
        Condition(
            ids[column],
            present,
            threshold if present else None,
            at_least,
            None if then is None else ids[then],
            within_s,
        )
        for column, present, at_least, then, within_s in sorted(rule, key=lambda literal: not literal.present)
    )


def _held_out(
    bank: ConceptBank, examples: TrainingSet, parents: np.ndarray, origins: Origins, progress: Progress
) -> Iterator[MatchBatch]:
    """Shift each bag's matches so that its best is what a concept that had not seen the bag would give."""
    first, new = 0, slice(len(bank.shapes) - len(origins.made_for), None)
    for batch in match_batches(bank, examples.bags, progress):
        if origins.held_out is not None:
            best = batch.per_bag(np.maximum, batch.matches[:, new])
            rows = np.arange(first, first + len(batch.sizes))
            shift = origins.held_out[parents[rows]] - best
            alone = parents[rows] != rows  # One sound of a bag matches no better than the whole bag does.
            shift[alone] = np.minimum(shift[alone], 0)
            batch.matches[:, new] += np.nan_to_num(shift)[batch.bag]
        first += len(batch.sizes)
        yield batch
