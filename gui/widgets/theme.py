"""Light and dark colours, and icons that follow them."""

from dataclasses import asdict, dataclass
from functools import cache
from string import Template

from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QGuiApplication, QIcon, QIconEngine, QPainter, QPalette, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication

from ...resources import FOLDER, read_resource


@dataclass(frozen=True)
class Colours:
    """A theme's colours, as hex strings. The style sheet refers to them by these names."""

    window: str
    base: str
    border: str
    text: str
    quiet: str
    faint: str
    hover: str
    selected: str
    accent: str
    good: str
    bad: str
    caution: str
    notice: str
    own: str
    """The colour of a person's annotations."""
    playing: str = "#f5a300"
    primary: str = "#1f6fb2"
    primary_hover: str = "#2a82cc"


LIGHT = Colours(
    window="#f3f5f7", base="#ffffff", border="#d5dae0", text="#1d2329", quiet="#5d6873", faint="#a9b1ba",
    hover="#e6eaee", selected="#d8e9f8", accent="#1f6fb2", good="#0d8a3c", bad="#d42a2a", caution="#9a6700",
    notice="#fff1cc", own="#8a3ffc",
)  # fmt: skip
DARK = Colours(
    window="#20242a", base="#171a1f", border="#383e47", text="#e4e8ec", quiet="#9ba6b2", faint="#69737f",
    hover="#2d333b", selected="#213b55", accent="#63aeea", good="#3ddc7d", bad="#ff6b6b", caution="#e3b341",
    notice="#3f3618", own="#d2a8ff",
)  # fmt: skip
THEMES = ("System", "Light", "Dark")


@cache
def colours() -> Colours:
    """Return the current theme's colours."""
    return DARK if QGuiApplication.palette().window().color().lightness() < 128 else LIGHT


def apply_theme(theme: str) -> None:
    """Give the whole app one of `THEMES`. "System" is light or dark as the desktop is."""
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    system_dark = app.styleHints().colorScheme() == Qt.ColorScheme.Dark
    chosen = DARK if theme == "Dark" or (theme != "Light" and system_dark) else LIGHT
    sheet = Template(read_resource("style.qss")).substitute(
        asdict(chosen), icons=(FOLDER / "icons").as_posix()
    )
    if sheet == app.styleSheet():
        return
    role = QPalette.ColorRole
    palette = QPalette(QColor(chosen.window), QColor(chosen.window))
    for roles, colour in (
        ((role.WindowText, role.Text, role.ButtonText, role.ToolTipText, role.HighlightedText), chosen.text),
        ((role.Base, role.ToolTipBase), chosen.base),
        ((role.AlternateBase,), chosen.window),
        ((role.Highlight,), chosen.selected),
        ((role.Accent, role.Link), chosen.accent),
        ((role.PlaceholderText,), chosen.quiet),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(chosen.faint))
    if not app.styleSheet():
        app.setStyle("Fusion")
    app.setPalette(palette)
    colours.cache_clear()
    app.setStyleSheet(sheet)


@cache
def icon(name: str, colour: str = "") -> QIcon:
    """Return an icon from resources/icons, in the theme's text colour unless one is given."""
    return QIcon(_TintedIcon(read_resource(f"icons/{name}.svg"), colour))


@cache
def _renderer(svg: str, colour: str) -> QSvgRenderer:
    return QSvgRenderer(svg.replace("currentColor", colour).encode())


class _TintedIcon(QIconEngine):
    """An SVG icon that picks its colour as it is drawn, so a change of theme needs no icon set again."""

    def __init__(self, svg: str, colour: str) -> None:
        super().__init__()
        self._svg, self._colour = svg, colour

    def paint(self, painter: QPainter, rect: QRect, mode: QIcon.Mode, state: QIcon.State, /) -> None:
        _renderer(self._svg, self._colour_in(mode)).render(painter, QRectF(rect))

    def pixmap(self, size: QSize, mode: QIcon.Mode, state: QIcon.State, /) -> QPixmap:
        return _pixmap(self._svg, self._colour_in(mode), size.width(), size.height())

    def clone(self) -> QIconEngine:
        return _TintedIcon(self._svg, self._colour)

    def _colour_in(self, mode: QIcon.Mode) -> str:
        return colours().faint if mode == QIcon.Mode.Disabled else self._colour or colours().text


@cache
def _pixmap(svg: str, colour: str, width: int, height: int) -> QPixmap:
    """Render an icon once, since every repaint of a button asks for it again."""
    pixmap = QPixmap(width, height)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        _renderer(svg, colour).render(painter, QRectF(0, 0, width, height))
    return pixmap
