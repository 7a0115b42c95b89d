"""What becomes of a scan when Earmark is upgraded."""

from earmark.engine.project.models import current_model
from earmark.engine.project.stored_detections import stored_detections
from earmark.engine.workflows.importing.scans import import_scan
from earmark.engine.workflows.season.scanning import job
from earmark.engine.workflows.season.scanning.run import scan
from support.tasks import Log


def test_a_later_release_scans_again_and_its_results_replace_the_earlier_ones(
    project, survey, tmp_path, monkeypatch
):
    model, out = current_model(project), tmp_path / "out"
    first = scan(model, survey / "audio", out, Log(), 1)
    import_scan(project, out, Log())

    monkeypatch.setattr(job, "earmark_version", lambda: "9.0.0")
    assert scan(model, survey / "audio", out, Log(), 1).reused == 0
    import_scan(project, out, Log())
    assert len(stored_detections(project).found) == first.detections > 0
