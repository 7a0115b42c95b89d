"""``earmark measure``: measure the boxes of a table or of a project, as Raven does."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from ...engine.core.errors import DataError, InputError, SettingError
from ...engine.runtime.progress import Progress
from ..options import PATH, column_option
from ..terminal import TerminalProgress

if TYPE_CHECKING:
    from ...engine.project.project_folder import ProjectFolder
    from ...engine.workflows.measuring import BoxList


@click.command("measure")
@click.argument("source", type=PATH, metavar="AUDIO|PROJECT")
@click.argument("table", type=PATH, required=False)
@click.option("--out", type=PATH, metavar="FILE.csv", required=True, help="Where to write the rows.")
@click.option(
    "--what",
    type=click.Choice(["annotations", "detections", "rules"]),
    help="Which of a project's boxes, as for `earmark export`. The default is the first that there is.",
)
@click.option("--label", metavar="NAME", help="Only this label's boxes in the project.")
@click.option("--concept", metavar="ID", help="The sounds of one of the project's concepts.")
@click.option("--window", type=int, metavar="SAMPLES", help="The default lasts about 11 ms: 512 at 48 kHz.")
@click.option("--overlap", type=float, default=75, metavar="PERCENT", help="Of the windows (default 75).")
@click.option("--dft", type=int, metavar="POINTS", help="The size of each spectrum (default: the window's).")
@click.option(
    "--channel",
    type=click.IntRange(0),
    metavar="N",
    help="With a table: this channel, or 0 for the mean of all. The default is a Raven table's own, or 0.",
)
@column_option
@click.option(
    "--audio-rate", is_flag=True, help="Time a Sonic Visualiser layer by its recording's sample rate."
)
def command(
    source: Path,
    table: Path | None,
    out: Path,
    what: str | None,
    label: str | None,
    concept: str | None,
    window: int | None,
    overlap: float,
    dft: int | None,
    channel: int | None,
    picks: dict[str, str],
    audio_rate: bool,
) -> None:
    """Measure boxes as Raven does: their frequencies, durations, levels and entropy.

    Give a recording or a folder of them with a TABLE of annotations, or else a project. What cannot be
    measured is left blank, and the column measurement_note says why.
    """
    if table is not None and (what or label is not None or concept is not None):
        raise click.UsageError("--what, --label and --concept go with a project, not with a table")
    if table is None and (channel is not None or picks or audio_rate):
        raise click.UsageError("--channel, --column and --audio-rate go with a table, not with a project")
    if concept is not None and (what or label is not None):
        raise click.UsageError("--concept cannot be used with --what or --label")
    from ...engine.formats.tables.cell_kinds import is_audio_name
    from ...engine.project import settings as project_settings
    from ...engine.project.project_folder import ProjectFolder
    from ...engine.workflows.measuring import SpectrumSettings, measure_all, table_boxes, write_measurements

    if table is None and is_audio_name(source.name) and not source.is_dir():
        raise click.UsageError(f"{source} is a recording, so give a TABLE of its boxes too")
    try:
        settings = SpectrumSettings(window=window or 0, overlap=overlap, dft=dft or 0)
    except SettingError as error:
        raise click.UsageError(str(error)) from error
    if out.exists() and any(each and each.exists() and out.samefile(each) for each in (source, table)):
        raise InputError(out, "is what is being measured, and would be lost; choose another --out")
    own_columns: list[str] = []
    with TerminalProgress() as progress:
        if table is not None:
            boxes = table_boxes(source, table, progress, picks=picks, channel=channel, audio_rate=audio_rate)
        else:
            project = ProjectFolder.open(source)
            boxes = _project_boxes(project, what=what, label=label, concept=concept, progress=progress)
            if boxes.at(0).annotation is not None:
                own_columns = project.setting(project_settings.OWN_COLUMNS)
        written = write_measurements(out, measure_all(boxes, progress, settings), progress, own_columns)
    click.echo(f"Wrote {written} to {out}.")


def _project_boxes(
    project: "ProjectFolder", what: str | None, label: str | None, concept: str | None, progress: Progress
) -> "BoxList":
    """List the boxes that the options ask for, or raise `DataError` if there are none."""
    from ...engine.core.species import resolve_label
    from ...engine.findings.rule_detections import rule_detections
    from ...engine.project.stored_detections import stored_detections
    from ...engine.workflows.learning import analyse_current
    from ...engine.workflows.measuring import ProjectBoxes

    recordings = project.recordings()
    listing = ProjectBoxes(project, recordings)
    label = None if label is None else resolve_label(label, project.species())
    runs, has_rules = project.runs(), project.current_model() is not None
    if what is None and concept is None:
        what = "detections" if not listing.annotations() and (runs or has_rules) else "annotations"
    if concept is not None:
        boxes = listing.sounds(analyse_current(project, progress).findings, concept)
    elif what == "annotations":
        boxes = listing.annotations(label)
    elif what == "rules" or (has_rules and not runs):
        found = rule_detections(analyse_current(project, progress).findings, progress)
        boxes = listing.detections(found, found.statuses(recordings), label=label)
    else:
        stored = stored_detections(project)
        boxes = listing.detections(stored.found, stored.statuses(recordings), stored.standing, label)
    if not boxes:
        kind = "sounds" if concept is not None else "annotations" if what == "annotations" else "detections"
        owner = concept or label
        raise DataError(f"there are no {kind}{f' of {owner}' if owner else ''} to measure")
    return boxes
