"""Long recordings whose lists say too little: the warning, the clips to list, and learning from those."""

from dataclasses import replace

import numpy as np
import pytest

from earmark.engine.core.annotation import Annotation, Scope, Verdict
from earmark.engine.core.box import Box
from earmark.engine.core.errors import DataError
from earmark.engine.core.recording import FileInfo, ReadStatus, Recording, RecordingDetails
from earmark.engine.core.vague_lists import VagueLists
from earmark.engine.workflows.editing import give_verdict, list_clip
from earmark.engine.workflows.learning import analyse_current, learn
from earmark.engine.workflows.review import clip_queue
from support.commands import run
from support.long_files import heard_in, long_files_project
from support.sounds import PITCHES
from support.tasks import Log

WARNING = "do not show which sound is"


def test_listing_one_round_of_clips_gives_each_label_its_own_sound(tmp_path, method):
    project, heard = long_files_project(tmp_path)
    assert f"{WARNING} High, Low, Middle. In the app" in run("learn", project.folder).stderr
    run("report", project.folder, "--out", tmp_path / "report.html")
    assert WARNING in (tmp_path / "report.html").read_text(encoding="utf-8")
    first = clip_queue(analyse_current(project, Log()), Log())
    assert len(first) == 30 and len(heard_in(heard, first[0])) == max(map(len, heard.values()))
    for item in first:
        list_clip(project, item.recording, item.box, heard_in(heard, item))

    analysis = learn(project, method, log := Log())
    assert WARNING not in log.text and analysis.model.recordings == 4
    for label in PITCHES:
        truth = [label in heard.get((id_, clip), []) for id_ in range(1, 5) for clip in range(12)]
        assert (analysis.findings.label_scores(label) > 0.5).tolist() == truth
    second = clip_queue(analysis, Log())
    assert len({(item.recording, item.box) for item in first + second}) == len(first + second) == 48


@pytest.mark.parametrize("options", [("--concepts", "miles"), ("--concepts", "kmeans", "--rules", "prism")])
def test_other_methods_and_cross_validation_take_listed_clips(tmp_path, options):
    project, heard = long_files_project(tmp_path)
    for id_, clip in np.ndindex(4, 8):
        list_clip(project, id_ + 1, Box(10 * clip, 10 * clip + 10, 0, 0), heard.get((id_ + 1, clip), []))
    run("learn", project.folder, *options)
    scores = analyse_current(project, Log()).findings.label_scores("Low")
    assert (scores > 0.5).tolist() == ["Low" in heard.get((i + 1, c), []) for i, c in np.ndindex(4, 12)]
    assert "Precision cannot be estimated" in run("evaluate", project.folder, "--folds", 2).stdout


def test_a_clips_list_is_one_edit_and_never_denies_a_confirmed_sound(project, analysis):
    clip = Box(0, 2, 0, 0)
    (recording,) = (each for each in analysis.dataset.recordings if each.path == "03.wav")
    for heard in (["Middle"], ["low"]):
        list_clip(project, recording.id, clip, heard)
    assert project.recordings([recording.id])[0].clip_states(0, 2) == {"Low": 1, "Middle": 0}
    project.undo()
    assert project.recordings([recording.id])[0].clip_states(0, 2) == {"Low": 0, "Middle": 1}
    give_verdict(project, recording.id, "Low", analysis.store.bags_of(recording.id).box(0), Verdict.YES)
    with pytest.raises(DataError, match="Low has been confirmed"):
        list_clip(project, recording.id, clip, [])


def test_short_recordings_have_no_clips_to_list(analysis):
    assert clip_queue(analysis, Log()) == [] and not analysis.dataset.vague_lists().vague


def test_lists_are_vague_only_where_they_cannot_tell_a_label_apart():
    labels = ["Everywhere", "Twin", "Other twin", "Distinct"]
    truth = np.array([[1, n % 2, n % 2, n < 10] for n in range(20)], np.int8)
    listed = [Recording(n, f"{n}.wav", FileInfo(ReadStatus.OK), ()) for n in range(20)]
    assert VagueLists(listed, np.full(20, 60), truth, labels).vague == labels[:3]
    assert VagueLists(listed, np.full(20, 2), truth, labels).vague == []
    marks = (Annotation("Everywhere", 1, 2, scope=Scope.SPAN),)
    timed = [replace(each, annotations=marks, details=RecordingDetails(timed=True)) for each in listed]
    assert VagueLists(timed, np.full(20, 60), truth, labels).vague == labels[1:3]
