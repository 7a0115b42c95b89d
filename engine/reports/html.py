"""The report as one HTML file that asks the network for nothing."""

from base64 import b64encode

from jinja2 import Environment, StrictUndefined

from ...resources import read_resource
from ..core.rule import captioned
from ..evaluation.scores import figure_text
from ..runtime.progress import Progress
from .content import EDIT_HEADINGS, SCORE_HEADINGS, VERDICT_HEADINGS, Report
from .media import audio, picture, render_all


def render_html(report: Report, progress: Progress) -> bytes:
    """Return the report as a web page, with its pictures and sounds embedded."""
    media = render_all(report.exhibits, lambda exhibit: (picture(exhibit), audio(exhibit)), progress)
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters.update(
        captioned=captioned, figure=figure_text, base64=lambda data: b64encode(data).decode()
    )
    page = environment.from_string(read_resource("templates/report.html")).render(
        report=report,
        media=media,
        card_numbers={id_: number for number, id_ in enumerate(report.cards, 1)},
        headings={"scores": SCORE_HEADINGS, "verdicts": VERDICT_HEADINGS, "edits": EDIT_HEADINGS},
        style=read_resource("templates/report.css"),
    )
    return page.encode()
