"""Drives the real window with mouse and key events."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication, QDialogButtonBox, QFileDialog, QLineEdit

LEFT = Qt.MouseButton.LeftButton
PLAIN = Qt.KeyboardModifier.NoModifier


class User:
    def __init__(self, qtbot, window):
        self.qtbot, self.window = qtbot, window
        window.show()
        self.return_to_window()

    def return_to_window(self):
        self.window.activateWindow()
        self.wait(self.window.isActiveWindow)

    def wait(self, condition, seconds=20):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=1000 * seconds)

    def settle(self):
        """Until the worker has finished and the pictures are drawn."""
        self.wait(lambda: not self.window.worker.busy, seconds=180)
        self.qtbot.wait(20)
        self.wait(lambda: self.window.thumbnails.idle and self.window.spectrogram.plot.tiles.loader.idle)

    def open(self, project):
        self.window.controller.open(project.folder)
        self.settle()

    def click(self, widget, position=None):
        self.qtbot.mouseClick(widget, LEFT, pos=position or widget.rect().center())

    def click_row(self, view, index):
        view.scrollTo(index)
        self.click(view.viewport(), view.visualRect(index).topLeft() + QPoint(60, 10))

    def click_rule(self, rule):
        tree = self.window.rules.tree
        if not self.window.rules.item(rule.label).isExpanded():
            self.click_row(tree, tree.indexFromItem(self.window.rules.item(rule.label)))
        self.click_row(tree, tree.indexFromItem(self.window.rules.item(rule.label, rule.id)))
        self.settle()

    def box_rect(self, shown):
        """Where a box is on the plot, in pixels."""
        plot = self.window.spectrogram.plot
        return plot.mapFromScene(plot.boxes.mapRectToScene(shown.rect)).boundingRect()

    def click_box(self, shown):
        viewport, centre = self.window.spectrogram.plot.viewport(), self.box_rect(shown).center()
        self.qtbot.mouseMove(viewport, centre)
        self.click(viewport, centre)

    def press(self, key, modifier=PLAIN):
        self.qtbot.keyClick(QApplication.focusWidget() or self.window, key, modifier)

    def type(self, field, text):
        field.setFocus()
        self.qtbot.keyClick(field, Qt.Key.Key_A, Qt.KeyboardModifier.ControlModifier)
        self.qtbot.keyClick(field, Qt.Key.Key_Delete)
        self.qtbot.keyClicks(field, str(text))

    def choose(self, box, text):
        """Pick an entry of a combo box with the keyboard."""
        target = box.findText(text, Qt.MatchFlag.MatchStartsWith)
        assert target >= 0
        for _ in range(box.count()):
            if box.currentIndex() != target:
                self.qtbot.keyClick(box, Qt.Key.Key_Down if box.currentIndex() < target else Qt.Key.Key_Up)

    def menu(self, *titles):
        menu = self.window.menuBar()
        for title in titles:
            action = next(action for action in menu.actions() if title in action.text().replace("&", ""))
            self.click(menu, menu.actionGeometry(action).center())
            if menu := action.menu():
                self.wait(menu.isVisible)

    def dialog(self, kind):
        self.wait(lambda: isinstance(QApplication.activeModalWidget(), kind))
        return QApplication.activeModalWidget()

    def answer_file_dialog(self, path):
        dialog = self.dialog(QFileDialog)
        self.wait(dialog.isActiveWindow)
        field = dialog.findChild(QLineEdit, "fileNameEdit")
        field.setCompleter(None)  # Its pop-up would take the keys.
        self.type(field, path)
        buttons = dialog.findChild(QDialogButtonBox)
        self.click(
            next(b for b in buttons.buttons() if buttons.buttonRole(b) == buttons.ButtonRole.AcceptRole)
        )
        self.wait(lambda: QApplication.activeModalWidget() is None)
        self.return_to_window()
        self.settle()

    @property
    def listed(self):
        return [recording.path for recording in self.window.recordings.model.rows]

    @property
    def boxes(self):
        return self.window.spectrogram.plot.boxes.boxes
