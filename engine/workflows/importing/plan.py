"""An import: everything is read and matched first, and then saved as one edit."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ...core.errors import InputError, SettingError
from ...core.species import Species
from ...formats.annotations.mark import MarkFile
from ...formats.annotations.review_sheet import ReviewSheet
from ...formats.column_choices import remember
from ...formats.labels.label_rows import LabelTable
from ...formats.labels.site_table import SiteTable
from ...formats.tables.file_names import FileIndex, NoMatch
from ...project import settings
from ...project.detection_store import add_run
from ...project.edit import Edit
from ...project.judged import VERDICT
from ...project.project_folder import ProjectFolder
from ...project.stored_detections import stored_detections
from ...runtime.atomic_files import printable
from ...runtime.phrases import counted, first_few
from ...runtime.progress import Progress
from .accounts import FileAccount, alike, named
from .gathering import Gathered, PassedOver, files_facts, gather
from .lists import NewLists
from .marks import NewMarks, new_marks
from .names import LabelNames
from .options import ImportOptions
from .placing import PlacedMarks
from .repeats import repeating_files
from .verdicts import NewVerdicts


@dataclass(frozen=True, eq=False)
class ImportPlan:
    """Everything that an import would change, worked out but not saved, so that it can be previewed."""

    title: str
    """The files' names, for the history."""
    options: ImportOptions
    ids: dict[str, int]
    """Every recording's id, by path."""
    species: list[Species]
    """What the species lists among the files hold."""
    names: LabelNames
    lists: NewLists
    placed: PlacedMarks
    marks: NewMarks
    verdicts: NewVerdicts
    accounts: list[FileAccount]
    """How each file that it uses was read."""
    passed_over: list[PassedOver]

    def facts(self) -> dict[str, Any]:
        """Return the summary and how the files were read, as JSON would hold them."""
        return {"summary": self.summary(), **files_facts(self.accounts, self.passed_over)}

    def remember_columns(self, progress: Progress) -> None:
        """Keep the columns that the user picked, for the next files with those headings."""
        choices = [
            replace(each.picked, made_for=each.path.name)
            for each in self.accounts
            if each.picked and each.headings and not each.remembered and each.columns
        ]
        try:
            if choices:
                remember(choices)
        except InputError as error:
            progress.warn(f"the columns that you picked will not be remembered, since {error}")

    def summary(self) -> str:
        """Say in a few sentences what the import does."""
        lists, marks = self.lists, self.marks
        sentences = []
        if self.species:
            sentences.append(f"Imported {counted(len(self.species), 'species', 'species')}.")
        if lists.present:
            others = "absent" if self.options.unlisted_absent else "unchecked"
            sentences.append(f"Labelled {_recordings(len(lists.present))}, with unlisted species {others}.")
        if unchecked := len(lists.unchecked - lists.present.keys()):
            sentences.append(f"{_recordings(unchecked)} marked as not checked, and so left as before.")
        if lists.sites_given:
            sentences.append(f"Gave sites to {_recordings(lists.sites_given)}.")
        counts = {"annotation": len(marks.annotations), "detection": len(marks.detections)}
        if added := [counted(count, noun) for noun, count in counts.items() if count]:
            changed = {id_ for id_, _ in marks.annotations} | set(marks.detections.rows["recording"].tolist())
            sentences.append(f"Added {' and '.join(added)} to {_recordings(len(changed))}.")
        if marks.absences:
            sentences.append(f"Noted {counted(marks.absences, 'absence')} of a species from a clip.")
        if marks.repeats:
            sentences.append(f"Left out {counted(marks.repeats, 'row')} that the project has already.")
        if marks.checked:
            sentences.append(f"Took {_recordings(len(marks.checked))} as checked, with other species absent.")
        if marks.weak:
            sentences.append(f"Gave unverified labels to {counted(len(marks.weak), 'unchecked recording')}.")
        return " ".join([*sentences, *self.verdicts.summary()]) or "There is nothing new in it."

    def save(self, edit: Edit) -> None:
        """Make the import's changes within an edit."""
        for species in (*self.species, *self.names.new):
            edit.put_species(species)
        self.lists.save(edit, self.ids, self.names, complete=self.options.unlisted_absent)
        self.marks.save(edit, complete=self.options.unlisted_absent)
        self.verdicts.save(edit)
        if len(self.marks.effort):
            add_run(edit, self.title, self.marks.detections, self.marks.effort)
        edit.concerns.clear()  # Or every species' report would list the import among its corrections.


def import_files(
    project: ProjectFolder, files: Sequence[Path], progress: Progress, options: ImportOptions | None = None
) -> str:
    """Import tables, annotation files and folders of them, all or nothing, and say what was done."""
    plan = plan_import(project, files, options or ImportOptions(), progress)
    for first, *rest in alike(plan.accounts):  # The caller is given no accounts, in which to see this.
        if notice := first.other_encoding():
            progress.warn(f"{named([each.path for each in (first, *rest)])}: {notice}")
    return apply_import(project, plan, progress)


