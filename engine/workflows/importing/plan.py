"""An import: everything is read and matched first, and then saved as one edit."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ...core.errors import InputError, SettingError
from ...core.species import Species
from ...formats.annotations.mark import MarkFile
from ...formats.labels.label_rows import LabelTable
from ...formats.labels.site_table import SiteTable
from ...formats.reading import FileReading, read_any
from ...formats.tables.file_names import FileIndex, NoMatch
from ...project import settings
from ...project.detection_store import add_run
from ...project.edit import Edit
from ...project.project_folder import ProjectFolder
from ...project.stored_detections import stored_detections
from ...runtime.atomic_files import printable
from ...runtime.phrases import counted, first_few
from ...runtime.progress import Progress
from .lists import NewLists
from .marks import NewMarks, new_marks
from .names import LabelNames
from .options import ImportOptions
from .placing import PlacedMarks


@dataclass(frozen=True, eq=False)
class ImportPlan:
    title: str
    options: ImportOptions
    ids: dict[str, int]
    species: list[Species]
    names: LabelNames
    lists: NewLists
    placed: PlacedMarks
    marks: NewMarks
    first: FileReading
    """How the first file was understood."""

    def summary(self) -> str:
        lists, marks, others = (
            self.lists,
            self.marks,
            "absent" if self.options.unlisted_absent else "unchecked",
        )
        added = [
            counted(count, noun)
            for count, noun in ((len(marks.annotations), "annotation"), (len(marks.detections), "detection"))
            if count
        ]
        changed = {id_ for id_, _ in marks.annotations} | set(marks.detections.rows["recording"].tolist())
        unchecked = len(lists.unchecked - lists.present.keys())
        sentences = (
            self.species and f"Imported {counted(len(self.species), 'species', 'species')}",
            lists.present
            and f"Labelled {counted(len(lists.present), 'recording')}, with unlisted species {others}",
            unchecked and f"{counted(unchecked, 'recording')} marked as not checked, and so left as before",
            lists.sited and f"Gave sites to {counted(lists.sited, 'recording')}",
            added and f"Added {' and '.join(added)} to {counted(len(changed), 'recording')}",
            marks.repeats and f"Left out {counted(marks.repeats, 'row')} that the project has already",
            marks.checked
            and f"Took {counted(len(marks.checked), 'recording')} as checked, with other species absent",
            marks.weak and f"Gave unverified labels to {counted(len(marks.weak), 'unchecked recording')}",
        )
        return " ".join(f"{sentence}." for sentence in sentences if sentence) or "There is nothing new in it."

    def save(self, edit: Edit) -> None:
        for species in (*self.species, *self.names.new):
            edit.put_species(species)
        self.lists.save(edit, self.ids, self.names, complete=self.options.unlisted_absent)
        self.marks.save(edit, complete=self.options.unlisted_absent)
        if len(self.marks.effort):
            add_run(edit, self.title, self.marks.detections, self.marks.effort)
        edit.concerns.clear()  # Or every species' report would list the import among its corrections.


def import_files(
    project: ProjectFolder, files: Sequence[Path], progress: Progress, options: ImportOptions | None = None
) -> str:
    """All or nothing. Returns what was done, in words."""
    return apply_import(project, plan_import(project, files, options or ImportOptions(), progress))


def apply_import(project: ProjectFolder, plan: ImportPlan) -> str:
    with project.editing(f"Imported {plan.title}") as edit:
        plan.save(edit)
    return plan.summary()


def plan_import(
    project: ProjectFolder, files: Sequence[Path], options: ImportOptions, progress: Progress
) -> ImportPlan:
    """A file that is about none of the recordings is reported, as long as another is about some."""
    progress.stage("Reading", len(files))
    readings = []
    for file in files:
        readings.append(read_any(file, options.kind, options.picks))
        progress.advance()
    recordings = project.recordings()
    by_path, known = {r.path: r for r in recordings}, project.species()
    species = _named([each for r in readings if isinstance(r.content, list) for each in r.content], known)
    index, names = FileIndex(by_path), LabelNames([*known, *species])
    lists, placed, strangers = NewLists(project.setting(settings.COLUMNS)), PlacedMarks(), []
    for reading in readings:
        progress.check()
        path, content = reading.path, reading.content
        for warning in content.warnings if isinstance(content, LabelTable | MarkFile) else ():
            progress.warn(warning)
        try:
            if isinstance(content, LabelTable):
                lists.add(reading, content, options.picks, index, names, progress)
            elif isinstance(content, SiteTable):
                lists.add_sites(path, content, recordings, index, progress)
            elif isinstance(content, MarkFile):
                if not (source := project.source()).audible:
                    raise InputError(path, f"holds timed rows, but the project holds {source.medium}")
                placed.add(path, content, by_path, index, names, options, progress)
        except NoMatch as error:
            strangers.append(error)
    if len(strangers) == len(readings):
        raise strangers[0]
    for error in strangers:
        progress.warn(f"left out {error}")
    if options.weak is not None and not placed.searched:
        raise SettingError("only detections can serve as weak labels, and these files hold none")
    if options.unlisted_absent:
        lists.warn_of_losses(recordings, progress)
    stored = stored_detections(project, project.runs() if placed.searched else ())
    marks = new_marks(
        placed,
        {r.id: r for r in recordings},
        {by_path[path].id for path in lists.present},
        stored.found,
        {id_ for effort in stored.effort.values() for id_ in effort["recording"].tolist()},
        options.weak,
        complete=options.unlisted_absent,
    )
    title = first_few([printable(file.name) for file in files], 3)
    ids = {path: recording.id for path, recording in by_path.items()}
    return ImportPlan(
        title, options, ids, species, names, lists, placed, marks, replace(readings[0], sheets=())
    )


def _named(listed: Sequence[Species], known: Sequence[Species]) -> list[Species]:
    """A label that exists keeps its spelling, and any name that the list does not give."""
    before = {each.label.casefold(): each for each in known}
    for new in listed:
        old = before.get(new.label.casefold(), new)
        before[new.label.casefold()] = Species(
            old.label, new.common or old.common, new.scientific or old.scientific
        )
    return [before[key] for key in dict.fromkeys(each.label.casefold() for each in listed)]
