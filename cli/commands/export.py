"""``earmark export``: write annotations, detections, a model, sounds or bags for other programs."""

from pathlib import Path

import click

from ...engine.runtime.phrases import counted
from ..options import PATH, project_argument
from ..terminal import TerminalProgress

_MARK_FORMATS = ("raven", "raven-multi", "audacity", "textgrid", "csv", "clips")
_MEASURED_FORMATS = ("raven", "raven-multi", "csv")


@click.command("export")
@project_argument
@click.option(
    "--format", "format_", type=click.Choice([*_MARK_FORMATS, "model", "fragments", "arff"]), required=True
)
@click.option(
    "--out",
    type=PATH,
    metavar="PATH",
    required=True,
    help="A file, or a new folder.",
)
@click.option(
    "--what",
    type=click.Choice(["annotations", "detections", "rules"]),
    help="People's marks; imported and scanned detections; or what the rules find in the project. "
    "The default is the first of these that there is.",
)
@click.option("--verified-only", is_flag=True, help="Only what a person has marked or confirmed.")
@click.option("--label", help="Only this label. For fragments: the sounds that its rules fired on.")
@click.option("--concept", help="Fragments: all the sounds of this concept.")
@click.option(
    "--measurements/--no-measurements",
    "measured",
    default=None,
    help="Raven and CSV: add each box's measurements. By default they are added for up to 10,000 rows.",
)
def command(
    project: Path,
    format_: str,
    out: Path,
    what: str | None,
    verified_only: bool,
    label: str | None,
    concept: str | None,
    measured: bool | None,
) -> None:
    """Write annotations or detections for other programs, a model file, a concept's sounds, or the bags."""
    if measured and format_ not in _MEASURED_FORMATS:
        raise click.UsageError(f"--measurements goes with these formats: {', '.join(_MEASURED_FORMATS)}")
    if format_ in _MARK_FORMATS and concept is None:
        _export_marks(
            project, format_, out, what=what, verified_only=verified_only, label=label, measured=measured
        )
        return
    if what or verified_only:
        raise click.UsageError(
            f"--what and --verified-only go with these formats: {', '.join(_MARK_FORMATS)}"
        )
    given = [name for name in (label, concept) if name is not None]
    if len(given) != (1 if format_ == "fragments" else 0):
        raise click.UsageError("fragments need either --label or --concept; models and bags take neither")
    from ...engine.formats.models.model_file import pack_model
    from ...engine.project.models import current_model, model_if_any
    from ...engine.project.project_folder import ProjectFolder
    from ...engine.workflows.exporting import concept_sounds, export_arff, export_fragments, label_sounds
    from ...engine.workflows.learning import analyse, next_method

    opened = ProjectFolder.open(project)
    if format_ == "arff":
        with TerminalProgress() as progress:
            method = next_method(opened, model_if_any(opened))
            count = len(export_arff(opened, method, out, progress).bags)
        click.echo(f"Wrote {counted(count, 'bag')} to {out}.")
        return
    model = current_model(opened)
    if format_ == "model":
        pack_model(model, out)
        click.echo(f"Wrote {out}.")
        return
    with TerminalProgress() as progress:
        analysis = analyse(opened, model, progress)
        sounds = (
            concept_sounds(analysis.findings, concept)
            if concept is not None
            else label_sounds(analysis.findings, analysis.dataset, label or "")
        )
        count = export_fragments(analysis.findings, sounds, out, progress)
    click.echo(f"Wrote {counted(count, 'fragment')} to {out}.")


def _export_marks(
    project: Path,
    format_: str,
    out: Path,
    what: str | None,
    verified_only: bool,
    label: str | None,
    measured: bool | None,
) -> None:
    """Export annotations or detections. Without ``what``, it takes the first kind that the project has."""
    from ...engine.core.species import resolve_label
    from ...engine.project.project_folder import ProjectFolder
    from ...engine.project.stored_detections import stored_detections
    from ...engine.workflows.exporting import MarkSelection, export_marks

    opened = ProjectFolder.open(project)
    runs = opened.runs()
    has_rules = opened.current_model() is not None
    if what is None:
        marked = any(each.is_mark for recording in opened.recordings() for each in recording.annotations)
        what = "detections" if not marked and (runs or has_rules) else "annotations"
    detections = None
    with TerminalProgress() as progress:
        if what == "rules" or (what == "detections" and has_rules and not runs):
            from ...engine.findings.rule_detections import rule_detections
            from ...engine.workflows.learning import analyse_current

            detections = rule_detections(analyse_current(opened, progress).findings, progress)
        elif what == "detections":
            stored = stored_detections(opened)
            detections = stored.found.only(stored.standing)
        labels = () if label is None else (resolve_label(label, opened.species()),)
        selection = MarkSelection(detections, verified_only=verified_only, labels=labels, measured=measured)
        written = export_marks(opened, selection, format_, out=out, progress=progress)
    click.echo(f"Wrote {written} to {out}.")
