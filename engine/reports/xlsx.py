"""The report as a workbook: one sheet for each kind of row, with figures as numbers."""

import io
from collections.abc import Iterable, Iterator, Sequence

from openpyxl import Workbook
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
from openpyxl.drawing.image import Image
from openpyxl.styles import Alignment, Font
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.worksheet import Worksheet

from ..core.phrases import moment
from ..core.progress import Progress
from ..core.scores import FIGURES, LABEL_FIGURES, RULES
from .content import EDIT_HEADINGS, Exhibit, Report
from .media import PICTURE_SIZE, picture, render_all

Row = Sequence[str | float | None]
_PLACE = ("Start (s)", "End (s)", "Low (Hz)", "High (Hz)")
_WIDEST = 60


def render_xlsx(report: Report, progress: Progress) -> bytes:
    pictures, sections = render_all(report.exhibits, picture, progress), report.sections
    book = Workbook()
    book.remove(book.worksheets[0])
    notes = [("Report", report.title), ("Contents", report.introduction), ("Scores", report.scores_note)]
    _sheet(
        book,
        "About",
        ("Item", "Value"),
        [*notes, *(("Caution", text) for text in report.cautions), *report.facts],
    )
    if report.evaluation:
        methods = report.evaluation.methods
        rows = (
            [title, *(its[key] for its in methods.values())]
            for key, title in FIGURES.items()
            if methods[RULES][key] is not None
        )
        _sheet(book, "Overall", ("Held out", "Rules as learnt", "Always absent"), rows)
    intervals = (f"{title}{part}" for title in LABEL_FIGURES.values() for part in ("", " from", " to"))
    names = ("Label", "Common name", "Scientific name", "Measured on")
    _sheet(
        book,
        "Species",
        (*names, "Recordings", "Hits", "False alarms", "Misses", *intervals, "Cautions"),
        _species(report),
    )
    _sheet(
        book,
        "Rules",
        ("Label", "Rule", "Text", "Marks", "Training support", "Training precision"),
        (
            (s.species.label, r.id, report.model.wording(r), ", ".join(r.marks), r.support, r.precision)
            for s in sections
            for r in s.rules
        ),
    )
    cards, cases = (
        list(report.cards.values()),
        [(s.species.label, case) for s in sections for case in s.cases],
    )
    concepts = _sheet(
        book,
        "Concepts",
        (
            "Concept",
            "Call type of",
            "Name",
            "Description",
            "Note",
            "Marks",
            "Found",
            "Recording",
            *_PLACE,
            "Picture",
        ),
        (
            (
                c.id,
                c.label,
                c.name,
                c.description,
                c.note,
                ", ".join(c.marks),
                card.extent,
                next(iter(card.exhibit.sources), None),
                *_place(card.exhibit),
            )
            for card in cards
            for c in [card.concept]
        ),
    )
    examples = _sheet(
        book,
        "Hits and errors",
        ("Label", "Outcome", "Score", "Listed", "Recording", *_PLACE, "Picture"),
        (
            (
                label,
                c.outcome,
                c.score,
                "; ".join(c.recording.labels or ()),
                c.recording.path,
                *_place(c.exhibit),
            )
            for label, c in cases
        ),
    )
    for sheet, exhibits in (
        (concepts, [card.exhibit for card in cards]),
        (examples, [case.exhibit for _, case in cases]),
    ):
        column = get_column_letter(sheet.max_column)
        sheet.column_dimensions[column].width = PICTURE_SIZE[0] / 7 + 1
        for row, exhibit in enumerate(exhibits, 2):
            if exhibit in pictures:
                sheet.row_dimensions[row].height = 0.75 * PICTURE_SIZE[1] + 2
                sheet.add_image(Image(io.BytesIO(pictures[exhibit])), f"{column}{row}")
    _sheet(
        book,
        "Verdicts",
        ("Label", "Recording", "About", *_PLACE, "Verdict", "Note", "By", "When"),
        (
            (
                a.label,
                j.path,
                str(a.scope),
                a.start_s,
                a.end_s,
                *((a.low_hz, a.high_hz) if a.is_boxed else (None, None)),
                str(a.verdict),
                a.note,
                a.author,
                moment(a.made),
            )
            for s in sections
            for j in s.judgements
            for a in [j.annotation]
        ),
    )
    changes = [(s.species.label, change) for s in sections for change in s.changes] + [
        ("", c) for c in report.changes
    ]
    _sheet(book, "Edits", ("Label", *EDIT_HEADINGS), ((label, *change.cells) for label, change in changes))
    _sheet(
        book,
        "Recordings",
        (
            "Recording",
            "Seconds",
            "Sample rate (Hz)",
            "Labels present",
            "Other labels",
            "Status",
            "Message",
            "Fingerprint",
        ),
        (
            (
                r.path,
                r.info.seconds,
                r.info.sample_rate,
                "; ".join(r.labels or ()),
                r.others,
                str(r.info.status),
                r.info.message,
                mark,
            )
            for r, mark in report.recordings
        ),
    )
    progress.check()
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()


def _species(report: Report) -> Iterator[Row]:
    for section in report.sections:
        for figures in section.figures:
            s, values = figures.scores, []
            for key in LABEL_FIGURES:
                values += [getattr(s, key), *((figures.held_out and s.interval(key)) or (None, None))]
            counts = (s.examples, s.hits, s.false_alarms, s.misses)
            yield (
                *vars(section.species).values(),
                figures.basis,
                *counts,
                *values,
                " ".join(section.cautions),
            )


def _place(exhibit: Exhibit) -> Row:
    return tuple(vars(exhibit.fragments[0].box).values()) if exhibit.fragments else ()


def _sheet(book: Workbook, title: str, headings: Sequence[str], rows: Iterable[Row]) -> Worksheet:
    sheet, widths = book.create_sheet(title), [len(heading) + 2 for heading in headings]
    bold, wrapped = Font(bold=True), Alignment(vertical="top", wrap_text=True)
    for row, values in enumerate([headings, *rows], 1):
        for column, value in enumerate(values):
            cell = sheet.cell(row, column + 1)
            cell.alignment = wrapped
            if isinstance(value, str) and value:
                cell.value = ILLEGAL_CHARACTERS_RE.sub("\ufffd", value)
                # Otherwise "=…" is stored as a formula, or becomes one when the cell is edited.
                cell.data_type, cell.quotePrefix = "s", value[0] in "=+-@"
                widths[column] = max(widths[column], len(value))
            elif isinstance(value, int | float):
                cell.value = value
                cell.number_format = "0.000" if isinstance(value, float) else "0"
    for cell, width in zip(sheet[1], widths, strict=True):
        cell.font = bold
        sheet.column_dimensions[cell.column_letter].width = min(width, _WIDEST) + 2
    sheet.freeze_panes = "B2"
    return sheet
