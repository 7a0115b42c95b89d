"""The rules panel: its headings, and learning one label again."""

from dataclasses import replace

from PySide6.QtGui import QFontMetrics

from earmark.gui.rules.delegate import label_heading


def test_one_label_can_be_learnt_again(user, project):
    user.open(project)
    before = user.window.state.model.rules
    user.click_rule(before.for_label("Low")[0])
    user.menu("Rules", "Learn this label again")
    user.settle()
    after = user.window.state.model.rules
    assert after.for_label("High") == before.for_label("High")
    assert project.current_model().summary == "Learnt Low again"
    assert after.for_label("Low") == before.for_label("Low")  # The same examples give the same rule.


def test_a_labels_detail_gives_way_to_its_name(user, project):
    user.open(project)
    snapshot, font = user.window.state.snapshot, user.window.font()
    few = replace(snapshot, model=replace(snapshot.model, examples={**snapshot.model.examples, "Middle": 2}))
    name, detail = label_heading(few, "Middle", font, 1000)
    assert name == "Middle" and detail.startswith("too few examples  ·  1 rule")
    name, brief = label_heading(few, "Middle", font, QFontMetrics(font).horizontalAdvance(detail) + 10)
    assert name == "Middle" and brief.startswith("few examples") and "rule" not in brief
