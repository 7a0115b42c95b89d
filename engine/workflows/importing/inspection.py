"""Saying how a file is understood, with no project."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ...formats.annotations.mark import Mark, MarkFile
from ...formats.annotations.review_sheet import Answer, ReviewSheet
from ...formats.bags.bag_file import read_bag_file
from ...formats.bags.bag_rows import BagFile
from ...formats.labels.label_rows import LabelTable
from ...formats.labels.site_table import SiteTable
from ...formats.reading import FileReading
from ...formats.scans.reading import read_scan, scan_folder_of
from ...formats.scans.writing import DETECTIONS
from ...formats.tables.cell_kinds import is_audio_name
from ...formats.tables.table import ColumnPicks
from ...media.decoding.audio import AudioFile
from ...media.decoding.recorder_tags import read_origin
from ...media.folders import AUDIO_SUFFIXES, IMAGE_SUFFIXES, UNDECODABLE_SUFFIXES, find_files
from ...media.images.idx import read_idx
from ...media.images.reading import read_image
from ...runtime.phrases import first_few
from ...runtime.progress import Progress
from .accounts import FileAccount, describe_accounts
from .facts import Facts, describe_facts
from .gathering import files_facts, read_files
from .identifying import FileKind, identify
from .options import ImportOptions


@dataclass(frozen=True)
class Inspection:
    """What was found in a file or a folder."""

    facts: Facts
    accounts: Sequence[FileAccount] = ()
    """How it was read, if it is a table, or how the tables in it were."""

    def lines(self) -> list[str]:
        """Return it as a few lines of text, without the warnings."""
        if self.facts["kind"] == FileKind.FOLDER:
            return [*describe_facts(self.facts), *describe_accounts(self.accounts)]
        return [*describe_facts(self.facts), *(line for each in self.accounts for line in each.lines())]


def inspect_path(path: Path, options: ImportOptions, progress: Progress) -> Inspection:
    """Return what a file or folder is and what it holds, as an import with ``options`` would see it.

    Audio is decoded from end to end, so that its length is the real one.
    """
    if path.name == DETECTIONS:  # Whether or not it is a scan's, its rows are what the user wants to see.
        options = replace(options, kind=options.kind or ("detections" if scan_folder_of(path) else None))
    identity = identify(path, options)
    match identity.kind:
        case FileKind.FOLDER:
            return _inspect_folder(path, options, progress)
        case FileKind.SCAN:
            return Inspection(_scan_facts(scan_folder_of(path) or path, progress))
        case FileKind.AUDIO:
            return Inspection(_audio_facts(path))
        case FileKind.IMAGE:
            picture = read_image(path, 64)
            width, height = picture.size
            return Inspection(_facts("image", [picture.info.message], width=width, height=height))
        case FileKind.MODEL:
            return Inspection(_model_facts(path))
        case FileKind.ARRAY:
            return Inspection(_facts("array", [], shape=list(read_idx(path).shape)))
        case FileKind.BAGS:
            return Inspection(_bag_facts(identity.bags or read_bag_file(path, encoding=options.encoding)))
    if identity.reading is None:
        raise identity.misplaced("a file to inspect")
    account = FileAccount.of(identity.reading, complete=options.unlisted_absent)
    facts = _facts(
        identity.kind.value, identity.reading.warnings, **account.facts(), **_held(identity.reading)
    )
    return Inspection(facts, [account])


def inspect_file(path: Path, kind: str | None = None, picks: ColumnPicks | None = None) -> Facts:
    """Return the facts that `inspect_path` finds. ``kind`` and ``picks`` are as for `read_any`."""
    return inspect_path(path, ImportOptions(kind, picks or {}), Progress()).facts


def _inspect_folder(folder: Path, options: ImportOptions, progress: Progress) -> Inspection:
    media = find_files(folder, (*AUDIO_SUFFIXES, *IMAGE_SUFFIXES), progress)
    recordings = sum(map(is_audio_name, media))
    gathered = read_files([folder], options, progress)
    accounts = gathered.accounts(options)
    held = {"recordings": recordings, "images": len(media) - recordings}
    warnings = gathered.warnings()
    if undecodable := [name for name in media if name.lower().endswith(UNDECODABLE_SUFFIXES)]:
        warnings.append(
            f"{folder}: the format of these recordings cannot be decoded: {first_few(undecodable)}"
        )
    facts = _facts("folder", warnings, **held, **files_facts(accounts, gathered.passed_over))
    return Inspection(facts, accounts)


def _held(reading: FileReading) -> Facts:
    """Return the facts of what a table or an annotation file holds."""
    match reading.content:
        case MarkFile() as found:
            return {
                "format": found.format,
                "annotations": list(map(_mark_facts, found.marks)),
                "absences": [
                    {"file": each.file, "start": each.start_s, "end": each.end_s, "labels": list(each.labels)}
                    for each in found.absences
                ],
            }
        case ReviewSheet() as sheet:
            return {"rows": list(map(_answer_facts, sheet.answers))}
        case LabelTable() as table:
            return {"format": table.format, "labels": _species_lists(table)}
        case SiteTable() as sites:
            return {"by": sites.by, "sites": {name: site for _, name, site in sites.rows}}
        case species:
            return {"species": [vars(each) for each in species]}


def _scan_facts(folder: Path, progress: Progress) -> Facts:
    scan = read_scan(folder, progress.quiet())
    return _facts(
        "scan",
        [],
        source=str(scan.about.source),
        files=len(scan.files),
        detections=len(scan.found),
        labels=list(scan.about.labels),
    )


def _model_facts(path: Path) -> Facts:
    from ...formats.models.model_file import load_model  # It brings in scikit-learn, which is slow.

    model = load_model(path)
    return _facts(
        "model", [], labels=list(model.labels), rules=len(model.rules), method=model.method.describe()
    )


def _facts(kind: str, warnings: list[str], **facts: Any) -> Facts:
    return {"kind": kind, **facts, "warnings": list(filter(None, warnings))}


def _audio_facts(path: Path) -> Facts:
    with AudioFile(path) as audio:
        info = audio.decoded_info()
    origin, doubts = read_origin(path)
    return _facts(
        "audio",
        [f"{path}: {warning}" for warning in (info.message, *doubts) if warning],
        format=audio.format,
        sample_rate=audio.sample_rate,
        channels=audio.channels,
        seconds=info.seconds,
        status=info.status.value,
        start_time=origin.start_time or None,
        recorder=origin.recorder or None,
    )


def _bag_facts(file: BagFile) -> Facts:
    bags = list(file.bags.values())
    return _facts(
        "bags",
        file.warnings,
        bags=len(bags),
        instances=sum(map(len, bags)),
        features=bags[0].shape[1],
        labels=sorted({label for labels in file.labels.values() for label in labels}),
    )


def _species_lists(table: LabelTable) -> dict[str, list[str] | None]:
    """Return each file's labels from all its rows, or None if every one marks it as not checked."""
    lists: dict[str, list[str] | None] = {}
    for row in table.rows:
        so_far = lists.setdefault(row.file, None)
        if row.labels is not None:
            lists[row.file] = list(dict.fromkeys((*(so_far or ()), *row.labels)))
    return lists


def _mark_facts(mark: Mark) -> Facts:
    return {
        "file": mark.file,
        "start": mark.start_s,
        "end": mark.end_s,
        "low_hz": mark.low_hz,
        "high_hz": mark.high_hz,
        "label": mark.label or None,
        "confidence": mark.confidence,
        "detector": mark.detector or None,
        "verdict": mark.verdict.value if mark.verdict else None,
    }


def _answer_facts(answer: Answer) -> Facts:
    box = answer.box
    return {
        "file": answer.file,
        "start": box.start_s,
        "end": box.end_s,
        "low_hz": box.low_hz if box.high_hz else None,
        "high_hz": box.high_hz or None,
        "label": answer.label or None,
        "verdict": answer.verdict.value if answer.verdict else None,
    }
