"""A concept as a whole song: on its rule, in its gallery, as evidence and in the report."""

import pytest
from openpyxl import load_workbook

from earmark.engine.catalogue import choose_method
from earmark.engine.core.rule import Condition
from earmark.engine.project.models import current_model
from earmark.engine.workflows.editing.concept_edits import set_concept_threshold
from earmark.engine.workflows.editing.rule_edits import set_conditions
from earmark.engine.workflows.learning.analysis import analyse_current
from earmark.engine.workflows.learning.learn_rules import learn
from support.commands import run
from support.singers import NOTES, SONG_S, singers
from support.tasks import Log


@pytest.fixture
def sung(tmp_path):
    project = singers(tmp_path)
    learn(project, choose_method(), Log())
    return project


def assert_is_the_warblers_song(fragment):
    assert NOTES - 1 <= len(fragment.notes) <= NOTES
    assert fragment.box.duration_s == pytest.approx(SONG_S, abs=0.08)


def test_a_song_is_seen_heard_corrected_and_counted_whole(user, sung):
    user.open(sung)
    window, state = user.window, user.window.state
    (rule,), (call,) = (state.model.rules.for_label(label) for label in ("Warbler", "Finch"))
    (concept,) = rule.concepts
    assert "song of about 1.5 s: 6 loud whistles, each falling from" in state.model.wording(rule)
    assert "(level whistle, 1.5" in state.model.wording(call)
    assert not state.findings.portrait(call.concepts[0]).specimen.notes
    assert_is_the_warblers_song(state.findings.portrait(concept).specimen)

    # The tit follows closely enough to be grouped with the warbler, but is known to be another bird.
    user.click_rule(rule)
    user.go_to("03.wav")
    assert len(set(state.bags.songs)) == 1
    (frame,) = {shown.song for shown in user.boxes if shown.song}
    assert frame.duration_s == pytest.approx(SONG_S, abs=0.08)
    assert "1 song framed" in window.spectrogram.caption.text()
    user.click_box(next(shown for shown in user.boxes if shown.song))
    user.menu("Play", "Play the box's whole song")
    assert window.player.fragments[0].box == frame

    gallery = window.concepts.gallery
    assert gallery.model().rowCount() == 12
    user.click_row(gallery, gallery.model().index(1))
    assert_is_the_warblers_song(*window.player.fragments)
    assert window.player.fragments[0].path == state.track
    left = len(state.findings.members[concept]) - len(window.player.fragments[0].notes)
    window.commands.drop_sound.trigger()
    user.settle()
    assert gallery.model().rowCount() == 11 and len(state.findings.members[concept]) == left
    user.push(window.concepts.whole_songs)
    assert gallery.model().rowCount() == left

    (fields,) = window.rules.editor.rows
    user.choose(fields.kind, "at least")
    user.settle()
    assert len(state.findings.fired[rule.id].rows) == 11
    user.choose(fields.unit, "songs")
    user.settle()
    assert current_model(sung).rule(rule.id).text.startswith(f"at least 2 songs of {concept}")
    assert not len(state.findings.fired[rule.id].rows)


def test_portraits_are_kept_through_an_edit_until_a_concept_changes(sung):
    before = analyse_current(sung, Log())
    (rule,) = before.model.rules.for_label("Warbler")
    (concept,) = rule.concepts
    portrait = before.findings.portrait(concept)
    after = set_conditions(sung, before, rule.id, [Condition(concept, count=2)], Log())
    assert after.findings.portrait(concept) is portrait
    after = set_concept_threshold(sung, after, concept, 0.6, Log())
    assert after.findings.portrait(concept) is not portrait


def test_reports_and_listings_give_the_song(sung, tmp_path):
    model = current_model(sung)
    concept = model.concepts[model.rules.for_label("Warbler")[0].concepts[0]]
    assert concept.song.startswith("song of") and concept.description.startswith("falling whistle")
    assert concept.song in run("rules", sung.folder).stdout
    for kind in ("html", "xlsx"):
        run("report", sung.folder, "--label", "Warbler", "--out", tmp_path / f"report.{kind}")
    assert concept.song in (tmp_path / "report.html").read_text("utf-8")
    headings, *rows = load_workbook(tmp_path / "report.xlsx")["Concepts"].values
    (cells,) = (dict(zip(headings, row, strict=True)) for row in rows)
    assert cells["Description"] == concept.song
    assert cells["End (s)"] - cells["Start (s)"] == pytest.approx(SONG_S, abs=0.08)
