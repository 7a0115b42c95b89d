"""One page of the manual, set for reading."""

from collections.abc import Iterator

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import (
    QColor,
    QImage,
    QResizeEvent,
    QTextBlock,
    QTextCursor,
    QTextDocument,
    QTextFormat,
    QTextFrameFormat,
    QTextTable,
)
from PySide6.QtWidgets import QTextBrowser

from ..widgets.theme import colours
from .pages import Page, anchor_of, manual_folder

_MARGIN_PX = 22
_MARKDOWN = QTextDocument.MarkdownFeature.MarkdownDialectGitHub | QTextDocument.MarkdownFeature.MarkdownNoHTML


class PageView(QTextBrowser):
    """A page with its tables ruled and its pictures fitted to the width. It follows no link by itself."""

    def __init__(self) -> None:
        super().__init__(openLinks=False)
        self.setAccessibleName("Manual")
        self.pictures: dict[str, QImage] = {}
        """The page's pictures at their full size, by their addresses."""
        self._page = Page("", "")
        font = self.font()
        font.setPointSizeF(font.pointSizeF() + 1.5)
        self.setFont(font)

    def show_page(self, page: Page) -> None:
        """Show a page from its top."""
        self._page, self.pictures = page, {}
        document = self.document()
        document.clear()
        document.setMarkdown(page.markdown, _MARKDOWN)
        document.setDocumentMargin(_MARGIN_PX)
        edit = QTextCursor(document)
        edit.beginEditBlock()  # Or it is laid out again after each change.
        self._space_blocks()
        self._rule_tables()
        self._fit_pictures()
        edit.endEditBlock()
        self.moveCursor(QTextCursor.MoveOperation.Start)

    def go_to_heading(self, anchor: str) -> bool:
        """Scroll a heading to the top, and return whether the page has it."""
        for block in self._blocks():
            if block.blockFormat().headingLevel() and anchor_of(block.text()) == anchor:
                layout = self.document().documentLayout()
                layout.documentSize()  # It is laid out lazily, and until then cannot scroll so far.
                self.verticalScrollBar().setValue(round(layout.blockBoundingRect(block).top()) - 8)
                return True
        return False

    def resizeEvent(self, event: QResizeEvent, /) -> None:
        super().resizeEvent(event)
        if self.pictures and event.size().width() != event.oldSize().width():
            self._fit_pictures()

    def _blocks(self) -> Iterator[QTextBlock]:
        block = self.document().begin()
        while block.isValid():
            yield block
            block = block.next()

    def _space_blocks(self) -> None:
        for block in self._blocks():
            cursor, form = QTextCursor(block), block.blockFormat()
            if form.headingLevel():
                form.setTopMargin(22)
                form.setBottomMargin(8)
            elif form.hasProperty(QTextFormat.Property.BlockCodeFence):
                form.setBackground(QColor(colours().window))
                form.setNonBreakableLines(False)
            elif not cursor.currentTable():
                form.setBottomMargin(4 if block.textList() else 10)
            cursor.setBlockFormat(form)

    def _rule_tables(self) -> None:
        for table in self.document().rootFrame().childFrames():
            if isinstance(table, QTextTable):
                form = table.format()
                form.setBorderCollapse(True)
                form.setBorder(1)
                form.setBorderStyle(QTextFrameFormat.BorderStyle.BorderStyle_Solid)
                form.setBorderBrush(QColor(colours().border))
                form.setCellPadding(5)
                form.setTopMargin(8)
                form.setBottomMargin(12)
                table.setFormat(form)

    def _fit_pictures(self) -> None:
        """Scale each picture to the page's width here, since Qt's own scaling would make its text ragged."""
        room = max(100, self.width() - 2 * _MARGIN_PX - 24)
        sharpness, document = self.devicePixelRatioF(), self.document()
        for block in self._blocks():
            for run in block.textFormats():
                if not run.format.isImageFormat():
                    continue
                form = run.format.toImageFormat()
                if form.name() not in self.pictures:
                    file = manual_folder() / self._page.resolve(form.name())
                    self.pictures[form.name()] = QImage(str(file))
                picture = self.pictures[form.name()]
                if picture.isNull():
                    continue
                width = min(room, picture.width())
                scaled = picture.scaledToWidth(
                    round(width * sharpness), Qt.TransformationMode.SmoothTransformation
                )
                document.addResource(QTextDocument.ResourceType.ImageResource, QUrl(form.name()), scaled)
                form.setWidth(width)
                form.setHeight(scaled.height() / sharpness)
                cursor = QTextCursor(document)
                cursor.setPosition(block.position() + run.start)
                cursor.setPosition(block.position() + run.start + run.length, QTextCursor.MoveMode.KeepAnchor)
                cursor.setCharFormat(form)
