"""The report as a workbook: one sheet for each kind of row, with figures as numbers."""

import io
from collections.abc import Iterator, Mapping, Sequence

from openpyxl import Workbook
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, Cell
from openpyxl.drawing.image import Image
from openpyxl.styles import Alignment, Font
from openpyxl.worksheet.worksheet import Worksheet

from ..core.box import Box, PixelBox
from ..evaluation.scores import ALWAYS_ABSENT, FIGURES, LABEL_FIGURES, RULES
from ..runtime.phrases import utc_minute
from ..runtime.progress import Progress
from .content import EDIT_HEADINGS, Exhibit, Report
from .media import PICTURE_SIZE, picture, render_all

Row = dict[str, str | float | Exhibit | None]
"""By heading."""
_WIDEST = 60
_PIXELS_A_CHARACTER, _POINTS_A_PIXEL = 7, 0.75


def render_xlsx(report: Report, progress: Progress) -> bytes:
    """A sheet that would have no rows is left out."""
    pictures, book = render_all(report.exhibits, picture, progress), Workbook()
    book.remove(book.worksheets[0])
    for title, rows_of in (
        ("About", _about),
        ("Overall", _overall),
        ("Species", _species),
        ("Rules", _rules),
        ("Concepts", _concepts),
        ("Hits and errors", _cases),
        ("Verdicts", _verdicts),
        ("Edits", _edits),
        ("Recordings", _recordings),
    ):
        progress.check()
        if rows := list(rows_of(report)):
            _fill(book.create_sheet(title), rows, pictures)
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()


def _about(report: Report) -> Iterator[Row]:
    notes = [("Report", report.title), ("Contents", report.introduction), ("Scores", report.scores_note)]
    for item, value in (*notes, *(("Caution", text) for text in report.cautions), *report.facts):
        yield {"Item": item, "Value": value}


def _overall(report: Report) -> Iterator[Row]:
    for key, title in FIGURES.items():
        if report.evaluation and (ours := report.evaluation.methods[RULES][key]) is not None:
            baseline = report.evaluation.methods[ALWAYS_ABSENT][key]
            yield {"Held out": title, "Rules as learnt": ours, "Always absent": baseline}


def _species(report: Report) -> Iterator[Row]:
    for section in report.sections:
        for figures in section.figures:
            species, s = section.species, figures.scores
            row: Row = {"Label": species.label, "Common name": species.common}
            row |= {"Scientific name": species.scientific, "Measured on": figures.basis}
            row |= {
                "Recordings": s.examples,
                "Hits": s.hits,
                "False alarms": s.false_alarms,
                "Misses": s.misses,
            }
            for key, title in LABEL_FIGURES.items():
                low, high = (figures.held_out and s.interval(key)) or (None, None)
                row |= {title: getattr(s, key), f"{title} from": low, f"{title} to": high}
            yield {**row, "Cautions": " ".join(section.cautions)}


def _rules(report: Report) -> Iterator[Row]:
    for rule in (rule for section in report.sections for rule in section.rules):
        yield {
            "Label": str(rule.label),
            "Rule": rule.id,
            "Text": report.model.wording(rule),
            "Marks": ", ".join(rule.marks),
            "Training support": rule.support,
            "Training precision": rule.precision,
        }


def _concepts(report: Report) -> Iterator[Row]:
    for card in report.cards.values():
        yield {
            "Concept": card.concept.id,
            "Call type of": card.concept.label,
            "Name": card.concept.name,
            "Description": card.concept.description,
            "Note": card.concept.note,
            "Marks": ", ".join(card.concept.marks),
            "Found": card.extent,
            "Recording": next(iter(card.exhibit.sources), None),
            **_shown(card.exhibit),
        }


def _cases(report: Report) -> Iterator[Row]:
    for section in report.sections:
        for case in section.cases:
            yield {
                "Label": section.species.label,
                "Outcome": case.outcome,
                "Score": case.score,
                "Listed": "; ".join(case.recording.labels or ()),
                "Recording": case.recording.path,
                **_shown(case.exhibit),
            }


def _verdicts(report: Report) -> Iterator[Row]:
    for judgement in (each for section in report.sections for each in section.judgements):
        a = judgement.annotation
        row: Row = {"Label": a.label, "Recording": judgement.path, "About": str(a.scope), **_place(a.box)}
        yield {**row, "Verdict": str(a.verdict), "Note": a.note, "By": a.author, "When": utc_minute(a.made)}


def _edits(report: Report) -> Iterator[Row]:
    for label, changes in (*((s.species.label, s.changes) for s in report.sections), ("", report.changes)):
        for change in changes:
            yield {"Label": label, **dict(zip(EDIT_HEADINGS, change.cells, strict=True))}


def _recordings(report: Report) -> Iterator[Row]:
    for recording, fingerprint in report.recordings:
        yield {
            "Recording": recording.path,
            "Seconds": recording.info.seconds,
            "Sample rate (Hz)": recording.info.sample_rate,
            "Labels present": "; ".join(recording.labels or ()),
            "Other labels": recording.others,
            "Status": str(recording.info.status),
            "Message": recording.info.message,
            "Fingerprint": fingerprint,
        }


def _shown(exhibit: Exhibit) -> Row:
    box = exhibit.fragments[0].box if exhibit.fragments else None
    place: Row = {"Place": box.describe()} if isinstance(box, PixelBox) else _place(box)
    return {**place, "Picture": exhibit}


def _place(box: Box | None) -> Row:
    band = box if box and box.area else None
    times: Row = {"Start (s)": box and box.start_s, "End (s)": box and box.end_s}
    return {**times, "Low (Hz)": band and band.low_hz, "High (Hz)": band and band.high_hz}


def _fill(sheet: Worksheet, rows: Sequence[Row], pictures: Mapping[Exhibit, bytes]) -> None:
    wrapped = Alignment(vertical="top", wrap_text=True)
    for column, heading in enumerate(rows[0], 1):
        top, width = sheet.cell(1, column, heading), len(heading) + 2
        top.font = Font(bold=True)
        for line, row in enumerate(rows, 2):
            cell, value = sheet.cell(line, column), row[heading]
            assert isinstance(cell, Cell)
            cell.alignment = wrapped
            if isinstance(value, str) and value:
                cell.value = ILLEGAL_CHARACTERS_RE.sub("\ufffd", value)
                # Otherwise "=…" is stored as a formula, or becomes one when the cell is edited.
                cell.data_type, cell.quotePrefix = "s", value[0] in "=+-@"
                width = max(width, len(value))
            elif isinstance(value, int | float):
                cell.value, cell.number_format = value, "0.000" if isinstance(value, float) else "0"
            elif isinstance(value, Exhibit) and value in pictures:
                sheet.add_image(Image(io.BytesIO(pictures[value])), cell.coordinate)
                sheet.row_dimensions[line].height = _POINTS_A_PIXEL * PICTURE_SIZE[1] + 2
                width = PICTURE_SIZE[0] // _PIXELS_A_CHARACTER
        sheet.column_dimensions[top.column_letter].width = min(width, _WIDEST) + 2
    sheet.freeze_panes = "B2"
