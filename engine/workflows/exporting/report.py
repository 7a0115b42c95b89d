"""Gathering a project's report, and writing it as HTML, PDF or an Excel workbook."""

from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from pathlib import Path

from ...core.errors import DataError, SettingError
from ...evaluation.scores import Evaluation
from ...instances.birdnet_model import LICENCE
from ...parameters.setting import setting_text
from ...project import settings
from ...project.models import current_record, known_species
from ...project.project_folder import ProjectFolder
from ...project.sites import compared_sites
from ...reports.content import Change, Report
from ...runtime.atomic_files import write_file
from ...runtime.phrases import first_few, utc_minute
from ...runtime.progress import Progress
from ...runtime.version import earmark_version
from ..evaluating.default_grouping import origin_columns
from ..evaluating.grouping import RECORDING
from ..evaluating.held_out import held_out_scores
from ..learning.analysis import Analysis
from ..learning.background_audio import describe_background
from ..learning.learn_rules import is_outdated
from ..setup.recording_summary import summarise_recordings
from .report_sections import concept_cards, species_section


def export_report(
    project: ProjectFolder,
    analysis: Analysis,
    path: Path,
    progress: Progress,
    labels: Sequence[str] | None = None,
) -> Evaluation | None:
    """Write the report on some labels or all, and return its held-out scores, if there can be any.

    The suffix of ``path`` decides the format. The model is cross-validated first if need be.
    """
    render = _renderer(path)
    model, dataset = analysis.model, analysis.dataset
    labels = model.labels if labels is None else labels
    for label in labels:
        model.check_label(label)
    if not labels:
        raise DataError("there are no labels with rules to report on")
    cautions = _cautions(project, analysis, labels)
    try:
        evaluation = held_out_scores(project, model, dataset, progress, accept_older=True)
    except DataError as error:
        evaluation = None
        cautions.append(f"There are no held-out scores: {error}.")
        progress.warn(cautions[-1])
    cautions += _score_cautions(project, evaluation, labels) if evaluation else []

    recordings = project.recordings()
    history = [entry for entry in project.history() if not entry.undone]
    sites = compared_sites(project, recordings)
    sections = [
        species_section(analysis, evaluation, species, history=history, sites=sites)
        for species in known_species(project, model)
        if species.label in labels
    ]
    fingerprints = {
        recording.id: fingerprint
        for recording, fingerprint in zip(dataset.recordings, dataset.fingerprints, strict=True)
    }
    concept_ids = list(dict.fromkeys(id_ for section in sections for id_ in section.concepts))
    report = Report(
        title=project.name,
        model=model,
        evaluation=evaluation,
        sections=sections,
        cards=concept_cards(analysis.findings, concept_ids),
        cautions=cautions,
        facts=_facts(project, analysis, summarise_recordings(recordings, project.source())),
        changes=[Change(entry.made, entry.author, entry.summary) for entry in history if not entry.labels],
        recordings=[(recording, fingerprints.get(recording.id, "")) for recording in recordings],
    )
    write_file(path, render(report, progress))
    return evaluation


def _renderer(path: Path) -> Callable[[Report, Progress], bytes]:
    """Return the writer for a path's suffix. Only that one is imported, since each is slow to load."""
    match path.suffix.lower():
        case ".html" | ".htm":
            from ...reports.html import render_html as render
        case ".pdf":
            from ...reports.pdf import render_pdf as render
        case ".xlsx":
            from ...reports.xlsx import render_xlsx as render
        case _:
            raise SettingError(f"{path} must end in one of .html, .pdf, .xlsx")
    return render


def _cautions(project: ProjectFolder, analysis: Analysis, labels: Sequence[str]) -> list[str]:
    """Return the warnings that head the report, such as that the rules are out of date."""
    model = analysis.model
    cautions = []
    if project.setting(settings.IS_SYNTHETIC):
        cautions.append("These recordings are synthetic, and the species in them are invented.")
    if is_outdated(project, analysis.dataset):
        cautions.append(
            "The labels, the verdicts or the audio have changed since these rules were learnt. "
            "The scores are for the recordings as they are now."
        )
    if model.method.features == "birdnet":
        cautions.append(f"{LICENCE}.")
    if moved := [label for label in model.thresholds if label in labels]:
        cautions.append(
            f"Thresholds were moved by hand, which can flatter the scores of: {first_few(moved)}."
        )
    if altered := [label for label in labels if label in model.altered]:
        cautions.append(
            f"Edited or imported rules have no held-out figures. That applies to: {first_few(altered)}."
        )
    if vague := [label for label in analysis.dataset.vague_lists().unsettled if label in labels]:
        cautions.append(f"The lists of the long recordings do not show which sound is {first_few(vague)}.")
    return cautions


def _score_cautions(project: ProjectFolder, evaluation: Evaluation, labels: Sequence[str]) -> list[str]:
    """Return the warnings about what the held-out scores cannot show."""
    cautions = []
    if lacking := [label for label in evaluation.without_negatives if label in labels]:
        cautions.append(
            f"Precision, F1, AUC and AP cannot be estimated, since no checked {project.source().medium.unit} "
            f"lacks: {first_few(lacking)}."
        )
    columns = origin_columns(project)
    if columns and project.setting(settings.GROUP_BY) == RECORDING and not evaluation.held_out.grouping_note:
        cautions.append(
            f"One {columns[0]}'s recordings may be on both sides of a test, which flatters the scores."
        )
    return cautions


def _facts(project: ProjectFolder, analysis: Analysis, data_summary: str) -> list[tuple[str, str]]:
    """Return the (heading, text) rows that say how the report was made, and from what."""
    method = analysis.model.method
    record = current_record(project)
    background = describe_background(project, method)
    by = f" by {record.author}" if record.author else ""
    return [
        ("Written", f"{utc_minute(datetime.now(UTC).isoformat())} by {project.author}"),
        ("Software", f"Earmark {earmark_version()}"),
        ("Data", f"{data_summary}, in “{project.source().place.name}”"),
        *([("Background audio", background)] if background else []),
        ("Data digest", f"{analysis.dataset.digest}, of the files, labels and verdicts"),
        (
            "Model",
            f"Number {record.id}, of {utc_minute(record.created)}{by}. {record.summary}",
        ),
        ("Method", f"Concept rule induction (van der Wal 2022): {method.describe()}"),
        ("Settings", ", ".join(f"{key} = {setting_text(value)}" for key, value in method.settings.items())),
    ]
