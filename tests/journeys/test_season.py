"""A user scans a season, verifies its detections and sums up the activity."""

from PySide6.QtCore import QPoint, Qt

from support.scans import calls
from support.tasks import read_csv
from support.user import CONTROL


def test_a_season_is_scanned_heard_verified_and_summed_up(user, project, tmp_path):
    calls(tmp_path / "season" / "Marsh" / "M_20240501_050000.wav", [5, 7, 200], 240)
    calls(tmp_path / "season" / "Wood" / "W_20240501_060000.wav", [], 20)
    (tmp_path / "season" / "Wood" / "W_20240502_060000.wav").write_text("no sound")
    user.open(project)
    window, page = user.window, user.window.scan
    user.menu("Analysis", "Scan a folder")
    user.click(page.source_button)
    user.answer_file_dialog(tmp_path / "season")
    assert page.out.text() == str(tmp_path / "tones scan of season")
    user.push(page.start_button)
    assert window.commands.learn.isEnabled()
    user.push(page.stop_button)
    user.wait(lambda: "Stopped" in page.outcome.text())
    user.push(page.start_button)
    user.wait(lambda: window.detections.model.rowCount() == 3, 180)
    assert "2 ok, 1 failed" in page.outcome.text() and "20240502" in page.notes.toPlainText()

    user.choose(window.recordings.filter, "High")
    user.type(window.recordings.search, "high")
    user.choose(window.detections.sorting, "By time")
    user.settle()
    user.click_row(window.detections.table, window.detections.model.index(2, 0))
    user.settle()
    plot, overview = window.spectrogram.plot, window.spectrogram.overview
    assert plot.span_s[0] < 200 < plot.span_s[1] and round(window.state.fragment.box.start_s) == 200
    assert overview.marks_s.round().tolist() == [5, 7, 200]
    user.click(overview, QPoint(overview.width() // 4, 10))
    start_s, end_s = plot.span_s
    assert start_s < 60 < end_s
    user.key(Qt.Key.Key_Right, CONTROL)
    assert abs(plot.span_s[0] - end_s) < 1e-6

    window.commands.activity.trigger()
    activity = window.charts.activity
    user.wait(activity.model.rowCount)
    user.choose(activity.label, "Low")
    activity.tabs.setCurrentIndex(1)

    def statuses():
        return [activity.model.index(row, 3).data() for row in range(activity.model.rowCount())]

    user.wait(lambda: statuses() == ["unverified", "not detected", "not analysed"])
    user.click(activity.review_button)
    user.return_to_window()
    user.settle()
    user.key(Qt.Key.Key_Y)
    user.wait(lambda: statuses()[:1] == ["verified"])
    user.click(activity.csv_button)
    user.answer_file_dialog(tmp_path / "activity.csv")
    assert [
        (row["site"], row["verified"], row["unverified"]) for row in read_csv(tmp_path / "activity.csv")
    ] == [
        ("Marsh", "1", "2"),
        ("Wood", "0", "0"),
        ("Wood", "", ""),
    ]
    window.controller.close()
    assert not page.source.text() and activity.model.rowCount() == 0
    user.open(project)
    assert page.source.text() == str(tmp_path / "season")


def test_a_scan_says_in_place_why_it_cannot_start(user, project, tmp_path):
    user.open(project)
    user.tab("Scan")
    page = user.window.scan
    user.type(page.source, tmp_path / "nowhere")
    user.push(page.start_button)
    user.wait(lambda: "nowhere: no such" in page.outcome.text())
    assert page.start_button.isEnabled()
