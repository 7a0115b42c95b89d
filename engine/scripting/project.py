"""A project as a Python script sees it."""

from collections.abc import Mapping
from contextlib import ExitStack
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal, Self

from ..catalogue import CATALOGUE, ENCODER
from ..core.errors import SettingError
from ..core.rule import RuleSet
from ..formats.models.evaluation_json import evaluation_as_json
from ..formats.models.model_file import pack_model
from ..formats.scans.reading import scan_folder_of
from ..formats.tables.table import ROLES
from ..parameters.arguments import checked, checked_path, checked_whole_number
from ..project import settings as project_settings
from ..project.models import current_model, known_species, model_if_any
from ..project.project_folder import ProjectFolder
from ..runtime.progress import Progress
from ..workflows.evaluating import evaluate, method_to_score, origin_columns
from ..workflows.exporting import export_report
from ..workflows.importing import ImportOptions, import_files, import_scan
from ..workflows.learning import analyse, import_model, learn, method_for
from ..workflows.season import scan
from ..workflows.setup import ProjectSetup, create_project, relink
from ..workflows.stored_season import store_folder
from .scan_rows import ScanRows, read_scan_rows

AnyPath = str | PathLike[str]


class Project:
    """A project folder: recordings, their labels, and the rules that were learnt from them.

    It is the same folder that the app and the commands open, and each change is saved at once, as a step that
    they can undo. Problems that do not stop the work, such as a damaged file, are Python warnings. Those that
    do raise `EarmarkError`.

    Parameters
    ----------
    path
        The folder of a project that exists. `create` makes a new one.

    Examples
    --------
    >>> from pathlib import Path
    >>> from tempfile import TemporaryDirectory
    >>> from earmark.engine import Project, make_toy, write_arff
    >>> with TemporaryDirectory() as folder:
    ...     bags = Path(folder, "bags.arff")
    ...     write_arff(bags, *make_toy("trivial", 0), labels=["Wren"])
    ...     project = Project.create(Path(folder, "toy.earmark"), bags)
    ...     rules = project.learn(concepts="kmeans", k=2)
    ...     detections = project.scan(bags)
    >>> len(rules), detections[0]["label"], len(detections.scores) == len(detections.files)
    (1, 'Wren', True)
    """

    def __init__(self, path: AnyPath) -> None:
        self._folder = ProjectFolder.open(checked_path(path, "path").absolute())

    @classmethod
    def create(
        cls,
        path: AnyPath,
        recordings: AnyPath,
        labels: AnyPath | None = None,
        *,
        unlisted: Literal["absent", "unchecked"] = "absent",
        columns: Mapping[str, str] | None = None,
        channel: int | None = None,
        time_zone: str | None = None,
    ) -> Self:
        """Make a project, as ``earmark new`` does. The recordings stay where they are, and are only read.

        Parameters
        ----------
        path
            The project's folder, which must not exist yet or be empty.
        recordings
            A folder of recordings or images, or a file of feature bags.
        labels
            A table of the species in each recording, or of timed annotations. Without it, two or more
            subfolders are taken to be named after their species.
        unlisted
            What a species is in a recording whose list does not name it.
        columns
            The table's heading for each role, such as ``{"file": "Clip", "label": "Bird"}``.
        channel
            The channel to listen to, counted from 1. By default it is the mean of all.
        time_zone
            That of the recorders' clocks, such as ``Europe/Paris`` or ``UTC+2``.
        """
        setup = ProjectSetup(
            table=_import_options(unlisted, columns),
            channel=None if channel is None else checked_whole_number(channel, "channel", least=0),
            time_zone=None if time_zone is None else checked(time_zone, str, "time_zone", "a name"),
        )
        table = None if labels is None else checked_path(labels, "labels")
        create_project(
            checked_path(path, "path"), checked_path(recordings, "recordings"), table, Progress(), setup
        )
        return cls(path)

    @classmethod
    def open(cls, path: AnyPath) -> Self:
        """Open a project that the app, a command or a script made."""
        return cls(path)

    @property
    def path(self) -> Path:
        """The project's folder."""
        return self._folder.folder

    @property
    def labels(self) -> tuple[str, ...]:
        """The species, or other labels, that the project knows."""
        return tuple(each.label for each in known_species(self._folder, model_if_any(self._folder)))

    @property
    def rules(self) -> RuleSet:
        """The current rules, with any corrections that were made in the app. It is empty before `learn`."""
        model = model_if_any(self._folder)
        return model.rules if model else RuleSet()

    @property
    def concepts(self) -> dict[str, str]:
        """What each concept that the rules can name, such as ``C3``, sounds like."""
        model = model_if_any(self._folder)
        return {id_: concept.gloss for id_, concept in model.concepts.items()} if model else {}

    def import_files(
        self,
        *paths: AnyPath,
        unlisted: Literal["absent", "unchecked"] = "absent",
        columns: Mapping[str, str] | None = None,
    ) -> str:
        """Add labels, annotations, detections or verdicts, as ``earmark import`` does, and say how many.

        A folder stands for the tables in it, or for the scan that was written there. The other arguments are
        those of `create`.
        """
        files = [checked_path(path, "each of paths") for path in paths]
        options = _import_options(unlisted, columns)
        scans = set(map(scan_folder_of, files))
        if not files or (scans != {None} and len(scans) > 1):
            raise SettingError("give some tables or folders of them, or else one scan")
        if scan_folder := scans.pop():
            return import_scan(self._folder, scan_folder, Progress())
        return import_files(self._folder, files, Progress(), options)

    def learn(self, **method: Any) -> RuleSet:
        """Learn rules from the labelled recordings, as ``earmark learn`` does, and return them.

        Parameters
        ----------
        **method
            Any of ``features``, ``concepts``, ``rules``, ``operator`` and ``training``, by the names that
            ``earmark methods`` lists; ``seed``; and any setting, such as ``encoder="birdnet-2.4"``,
            ``background="forest/"`` or ``call_types=3``. What is not given has its default.
        """
        return learn(self._folder, method_for(self._folder, **_choices(method)), Progress()).model.rules

    def evaluate(
        self, folds: int | None = None, group_by: str | None = None, **method: Any
    ) -> dict[str, Any]:
        """Cross-validate, and return the held-out figures that ``earmark evaluate --json`` prints.

        Parameters
        ----------
        folds
            How many parts the recordings are split into. By default, five.
        group_by
            ``folder``, or a column of the labels such as ``site``. Recordings that share it share a fold.
        **method
            As for `learn`. With none, the method of the current rules is scored.
        """
        folds = None if folds is None else checked_whole_number(folds, "folds", least=2)
        progress = Progress()
        scored = method_to_score(self._folder, _choices(method), progress)
        if group_by is None and (columns := origin_columns(self._folder)):
            progress.warn(
                f"one {columns[0]}'s recordings may be on both sides of a test, which flatters the figures; "
                f"to keep them apart, give group_by={columns[0]!r}"
            )
        grouping = "recording" if group_by is None else checked(group_by, str, "group_by", "a name")
        evaluation = evaluate(
            self._folder, scored.method, progress, folds, group_by=grouping, thresholds=scored.thresholds
        )
        return evaluation_as_json(evaluation, scored.method, scored.altered)

    def scan(
        self, source: AnyPath, out: AnyPath | None = None, *, jobs: int | None = None, store: bool = True
    ) -> ScanRows:
        """Apply the rules to a season, as ``earmark scan`` does, and return a dict for each detection.

        Parameters
        ----------
        source
            A folder of recordings or images, one such file, or a file of feature bags.
        out
            A folder to keep the tables in. With it, a scan that was stopped goes on where it was, and
            `import_files` can bring the detections into the project.
        jobs
            How many cores to use. By default, all.
        store
            Whether to keep the season's sounds in the project, where the app can search them.

        Returns
        -------
        ScanRows
            A list that ``pandas.DataFrame`` takes as it is. ``files`` and ``scores`` say what was analysed.
        """
        season = checked_path(source, "source")
        jobs = None if jobs is None else checked_whole_number(jobs, "jobs", least=1)
        model = current_model(self._folder)
        with ExitStack() as stack:
            folder = checked_path(stack.enter_context(TemporaryDirectory()) if out is None else out, "out")
            scan(
                model,
                season,
                folder,
                Progress(),
                jobs,
                channel=self._folder.setting(project_settings.CHANNEL),
                store=store_folder(self._folder) if store else None,
            )
            return read_scan_rows(folder)

    def save_model(self, path: AnyPath) -> None:
        """Write the current rules as one ``.earmark-model`` file, which the app and ``earmark scan`` take."""
        pack_model(current_model(self._folder), checked_path(path, "path"))

    def load_model(self, path: AnyPath) -> RuleSet:
        """Make the rules of a model file, or of another project, the current ones, and return them."""
        return import_model(self._folder, checked_path(path, "path"), Progress()).model.rules

    def report(self, path: AnyPath) -> None:
        """Write a report of the rules, with held-out figures and evidence, as .html, .pdf or .xlsx."""
        out = checked_path(path, "path")
        model = model_if_any(self._folder) if self._folder.runs() else current_model(self._folder)
        progress = Progress()
        export_report(self._folder, analyse(self._folder, model, progress) if model else None, out, progress)

    def relink(self, folder: AnyPath) -> str:
        """Tell the project where its recordings have moved to, and say how many were found there."""
        return relink(self._folder, checked_path(folder, "folder"), Progress())

    def __repr__(self) -> str:
        return f"Project({str(self.path)!r})"


