"""Review queues, explanations and cautions."""

import pytest

from earmark.engine.core.annotation import Scope, Verdict
from earmark.engine.core.recording import ABSENT, PRESENT
from earmark.engine.core.rule import Condition
from earmark.engine.project import settings
from earmark.engine.project.sites import ComparedSites, compared_sites
from earmark.engine.workflows.editing.annotate import give_verdict, set_state
from earmark.engine.workflows.editing.concept_edits import concept_from_similar
from earmark.engine.workflows.editing.rule_edits import add_rule, set_conditions
from earmark.engine.workflows.editing.species_list import rename_label
from earmark.engine.workflows.evaluating.held_out import held_out_scores, latest_scores
from earmark.engine.workflows.importing.plan import import_files
from earmark.engine.workflows.learning.analysis import analyse_current
from earmark.engine.workflows.learning.learn_rules import learn
from earmark.engine.workflows.review.cautions import concept_cautions, rule_cautions
from earmark.engine.workflows.review.explanations import why
from earmark.engine.workflows.review.label_doubts import doubtful_labels
from earmark.engine.workflows.review.queue import QueueOrder, review_queue
from earmark.engine.workflows.review.similar_sounds import find_similar
from support.scores import fresh_scores
from support.sounds import PITCHES
from support.tasks import Log


def tone(box):
    return next(name for name, hz in PITCHES.items() if box.low_hz < hz < box.high_hz)


def test_a_queue_holds_each_clips_evidence_in_the_order_asked_for(project, analysis):
    set_state(project, [3], "Low", PRESENT)  # Listed there, but not to be found.
    analysis = analyse_current(project, Log(), analysis)
    best, unsure, shuffled = (review_queue(analysis, "Low", None, order, Log()) for order in QueueOrder)
    assert [tone(item.box) for item in best] == ["Low"] * 12 + ["Middle"] and best[-1].reason.startswith(
        "Missed"
    )
    assert [item.score for item in best] == sorted((item.score for item in best), reverse=True)
    assert [abs(item.score - 0.5) for item in unsure] == sorted(abs(item.score - 0.5) for item in best)
    assert set(shuffled) == set(best) and shuffled != best
    assert (
        review_queue(analysis, "Low", analysis.model.rules.for_label("Low")[0], QueueOrder.BEST, Log())
        == best[:-1]
    )


def test_an_answered_clip_leaves_the_queue_unless_a_no_leaves_another_sound_to_try(project, analysis):
    items = {item.recording: item for item in review_queue(analysis, "Low", None, QueueOrder.BEST, Log())}
    for id_, verdict in ((2, Verdict.NO), (4, Verdict.NO), (6, Verdict.YES), (8, Verdict.UNSURE)):
        give_verdict(project, id_, "Low", items[id_].box, verdict)
    left = review_queue(analyse_current(project, Log(), analysis), "Low", None, QueueOrder.BEST, Log())
    assert {item.recording for item in left} == set(items) - {2, 6, 8}
    assert (left[-1].recording, tone(left[-1].box)) == (4, "Middle")


def test_wrong_labels_are_queued_from_held_out_predictions_until_they_are_answered(project, method):
    set_state(project, [4], "Middle", ABSENT)
    set_state(project, [5], "Low", PRESENT)
    analysis = learn(project, method, Log())
    evaluation = held_out_scores(project, analysis.model, analysis.dataset, Log())
    queue = {
        (item.recording, item.label): item for item in doubtful_labels(analysis.dataset, evaluation.held_out)
    }
    assert set(queue) == {(4, "Middle"), (5, "Low")}
    assert tone(queue[4, "Middle"].box) == "Middle" and queue[5, "Low"].scope is Scope.RECORDING
    rename_label(project, "Middle", "Other")
    assert doubtful_labels(analyse_current(project, Log(), analysis).dataset, evaluation.held_out) == [
        queue[5, "Low"]
    ]
    project.undo()
    for item, verdict in ((queue[4, "Middle"], Verdict.YES), (queue[5, "Low"], Verdict.NO)):
        give_verdict(project, item.recording, item.label, item.box, verdict, item.scope)
    analysis = analyse_current(project, Log(), analysis)
    assert [r.labels for r in project.recordings([4, 5])] == [("Low", "Middle"), ("Alone", "High")]
    assert (
        doubtful_labels(analysis.dataset, evaluation.held_out) == []
        and fresh_scores(project, analysis) is None
    )
    assert latest_scores(project, analysis.model, analysis.dataset, evaluation) == (evaluation, True)


