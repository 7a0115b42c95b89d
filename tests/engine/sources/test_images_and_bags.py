"""Projects whose sources are images or feature bags."""

import pytest
from openpyxl import load_workbook
from PIL import Image

from earmark.engine import EarmarkError, make_toy, write_arff
from earmark.engine.catalogue import choose_method
from earmark.engine.core.medium import Medium
from earmark.engine.project.models import current_model
from earmark.engine.workflows.evaluating.cross_validation import evaluate
from earmark.engine.workflows.exporting.report import export_report
from earmark.engine.workflows.learning.analysis import analyse_current
from earmark.engine.workflows.learning.find_instances import method_for
from earmark.engine.workflows.learning.learn_rules import learn
from earmark.engine.workflows.learning.method_choice import next_method
from earmark.engine.workflows.learning.operator_removals import removed_instances
from earmark.engine.workflows.season.scanning.run import scan
from earmark.engine.workflows.setup.create import create_project, reload_recordings
from earmark.engine.workflows.setup.example import create_toy_example
from support.pictures import write_album
from support.tasks import Log, read_csv


@pytest.fixture
def album(tmp_path):
    places = write_album(tmp_path)
    return create_project(tmp_path / "p", tmp_path / "images", tmp_path / "labels.csv", Log()), places


def test_rules_for_photographs_hold_out_of_sample_and_point_at_the_thing(album, tmp_path):
    project, places = album
    model = learn(project, method_for(project), Log()).model
    assert evaluate(project, model.method, Log(), 4).methods["rules"]["macro_f1"] > 0.9
    assert "(red, " in model.wording(model.rules.for_label("disc")[0])
    assert "(blue, upright edges" in model.wording(model.rules.for_label("stripes")[0])
    scan(model, tmp_path / "images", tmp_path / "out", Log())
    found = read_csv(tmp_path / "out" / "detections.csv")
    assert {(row["file"], row["label"]) for row in found} == {
        (name, thing) for name in places for thing in places[name]
    }
    for row in found:
        left, top, right, bottom = places[row["file"]][row["label"]]
        assert float(row["left"]) < right and float(row["right"]) > left
        assert float(row["top"]) < bottom and float(row["bottom"]) > top


def test_an_image_report_has_patches_and_no_audio(album, tmp_path):
    analysis = learn(album[0], method_for(album[0]), Log())
    for suffix in ("html", "pdf", "xlsx"):
        export_report(album[0], analysis, tmp_path / f"r.{suffix}", Log())
    page = (tmp_path / "r.html").read_text("utf-8")
    assert 'alt="A patch of C' in page and "<audio" not in page and "32 images" in page
    assert b"/Image" in (tmp_path / "r.pdf").read_bytes()
    assert any(sheet._images for sheet in load_workbook(tmp_path / "r.xlsx"))


def test_an_unreadable_image_is_reported_and_never_scored(album, tmp_path):
    project, log = album[0], Log()
    (path := tmp_path / "images" / "03.png").write_bytes(path.read_bytes()[:900])
    Image.new("L", (9, 9)).save(tmp_path / "images" / "new.png")
    assert reload_recordings(project, log) == 1
    assert evaluate(project, method_for(project), log, 2).recordings == 31
    assert "03.png: skipped: is damaged or cut short" in log.text


def test_features_and_models_must_suit_the_medium(album, project, survey, tmp_path):
    with pytest.raises(EarmarkError, match="for images, choose from: texture, grid, patches"):
        learn(album[0], choose_method(), Log())
    with pytest.raises(EarmarkError, match="for audio, choose from: pattern"):
        method_for(project, "grid")
    with pytest.raises(EarmarkError, match="no patch was found in the labelled images; lower darkest"):
        learn(album[0], method_for(album[0], "grid", settings={"darkest": 255}), Log())
    model = learn(album[0], method_for(album[0]), Log()).model
    with pytest.raises(EarmarkError, match="holds no images"):
        scan(model, survey / "audio", tmp_path / "out", Log())


def test_pictures_beside_audio_are_left_out(own_survey):
    Image.new("L", (9, 9)).save(own_survey / "audio" / "spectrogram.png")
    project = create_project(own_survey / "p", own_survey / "audio", own_survey / "labels.csv", Log())
    assert (project.source().medium, len(project.recordings())) == (Medium.AUDIO, 24)


def test_rules_for_bags_scan_another_file_of_bags(tmp_path):
    project = create_toy_example(tmp_path / "p", "xor", Log())
    model, (bags, y) = learn(project, next_method(project, None), Log()).model, make_toy("xor", 5)
    write_arff(tmp_path / "new.arff", bags, y)
    scan(model, tmp_path / "new.arff", tmp_path / "out", Log())
    assert [int(row["present"]) for row in read_csv(tmp_path / "out" / "scores.csv")] == y.tolist()
    assert all(
        1 <= int(row["instance"]) <= len(bags[int(row["file"]) - 1])
        for row in read_csv(tmp_path / "out" / "detections.csv")
    )
    write_arff(tmp_path / "narrow.arff", [bag[:, :1] for bag in bags], y)
    with pytest.raises(EarmarkError, match="has 1 features, but the rules were learnt on 2"):
        scan(model, tmp_path / "narrow.arff", tmp_path / "out", Log())


def test_what_the_operator_removed_belongs_to_its_model_through_undo(project, method):
    thinned = learn(project, method.changed({"beta": 0.5}, operator="faria"), Log())
    removed = removed_instances(project, thinned.model.method, thinned.dataset)
    unlabelled = [not thinned.dataset.recordings[row].labels for row in thinned.store.row_of_instance]
    assert 0 < removed.sum() < len(removed) and not removed[unlabelled].any()
    assert removed_instances(project, method, learn(project, method, Log()).dataset) is None
    project.undo()
    assert (
        removed_instances(
            project, current_model(project).method, analyse_current(project, Log()).dataset
        ).tolist()
        == removed.tolist()
    )


def test_a_baseline_that_fails_costs_only_its_own_figures(project, method):
    log = Log()
    methods = evaluate(project, method, log, 3, baselines=["miles:penalty=50", "miml-knn"]).methods
    assert methods["miles:penalty=50"]["macro_f1"] is None and "lower penalty from 50" in log.text
    assert methods["miml-knn"]["macro_auc"] > 0.6
