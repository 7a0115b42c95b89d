"""``earmark import``: bring labels, annotations, detections, verdicts, sites, a model or a scan in."""

from collections.abc import Sequence
from pathlib import Path

import click

from ...engine.runtime.phrases import counted
from ..imports import ImportProgress
from ..options import (
    PATH,
    column_option,
    encoding_option,
    forget_columns_option,
    json_option,
    kind_option,
    project_argument,
    unlisted_option,
)


@click.command("import")
@project_argument
@click.argument("files", type=PATH, nargs=-1, metavar="FILE...")
@click.option("--reload", is_flag=True, help="First add any new files in the audio folder.")
@kind_option
@column_option
@forget_columns_option
@encoding_option
@unlisted_option
@click.option("--recording", metavar="NAME", help="The recording that an annotation file is about.")
@click.option(
    "--weak",
    type=click.FloatRange(0, 1),
    metavar="CONFIDENCE",
    help="Let detections of at least this label the recordings that nobody has checked.",
)
@click.option(
    "--audio-rate", is_flag=True, help="Time a Sonic Visualiser layer by its recording's sample rate."
)
@json_option
def command(
    project: Path,
    files: Sequence[Path],
    reload: bool,
    kind: str | None,
    picks: dict[str, str],
    forget_columns: bool,
    encoding: str | None,
    unlisted: str,
    recording: str | None,
    weak: float | None,
    audio_rate: bool,
    as_json: bool,
) -> None:
    """Add label tables, annotations, detections, verdicts, species lists, sites, a model or a scan.

    A folder stands for the scan or the tables in it. The import is all or nothing, and `earmark undo` takes
    it back. A recording that a label table names gets that list in place of its old one. Verdicts
    come on a sheet that `earmark review` wrote.
    """
    if not files and not reload:
        raise click.UsageError("give at least one FILE")
    from ...engine.formats.scans.reading import scan_folder_of
    from ...engine.project.project_folder import ProjectFolder
    from ...engine.workflows import importing
    from ...engine.workflows.importing import FileKind, ImportOptions
    from ...engine.workflows.setup import reload_recordings

    options = ImportOptions(
        kind=kind,
        picks=picks,
        unlisted_absent=unlisted == "absent",
        weak=weak,
        recording=recording,
        audio_rate=audio_rate,
        encoding=encoding,
    )
    opened = ProjectFolder.open(project)
    kinds = set(map(importing.outward_kind, files))
    is_model = kind == "model" or (kind is None and FileKind.MODEL in kinds)
    if is_model and len(files) != 1:
        raise click.UsageError("a model must be imported on its own")
    is_scan = FileKind.SCAN in kinds and not (kind or picks or weak is not None)
    if is_scan and len(set(map(scan_folder_of, files))) != 1:
        raise click.UsageError("a scan must be imported on its own")
    accounts, sentences, facts = [], [], {}
    with ImportProgress() as progress:
        if reload:
            sentences.append(f"Found {counted(reload_recordings(opened, progress), 'new recording')}.")
        if forget_columns:
            progress.forget_columns(files, encoding)
        if is_model:
            from ...engine.workflows.learning import import_model

            sentences.append(f"Imported {import_model(opened, files[0], progress).model.summary()}.")
        elif is_scan:
            sentences.append(importing.import_scan(opened, scan_folder_of(files[0]) or files[0], progress))
        elif files:
            plan = importing.plan_import(opened, files, options, progress)
            sentences.append(importing.apply_import(opened, plan, progress))
            accounts, facts = plan.accounts, plan.facts()
    lines = [*sentences, *importing.describe_accounts(accounts)]
    progress.print_result(lines, facts | {"summary": " ".join(sentences)}, as_json=as_json)
