"""The manual inside the app: its index, links, pictures and search."""

import re
from pathlib import Path

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QTextCursor

from earmark.gui.manual.page_view import PageView
from earmark.gui.manual.pages import Page, manual_folder, read_pages

CHECKOUT = Path(__file__).parents[3]


def files(pattern):
    return {file.relative_to(manual_folder()).as_posix() for file in manual_folder().rglob(pattern)}


def test_the_index_lists_every_page_with_the_guide_first():
    pages = read_pages()
    assert set(pages) == files("*.md")
    parts = list(dict.fromkeys(page.part for page in pages.values()))
    assert parts == ["", "Guide", "Reference for birders", "Reference for researchers"]


def test_every_link_and_picture_leads_somewhere_and_every_picture_is_used(qtbot):
    pages, view, shown = read_pages(), PageView(), set()
    qtbot.addWidget(view)
    readme = Page("README.md", (CHECKOUT / "README.md").read_text("utf-8").replace("(docs/", "("))
    links = {
        (page.name, page.resolve(target), anchor)
        for page in (readme, *pages.values())
        for target, anchor in re.findall(r"\]\(([\w./-]+\.md)?(?:#([^)]+))?\)", page.markdown)
    }
    outside = {link for link in links if link[1].startswith("../")}
    broken = [link for link in links - outside if link[1] not in (*pages, readme.name)]
    broken += [link for link in outside if not (CHECKOUT / "docs" / link[1]).is_file()]
    for page in (readme, *pages.values()):
        view.show_page(page)
        broken += [
            each for each in links if each[1] == page.name and each[2] and not view.go_to_heading(each[2])
        ]
        broken += [(page.name, address) for address, picture in view.pictures.items() if picture.isNull()]
        shown |= {page.resolve(address) for address in view.pictures}
    assert len(links) > 50 and not broken
    assert shown == files("*.png")


def click_link(user, view, text):
    assert view.find(text)
    cursor = view.textCursor()
    cursor.movePosition(QTextCursor.MoveOperation.Left)
    cursor.movePosition(QTextCursor.MoveOperation.Right, n=3)
    user.click(view.viewport(), view.cursorRect(cursor).center())


def test_the_welcome_page_and_help_open_the_manual_in_which_links_and_search_work(user):
    user.push(user.window.welcome.guide_button)
    manual = user.window.help.window
    view = manual.view
    assert manual.isVisible() and manual.page_name == "index.md"
    click_link(user, view, "What to record")
    assert manual.page_name == "guide/what-to-record.md"
    view.moveCursor(QTextCursor.MoveOperation.End)
    view.moveCursor(QTextCursor.MoveOperation.StartOfBlock)
    assert view.find("damaged files")
    click_link(user, view, "Recordings")
    assert manual.page_name == "recordings.md" and manual.contents.currentItem().text() == "Recordings"
    manual.back.trigger()
    assert manual.page_name == "guide/what-to-record.md"

    user.type(manual.search, "citation-knn")
    user.qtbot.keyClick(manual.search, Qt.Key.Key_Return)
    assert view.textCursor().selectedText() == "Citation-kNN"
    listed = [manual.contents.item(at) for at in range(manual.contents.count())]
    assert next(item.text() for item in listed if not item.isHidden()) == "Reference for researchers"

    for name, action in user.window.commands.guide_pages.items():
        action.trigger()
        assert manual.page_name == f"guide/{name}.md"
    user.menu("Help", "What the words mean")
    assert view.cursorForPosition(QPoint(40, 20)).block().text() == "Glossary"
