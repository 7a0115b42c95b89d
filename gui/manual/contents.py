"""The manual's table of contents."""

from collections.abc import Collection, Iterable
from itertools import groupby

from PySide6.QtCore import QSignalBlocker, QSize, Qt, Signal
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from .pages import Page

_NAME_ROLE = Qt.ItemDataRole.UserRole


class ContentsList(QListWidget):
    """The pages' titles, under the headings of the index."""

    page_chosen = Signal(str)

    def __init__(self, pages: Iterable[Page]) -> None:
        super().__init__()
        self.setAccessibleName("Pages")
        self.setSpacing(2)
        self.setStyleSheet("QListWidget::item:disabled { color: palette(text); }")  # The headings.
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.rows: dict[str, QListWidgetItem] = {}
        """Each page's row, by the page's name."""
        self._headings: list[tuple[QListWidgetItem, set[str]]] = []
        for part, grouped in groupby(pages, key=lambda page: page.part):
            of_part = list(grouped)
            if part:
                self._headings.append((self._add_heading(part), {page.name for page in of_part}))
            for page in of_part:
                self.rows[page.name] = QListWidgetItem(page.title, self)
                self.rows[page.name].setData(_NAME_ROLE, page.name)
        self.currentItemChanged.connect(self._choose)

    def mark(self, name: str) -> None:
        """Select a page's row, without asking for the page."""
        with QSignalBlocker(self):
            self.setCurrentItem(self.rows[name])

    def narrow(self, names: Collection[str]) -> None:
        """List only these pages, and their headings."""
        for name, item in self.rows.items():
            item.setHidden(name not in names)
        for heading, of_part in self._headings:
            heading.setHidden(of_part.isdisjoint(names))

    def _add_heading(self, text: str) -> QListWidgetItem:
        heading = QListWidgetItem(text, self)
        heading.setFlags(Qt.ItemFlag.NoItemFlags)
        font = self.font()
        font.setBold(True)
        heading.setFont(font)
        heading.setTextAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignBottom)
        heading.setSizeHint(QSize(0, 3 * self.fontMetrics().height() // 2))
        return heading

    def _choose(self, item: QListWidgetItem | None) -> None:
        if item is not None:
            self.page_chosen.emit(item.data(_NAME_ROLE))
