"""Boxes, verdicts, label states and the species list, and how learning uses them."""

import numpy as np
import pytest

from earmark.engine.catalogue import choose_method
from earmark.engine.core.annotation import Scope, Verdict
from earmark.engine.core.box import Box
from earmark.engine.core.errors import DataError, InputError, SettingError
from earmark.engine.core.recording import ABSENT, PRESENT, UNCHECKED
from earmark.engine.core.species import Species
from earmark.engine.project.models import current_model, saved_model
from earmark.engine.workflows.editing.annotate import (
    add_box,
    delete_annotation,
    give_verdict,
    label_box,
    set_complete,
    set_state,
)
from earmark.engine.workflows.editing.species_list import rename_label
from earmark.engine.workflows.evaluating.cross_validation import evaluate
from earmark.engine.workflows.importing.options import ImportOptions
from earmark.engine.workflows.importing.plan import import_files
from earmark.engine.workflows.learning.analysis import analyse_current
from earmark.engine.workflows.learning.find_instances import load_dataset
from earmark.engine.workflows.learning.learn_rules import is_outdated, learn
from earmark.engine.workflows.setup.create import create_project
from support.sounds import write
from support.tasks import Log

LOW_TONE = Box(0.15, 0.55, 1000, 2000)
METHODS = [
    choose_method(),
    choose_method("shape", "kmeans", "pruned", {"k": 3}),
    choose_method("shape", "kmeans", "prism", {"k": 3}),
]


def import_species(project, table):
    return import_files(project, [table], Log(), ImportOptions("species"))


def one(project, id_):
    return project.recordings([id_])[0]


def test_a_label_is_present_absent_or_unchecked_on_its_own(project, method, published):
    set_state(project, [2, 4], "Low", UNCHECKED)
    set_complete(project, [1, 3], False)
    set_state(project, [3], "High", ABSENT)
    assert [
        [one(project, id_).state(label) for label in ("Low", "Middle", "High")] for id_ in (1, 2, 3, 4)
    ] == [
        [UNCHECKED] * 3,
        [UNCHECKED, ABSENT, ABSENT],
        [UNCHECKED, PRESENT, ABSENT],
        [UNCHECKED, PRESENT, ABSENT],
    ]
    # The low tone is still in two of those, and would be a false alarm if unchecked were taken for absent.
    scores = evaluate(project, method, Log()).labels["Low"]
    assert (scores.hits + scores.misses, scores.false_alarms, scores.rejections) == (10, 0, 10)
    assert scores.auc == 1 and scores.hits >= 9  # One held-out tone matches by 0.49.
    scores = evaluate(project, published, Log()).labels["Low"]
    assert (scores.hits, scores.false_alarms, scores.misses, scores.rejections) == (10, 0, 0, 10)


def test_a_box_makes_its_label_present_for_as_long_as_it_is_there(project, tmp_path):
    box = add_box(project, 1, LOW_TONE, "low")
    assert one(project, 1).labels == ("Low",)
    with pytest.raises(DataError, match=r"Low has been confirmed in 00\.wav at 0\.15 s"):
        set_state(project, [1, 2], "Low", ABSENT)
    assert one(project, 2).labels == ("Low",)
    (tmp_path / "t.csv").write_text("file,labels\n00.wav,High\n")
    import_files(project, [tmp_path / "t.csv"], Log())
    assert one(project, 1).labels == ("High", "Low")
    delete_annotation(project, 1, box)
    assert one(project, 1).labels == ("High",)


@pytest.mark.parametrize(
    "box", [Box(3, 4, 0, 900), Box(1, 1, 0, 900), Box(0, 1, 12e3, 13e3), Box(np.nan, 1, 0, 9)]
)
def test_a_box_outside_the_recording_is_refused(project, box):
    with pytest.raises(DataError, match=r"00\.wav: the box is empty, or lies outside"):
        add_box(project, 1, box)