@pytest.mark.parametrize(
    ("recording", "fired", "reasons"),
    [
        (5, True, [(True, "1 × ", "High"), (True, " is absent", None)]),
        (6, False, [(True, "1 × ", "High"), (False, " vetoes it", "Low")]),
        (3, False, [(False, "the nearest sound matches by 0.", "Middle"), (True, " is absent", None)]),
    ],
)
def test_why_points_at_the_sound_that_meets_vetoes_or_comes_nearest(analysis, recording, fired, reasons):
    (account,) = why(analysis.findings, recording, 0, "Alone")
    assert account.fired == fired == (account.score > 0.5)
    for reason, (met, words, sound) in zip(account.conditions, reasons, strict=True):
        assert reason.met == met and words in reason.text
        assert sound == (
            None if reason.instance is None else tone(analysis.store.bags_of(recording).box(reason.instance))
        )


def test_why_not_says_what_a_count_or_an_order_lacks(project, analysis):
    low, high = (analysis.model.rules.for_label(label)[0].required[0] for label in ("Low", "High"))
    conditions = [Condition(low, count=2), Condition(high, then=low, within_s=1.0)]
    analysis = add_rule(project, analysis, "New", conditions, Log())
    count, order = why(analysis.findings, 6, 0, "New")[0].conditions
    assert count.text.startswith(f"Only 1 × {low}, not 2: the next nearest") and count.instance == 1
    assert order.text.startswith(f"There is a {high} that no {low} follows") and order.instance == 1
    assert why(analysis.findings, 5, 0, "New")[0].conditions[1].text.startswith(f"No {low}:")


def test_a_caution_calls_a_recordist_no_site(project, analysis, tmp_path):
    rows = [
        f"{r.path},{';'.join(r.labels)},{'Ann' if 'Low' in r.labels else 'Bo'}" for r in project.recordings()
    ]
    (tmp_path / "t.csv").write_text("\n".join(["file,labels,recordist", *rows]))
    import_files(project, [tmp_path / "t.csv"], Log())
    project.set_setting(settings.GROUP_BY, "recordist")
    (rule,) = analysis.model.rules.for_label("Low")
    assert rule_cautions(analysis, compared_sites(project, project.recordings()), rule) == [
        f"{rule.required[0]} comes from a single recordist: Ann."
    ]


def test_a_concept_from_one_recording_one_site_or_a_neighbour_is_cautioned(project, analysis, tmp_path):
    rules = {rule.label: rule for rule in analysis.model.rules}
    assert [rule_cautions(analysis, ComparedSites({}), rules[label]) for label in ("Low", "Middle")] == [
        [],
        [],
    ]

    rows = [
        f"{r.path},{';'.join(r.labels)},{'Reeds' if 'Low' in r.labels else 'Wood'}"
        for r in project.recordings()
    ]
    (tmp_path / "t.csv").write_text("\n".join(["file,labels,Site", *rows]))
    import_files(project, [tmp_path / "t.csv"], Log())
    sites = compared_sites(project, project.recordings())
    assert rule_cautions(analysis, sites, rules["Low"]) == [
        f"{rules['Low'].required[0]} comes from a single site: Reeds."
    ]
    assert rule_cautions(analysis, sites, rules["Middle"]) == []

    high = rules["High"].required[0]
    analysis = set_conditions(project, analysis, rules["Alone"].id, [Condition(high)], Log())
    assert rule_cautions(analysis, ComparedSites({}), analysis.model.rule(rules["Alone"].id)) == [
        f"{high} fits High as well as Alone: of its 12 recordings, 12 list High and 6 list Alone."
    ]

    analysis = concept_from_similar(
        project,
        analysis,
        find_similar(analysis.findings, project.recordings([2])[0], analysis.store.bags_of(2).box(0), Log()),
        1,
        Log(),
    )
    new = list(analysis.model.concepts)[-1]
    assert concept_cautions(analysis, sites, new) == [f"{new} comes from a single recording: 01.wav."]