def _import_options(unlisted: str, columns: Mapping[str, str] | None) -> ImportOptions:
    if unlisted not in ("absent", "unchecked"):
        raise SettingError(f"unlisted must be 'absent' or 'unchecked', not {unlisted!r}")
    picks = checked({} if columns is None else columns, Mapping, "columns", "a dict of headings by role")
    for role in picks.keys() - set(ROLES):
        raise SettingError(f"there is no role {role!r}; choose from: {', '.join(ROLES)}")
    return ImportOptions(
        picks={role: str(each) for role, each in picks.items()}, unlisted_absent=unlisted == "absent"
    )


def _choices(method: Mapping[str, Any]) -> dict[str, Any]:
    """Sort a call's keywords into arguments for `choose_method`, leaving out those that were not given."""
    settings = dict(method)
    steps = {step: settings.pop(step, None) for step in CATALOGUE}
    choices: dict[str, Any] = {
        step: checked(name, str, step, "a name") for step, name in steps.items() if name is not None
    }
    if (seed := settings.pop("seed", None)) is not None:
        choices["seed"] = checked_whole_number(seed, "seed", least=0)
    # To other settings None means auto.
    settings = {k: v for k, v in settings.items() if v is not None or k not in (ENCODER, "background")}
    if ENCODER in settings:
        choices.setdefault("features", ENCODER)
    return {**choices, "settings": settings} if settings else choices