def test_timed_annotations_label_their_own_clips(tmp_path, method):
    for name in "ab":
        write(tmp_path / "audio" / f"{name}.wav", [(t, t + 0.3, 1500) for t in (1, 11, 21)], 30)
    (tmp_path / "labels.csv").write_text("file,labels\na.wav,\nb.wav,Wren\n")
    project = create_project(tmp_path / "p", tmp_path / "audio", tmp_path / "labels.csv", Log())
    add_box(project, 1, Box(10.9, 11.4, 1000, 2000), "Wren")
    give_verdict(project, 1, "Wren", Box(20, 30, 0, 0), Verdict.NO, Scope.CLIP)
    give_verdict(project, 2, "Wren", Box(0, 10, 0, 0), Verdict.NO, Scope.CLIP)
    give_verdict(project, 2, "Wren", Box(10, 20, 0, 0), Verdict.UNSURE, Scope.CLIP)
    examples = load_dataset(project, method, Log()).training_set(method.layout)
    assert examples.states[:, 0].tolist() == [UNCHECKED, PRESENT, ABSENT, ABSENT, UNCHECKED, PRESENT]
    assert examples.verdicts.tolist() == [[1, 0, 1]]


@pytest.fixture
def confounded(tmp_path):
    """Two tones always come together, so the lists cannot say which is the wren."""
    rows = ["file,labels"]
    for number in range(30):
        notes = [(0.2, 0.5, 1500), (1.2, 1.5, 7000)] if number < 10 else [(0.5, 1.2, 2500, 5000)]
        write(tmp_path / "audio" / f"{number:02}.wav", notes, seed=number)
        rows.append(f"{number:02}.wav,{'Wren' * (number < 10)}")
    (tmp_path / "labels.csv").write_text("\n".join(rows))
    return create_project(tmp_path / "p", tmp_path / "audio", tmp_path / "labels.csv", Log())


def evidence_hz(analysis):
    """The pitch, to the nearest tone, of every sound that the rules rest on."""
    boxes = [analysis.findings.members[c].boxes for rule in analysis.model.rules for c in rule.required]
    return {1500 if low_hz < 2000 else 7000 for low_hz in np.concatenate(boxes)[:, 2]}


@pytest.mark.parametrize("chosen", METHODS, ids=lambda method: f"{method.concepts}-{method.rules}")
@pytest.mark.parametrize("tone", [0, 1])
@pytest.mark.parametrize("verdict", [Verdict.YES, Verdict.NO])
def test_one_box_or_one_no_settles_which_sound_is_the_bird(confounded, chosen, tone, verdict):
    boxes = [LOW_TONE, Box(1.15, 1.55, 6400, 7600)]
    if verdict is Verdict.YES:
        add_box(confounded, 1, boxes[tone], "Wren")
    else:
        give_verdict(confounded, 1, "Wren", boxes[1 - tone], Verdict.NO)
    analysis = learn(confounded, chosen, Log())
    assert evidence_hz(analysis) == {(1500, 7000)[tone]}
    assert analysis.findings.predicted("Wren").tolist() == list(range(10))


def test_rejecting_a_labels_only_sounds_leaves_it_without_rules(confounded):
    for id_ in range(1, 11):
        for box in (LOW_TONE, Box(1.15, 1.55, 6400, 7600)):
            give_verdict(confounded, id_, "Wren", box, Verdict.NO)
    log = Log()
    assert (
        not learn(confounded, choose_method(), log).model.rules and "no rule was found for Wren" in log.text
    )


def test_a_verdict_outdates_the_model_but_a_note_or_a_bare_box_does_not(project):
    analysis = analyse_current(project, Log(), None)
    label_box(project, 2, add_box(project, 2, LOW_TONE), "", "faint")
    assert not is_outdated(project, analyse_current(project, Log(), analysis).dataset)
    give_verdict(project, 2, "Low", LOW_TONE, Verdict.YES)
    assert is_outdated(project, analyse_current(project, Log(), analysis).dataset)


