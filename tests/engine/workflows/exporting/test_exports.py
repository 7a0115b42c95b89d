"""Exporting reports, rules and sound fragments, and exports that are cut short."""

import io
import re
import subprocess
import sys
from base64 import b64decode

import pytest
import soundfile
from PIL import Image

from earmark.engine.core.errors import Cancelled
from earmark.engine.formats.models.rule_listing import write_rules_csv
from earmark.engine.workflows.exporting.fragments import concept_sounds, export_fragments, label_sounds
from earmark.engine.workflows.exporting.report import export_report
from earmark.engine.workflows.learning.learn_rules import learn
from support.sounds import PITCHES, pitch
from support.tasks import Log, read_csv


def test_the_report_holds_rules_scores_and_a_picture_and_sound_for_each_concept(project, analysis, tmp_path):
    export_report(project, analysis, tmp_path / "r.html", Log())
    html = (tmp_path / "r.html").read_text("utf-8")
    assert all(analysis.model.wording(rule) in html for rule in analysis.model.rules)
    (f1,) = re.findall(r"<th>Macro F1</th><td>([\d.]+)</td><td>0\.000</td>", html)
    assert "Always absent" in html and float(f1) > 0.98  # This allows one miss.
    assert all(link.startswith(("#", "data:")) for link in re.findall(r'(?:src|href)="([^"]*)', html))
    pictures = [
        Image.open(io.BytesIO(b64decode(picture))).width
        for picture in re.findall(r'jpeg;base64,([^"]+)', html)
    ]
    # Each label has four songs, and one may have a held-out miss. A concept is embedded once.
    in_rules = {concept for rule in analysis.model.rules for concept in rule.concepts}
    assert pictures.count(600) == 4 * 4 + (float(f1) < 1)
    assert pictures.count(380) == len(in_rules)
    assert html.count("audio/mpeg;base64") == pictures.count(600) + len(in_rules)
    concepts = re.findall(r'id="concept-.*?mpeg;base64,([^"]+)', html, re.DOTALL)
    heard = sorted(pitch(*soundfile.read(io.BytesIO(b64decode(sound)))) for sound in concepts)
    # "Alone" may name other concepts for the high tone and the low one than their own rules do.
    assert len(heard) == len(in_rules) and {round(hz, -1) for hz in heard} == set(PITCHES.values())


def test_a_label_stays_text_in_every_export(project, method, tmp_path):
    label = "=<script>alert(1)</script>"
    project.set_labels({r.path: [label] if "Low" in r.labels else [] for r in project.recordings()})
    analysis = learn(project, method, Log())
    export_report(project, analysis, tmp_path / "r.html", Log())
    html = (tmp_path / "r.html").read_text("utf-8")
    assert "<script>alert" not in html and "&lt;script&gt;alert" in html
    write_rules_csv(analysis.model, tmp_path / "r.csv")
    assert [(row["label"], row["support"]) for row in read_csv(tmp_path / "r.csv")] == [(f"'{label}", "12")]


def test_a_labels_fragments_are_the_sounds_its_rules_fired_on(analysis, tmp_path):
    assert (
        export_fragments(
            analysis.findings,
            label_sounds(analysis.findings, analysis.dataset, "Alone"),
            tmp_path / "out",
            Log(),
        )
        == 6
    )
    rows = read_csv(tmp_path / "out" / "fragments.csv")
    assert sorted(row["file"] for row in rows) == [
        r.path for r in analysis.dataset.recordings if "Alone" in r.labels
    ]
    for row in rows:
        samples, rate = soundfile.read(tmp_path / "out" / row["fragment"])
        assert pitch(samples, rate) == pytest.approx(PITCHES["High"], abs=5)
        assert len(samples) / rate == pytest.approx(float(row["end"]) - float(row["start"]) + 0.1, abs=0.001)


def test_a_cancelled_export_leaves_nothing(analysis, tmp_path):
    with pytest.raises(Cancelled):
        export_fragments(
            analysis.findings,
            concept_sounds(analysis.findings, "C1"),
            tmp_path / "out",
            Log("Writing fragments"),
        )
    assert list(tmp_path.iterdir()) == []


@pytest.mark.skipif(sys.platform != "linux", reason="it limits the size of files")
@pytest.mark.parametrize("layout", ["csv", "raven", "clips", "model"])
def test_an_export_that_runs_out_of_room_leaves_what_was_there(project, tmp_path, layout):
    (out := tmp_path / "out").mkdir()
    (out / "old.csv").write_text("kept")
    limited = (
        "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (200, 200)); "
        "from earmark.cli.main import main; main()"
    )
    target = out / ("new" if layout in ("raven", "clips") else "old.csv")
    command = [
        sys.executable,
        "-B",
        "-c",
        limited,
        "export",
        project.folder,
        "--format",
        layout,
        "--out",
        target,
    ]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 1 and f"{target}" in result.stderr and "cannot be written" in result.stderr
    assert [(path.name, path.read_text("utf-8")) for path in out.iterdir()] == [("old.csv", "kept")]
