"""Turning any text into a PDF paragraph, whatever its script and whatever markup it seems to hold."""

from functools import cache
from itertools import groupby
from typing import Any
from xml.sax.saxutils import escape

from reportlab.lib.colors import HexColor
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.platypus import Paragraph

from ...resources import FOLDER

REGULAR, BOLD = "DejaVuSans", "DejaVuSans-Bold"
# Too large to embed. Every PDF reader has a stand-in for each, for the characters of this encoding.
_EAST_ASIAN = {"HeiseiKakuGo-W5": "shift_jis", "STSong-Light": "gbk", "HYGothic-Medium": "euc_kr"}


def _style(size: float, font: str = REGULAR, **more: Any) -> ParagraphStyle:
    return ParagraphStyle("", fontName=font, fontSize=size, leading=1.3 * size, **more)


STYLES = {
    "title": _style(20, BOLD, spaceAfter=8),
    "section": _style(
        14, BOLD, spaceBefore=14, spaceAfter=5, keepWithNext=True, textColor=HexColor("#1f6fb2")
    ),
    "heading": _style(10, BOLD, spaceBefore=9, spaceAfter=3, keepWithNext=True),
    "body": _style(9, spaceAfter=3),
    "quiet": _style(7.5, spaceAfter=4, textColor=HexColor("#5d6873")),
    "caution": _style(8.5, spaceBefore=4, spaceAfter=8, backColor=HexColor("#fff4d6"), borderPadding=3),
    "cell": _style(6.5),
    "label": _style(6.5, BOLD),
}


class Typesetter:
    """Makes paragraphs in one of the `STYLES`, changing font for characters that the style's font lacks."""

    def __init__(self) -> None:
        self.unprintable: set[str] = set()
        """Characters that no font has, and that were written as their code points."""
        self._glyphs = _load_fonts()

    def __call__(self, text: str, style: str = "body") -> Paragraph:
        glyphs = self._glyphs[STYLES[style].fontName]

        def font_for(character: str) -> str | None:
            """Return "" for the style's own font, another font's name, or None if no font will do."""
            return "" if ord(character) in glyphs else _fallback(character)

        runs = []
        for font, characters in groupby(text, font_for):
            run = "".join(characters)
            if font is None:
                self.unprintable.update(run)
                run = "".join(f"[U+{ord(c):04X}]" for c in run)
            runs.append(f'<font name="{font}">{escape(run)}</font>' if font else escape(run))
        return Paragraph("".join(runs), STYLES[style])


@cache
def _load_fonts() -> dict[str, set[int]]:
    """Register the fonts with ReportLab, and return the code points that each embedded one can draw."""
    glyphs = {}
    for name in (REGULAR, BOLD):
        font: Any = TTFont(name, FOLDER / "fonts" / f"{name}.ttf")
        pdfmetrics.registerFont(font)
        glyphs[name] = {code for code in font.face.charToGlyph if code <= 0xFFFF}
    for name in _EAST_ASIAN:
        pdfmetrics.registerFont(UnicodeCIDFont(name))
    return glyphs


def _fallback(character: str) -> str | None:
    """Return the name of an East Asian font that has a character, or None."""
    fonts = (font for font, encoding in _EAST_ASIAN.items() if len(character.encode(encoding, "ignore")) > 1)
    return next(fonts, None)