@pytest.mark.parametrize(
    "text",
    [
        "code,common name,scientific name\nLOW,Rougegorge é,Erithacus rubecula\nWR,Wren,\n",
        "Species\n\nLatin name;English name;Species code;Notes\n"
        "Erithacus rubecula;Rougegorge é;low;x\n;Wren;WR;\n----;----\nTotal;2\n",
        "label\tspecies\tsci_name\r\nLow\tRougegorge é\tErithacus rubecula\r\nWR\tWren\r\nWR\tWren\r\n",
    ],
)
def test_a_species_list_names_old_labels_and_adds_new_ones(project, tmp_path, text):
    (tmp_path / "s.csv").write_text(text, "utf-8", newline="")
    assert "2 species" in import_species(project, tmp_path / "s.csv")
    assert {Species("Low", "Rougegorge é", "Erithacus rubecula"), Species("WR", "Wren")} < set(
        project.species()
    )
    for typed in ("erithacus  rubecula", "Wren"):
        add_box(project, 1, LOW_TONE, typed)
    assert one(project, 1).labels == ("Low", "WR")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("WR,Wren\nRO,Robin\n", "needs a header row"),
        ("code,common name\nWR,Wren\nwr,Robin\n", "row 3: gives wr other names than row 2"),
        ("code,common name\n,Wren\n", "row 2: has nothing under 'code'"),
        ("code,common name\nWR,Wren, Eurasian\n", "row 2: has more cells"),
        ("file,species\na.wav,Wren\n", "not a species list"),
        ("fichier,label,common name\na.wav,WR,Wren\n", "not a species list"),
        ("code,common name\n", "lists no species"),
    ],
)
def test_a_bad_species_list_is_refused_whole(project, tmp_path, text, message):
    (tmp_path / "s.csv").write_text(text)
    with pytest.raises(InputError, match=rf"s\.csv.*{message}"):
        import_species(project, tmp_path / "s.csv")
    assert len(project.species()) == 4


def test_a_name_that_two_labels_share_is_not_guessed(project, tmp_path):
    (tmp_path / "s.csv").write_text("code,common name\nWR_song,Wren\nWR_call,Wren\n")
    import_species(project, tmp_path / "s.csv")
    with pytest.raises(SettingError, match="could be WR_call or WR_song"):
        add_box(project, 1, LOW_TONE, "wren")


def test_renaming_reaches_lists_boxes_and_every_model(published_project, method):
    project = published_project
    analysis = learn(project, method, Log())
    rename_label(project, "Low", "Bittern", analysis.dataset)
    now = analyse_current(project, Log(), analysis)
    assert (
        one(project, 2).labels == ("Bittern",)
        and not is_outdated(project, now.dataset)
        and not now.model.altered
    )
    assert now.findings.predicted("Bittern").tolist() == analysis.findings.predicted("Low").tolist()
    assert {saved_model(project, record).labels for record in project.models()} == {
        ("Alone", "Bittern", "High", "Middle")
    }


def test_a_merged_label_is_present_where_either_was_and_absent_where_both_were(project):
    set_state(project, [1], "Middle", UNCHECKED)
    give_verdict(project, 4, "Low", Box(0.8, 1.1, 3500, 4500), Verdict.NO)  # It is the middle tone.
    give_verdict(project, 5, "Low", LOW_TONE, Verdict.NO)
    rename_label(project, "Middle", "low")
    assert [one(project, id_).state("Low") for id_ in range(1, 6)] == [
        UNCHECKED,
        PRESENT,
        PRESENT,
        PRESENT,
        ABSENT,
    ]
    assert [one(project, id_).annotations[0].verdict for id_ in (4, 5)] == [Verdict.UNSURE, Verdict.NO]
    model = current_model(project)
    assert model.labels == ("Alone", "High", "Low") and len(model.rules.for_label("Low")) == 2
    assert [each.label for each in project.species()] == list(model.labels) and "Low" in model.altered
