"""The manual, in a window beside the main one. It needs no connection."""

from PySide6.QtCore import QSize, QUrl
from PySide6.QtGui import QAction, QDesktopServices, QKeySequence, QShortcut, QTextCursor
from PySide6.QtWidgets import QWidget

from ..state.preferences import Preferences
from ..widgets.building_blocks import MARGIN, column, row, search_box, text_label, tool_button, widget_of
from ..widgets.side_window import SideWindow
from ..widgets.theme import colours, icon
from .contents import ContentsList
from .page_view import PageView
from .pages import manual_folder, read_pages


class ManualWindow(SideWindow):
    """The list of pages, with a search, beside the page that is being read."""

    def __init__(self, main: QWidget, preferences: Preferences) -> None:
        super().__init__(main, "Manual")
        self.pages = read_pages()
        self.page_name = ""
        self._trail: list[tuple[str, int]] = []
        """The pages that were left, each with how far it had been scrolled."""
        self._colours = colours()
        self.back = QAction(icon("previous"), "Back", self, enabled=False)
        self.back.setShortcuts(QKeySequence.StandardKey.Back)
        self.search = search_box("Search the manual")
        self.contents = ContentsList(self.pages.values())
        self.note = text_label(role="quiet", wrap=True)
        self.view = PageView()
        side = widget_of(column(row(tool_button(self.back), self.search), self.contents, self.note))
        side.setFixedWidth(240)
        self.setLayout(row(side, self.view, margin=MARGIN))
        self.resize(self.screen().availableSize().boundedTo(QSize(1240, 960)) - QSize(60, 60))

        self.back.triggered.connect(self._go_back)
        self.contents.page_chosen.connect(self._choose_page)
        self.view.anchorClicked.connect(self.follow)
        self.search.textChanged.connect(self._narrow)
        self.search.returnPressed.connect(self._find_next)
        preferences.changed.connect(self._follow_theme)
        QShortcut(QKeySequence.StandardKey.Find, self).activated.connect(self.search.setFocus)

    def open(self, address: str) -> None:
        """Bring the window to the front, at an address such as ``app.md#panels``."""
        self.show()
        self.raise_()
        self.activateWindow()
        self.search.clear()
        name, _, anchor = address.partition("#")
        self._go(name, anchor)
        self.view.setFocus()

    def follow(self, link: QUrl) -> None:
        """Go where a link on the present page leads. One to the web opens in the browser."""
        if link.scheme() in ("http", "https"):
            QDesktopServices.openUrl(link)
        else:
            self._go(self.pages[self.page_name].resolve(link.path()), link.fragment())

    def _go(self, name: str, anchor: str = "") -> None:
        self.note.clear()
        if name in self.pages:
            if self.page_name:
                self._trail.append((self.page_name, self.view.verticalScrollBar().value()))
            self._show(name)
            self.view.go_to_heading(anchor)
        elif self.pages:
            self.note.setText(f"{name.removeprefix('../')} is in Earmark's source code, not in the manual.")
        else:
            self.note.setText(f"The manual is missing from {manual_folder()}. Install Earmark again.")

    def _show(self, name: str, scrolled: int = 0) -> None:
        self.page_name = name
        self.view.show_page(self.pages[name])
        self.view.document().documentLayout().documentSize()
        self.view.verticalScrollBar().setValue(scrolled)
        self.contents.mark(name)
        self.back.setEnabled(bool(self._trail))

    def _go_back(self) -> None:
        self._show(*self._trail.pop())

    def _choose_page(self, name: str) -> None:
        self._go(name)
        self.view.find(self.search.text().strip())

    def _found_pages(self) -> list[str]:
        return [name for name, page in self.pages.items() if page.holds(self.search.text())]

    def _narrow(self, text: str) -> None:
        """List only the pages that hold the text."""
        found = self._found_pages()
        self.contents.narrow(found)
        self.note.setText(
            "" if not text else "Enter goes to the next match." if found else "No page has that."
        )

    def _find_next(self) -> None:
        """Select the next match: on this page, or else on the next that has one."""
        text, found = self.search.text().strip(), self._found_pages()
        if text and found and not self.view.find(text):
            after = found.index(self.page_name) + 1 if self.page_name in found else 0
            self._go(found[after % len(found)])
            self.view.moveCursor(QTextCursor.MoveOperation.Start)
            self.view.find(text)

    def _follow_theme(self) -> None:
        if self.page_name and self._colours is not colours():
            self._colours = colours()
            self._show(self.page_name, self.view.verticalScrollBar().value())