def apply_import(project: ProjectFolder, plan: ImportPlan, progress: Progress | None = None) -> str:
    """Save a planned import as one edit, and return what was done in words."""
    # By its summary, the history tells verdicts from boxes that a person drew.
    only_verdicts = plan.verdicts.sheets and not plan.marks.annotations
    summary = f"{VERDICT} the sounds of {plan.title}" if only_verdicts else f"Imported {plan.title}"
    with project.editing(summary) as edit:
        plan.save(edit)
    plan.remember_columns(progress or Progress())
    return plan.summary()


def plan_import(
    project: ProjectFolder, files: Sequence[Path], options: ImportOptions, progress: Progress
) -> ImportPlan:
    """Read files, and the tables in folders, and match them to the project's recordings, changing nothing."""
    return plan_gathered(project, gather(files, options, progress), options, progress)


def plan_gathered(
    project: ProjectFolder, gathered: Gathered, options: ImportOptions, progress: Progress
) -> ImportPlan:
    """Match files that have been read to the project's recordings, changing nothing.

    A file that is about none of the recordings is reported, as long as another is about some.
    """
    recordings = project.recordings()
    by_path = {recording.path: recording for recording in recordings}
    index = FileIndex(by_path)
    repeating = repeating_files(gathered.readings, index, progress)
    gathered = gathered.without(
        dict.fromkeys(repeating, "repeats another file's detections in another layout")
    )
    for warning in gathered.warnings():
        progress.warn(warning)
    readings = gathered.readings
    known_species = project.species()
    listed_species = [each for r in readings if isinstance(r.content, list) for each in r.content]
    species = _merged_species(listed_species, known_species)
    names = LabelNames([*known_species, *species])
    lists = NewLists(project.setting(settings.COLUMNS))
    placed = PlacedMarks()
    verdicts = NewVerdicts(project, recordings, index)
    if options.kind is None:
        readings = [each if each.path in options.kinds else verdicts.recognised(each) for each in readings]
    accounts: list[FileAccount] = []
    unmatched: list[NoMatch] = []
    for reading in readings:
        progress.check()
        path, content = reading.path, reading.content
        try:
            if isinstance(content, LabelTable):
                lists.add(reading, content, picks=reading.picks, index=index, names=names, progress=progress)
            elif isinstance(content, SiteTable):
                lists.add_sites(path, content, recordings, index=index, progress=progress)
            elif isinstance(content, MarkFile | ReviewSheet) and not (source := project.source()).audible:
                raise InputError(path, f"holds timed rows, but the project holds {source.medium}")
            elif isinstance(content, ReviewSheet):
                verdicts.add(path, content, names, progress)
            elif isinstance(content, MarkFile):
                placed.add(
                    path, content, by_path, index=index, names=names, options=options, progress=progress
                )
            accounts.append(FileAccount.of(reading, complete=options.unlisted_absent))
        except NoMatch as error:
            unmatched.append(error)
    if len(unmatched) == len(readings):
        raise unmatched[0]
    for error in unmatched:
        progress.warn(f"left out {error}")
    if options.weak is not None and not placed.searched:
        raise SettingError("only detections can serve as weak labels, and these files hold none")
    if options.unlisted_absent:
        lists.warn_of_losses(recordings, progress)
    stored = stored_detections(project, project.runs() if placed.searched else ())
    marks = new_marks(
        placed,
        {r.id: r for r in recordings},
        listed={by_path[path].id for path in lists.present},
        known=stored.found,
        searched={id_ for effort in stored.effort.values() for id_ in effort["recording"].tolist()},
        weak_threshold=options.weak,
        complete=options.unlisted_absent,
    )
    return ImportPlan(
        title=first_few([printable(file.absolute().name) for file in gathered.given], 3),
        options=options,
        ids={path: recording.id for path, recording in by_path.items()},
        species=species,
        names=names,
        lists=lists,
        placed=placed,
        marks=marks,
        verdicts=verdicts,
        accounts=accounts,
        passed_over=[*gathered.passed_over, *(PassedOver(Path(each.path), each.cause) for each in unmatched)],
    )


def _merged_species(listed: Sequence[Species], known: Sequence[Species]) -> list[Species]:
    """Return the listed species, once each, merged with what the project knows of them.

    A label that exists keeps its spelling, and any name that the list does not give.
    """
    by_label = {each.label.casefold(): each for each in known}
    for new in listed:
        old = by_label.get(new.label.casefold(), new)
        by_label[new.label.casefold()] = Species(
            old.label, new.common or old.common, new.scientific or old.scientific
        )
    return [by_label[key] for key in dict.fromkeys(each.label.casefold() for each in listed)]


def _recordings(count: int) -> str:
    return counted(count, "recording")
