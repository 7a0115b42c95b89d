"""What a project remembers of its searches for a species in a season."""

import os
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, NamedTuple

from ..catalogue import Method, choose_method
from ..core.errors import SettingError
from ..core.recording import PRESENT
from ..core.species import label_order, resolve_label
from ..core.stored_paths import stored_path
from ..runtime.phrases import first_few
from . import settings
from .database import transaction
from .edit import Edit
from .project_folder import DATABASE, ProjectFolder


class Round(NamedTuple):
    """The state of a search after one learning."""

    confirmed: int
    rejected: int
    change: float
    """The recordings that were gained or lost, as a share of those with a detection before or after."""


@dataclass(frozen=True)
class SpeciesSearch:
    """The search for one label in one folder of recordings."""

    label: str
    season: Path
    """Where the folder is now."""
    choices: dict[str, Any]
    """The fields of `method`."""
    learnt: bool = False
    """Whether rules have been learnt since the examples were given."""
    finished: bool = False
    """Whether the whole season has been read and searched."""
    rounds: tuple[Round, ...] = ()

    @property
    def method(self) -> Method:
        """How the season is read, and the label learnt."""
        return choose_method(**self.choices)


def searches(project: ProjectFolder) -> dict[str, SpeciesSearch]:
    """Return a project's searches by label, in alphabetical order."""
    stored = project.setting(settings.SPECIES_SEARCHES)
    if not stored:
        return {}
    folders = _folders(project)  # These follow a season that has been relinked.
    return {
        label: SpeciesSearch(
            label,
            _season_folder(stored[label], folders),
            stored[label]["method"],
            learnt=stored[label].get("learnt", False),
            finished=stored[label].get("finished", False),
            rounds=tuple(Round(*each) for each in stored[label].get("rounds", ())),
        )
        for label in sorted(stored, key=label_order)
    }


def search_for(project: ProjectFolder, label: str) -> SpeciesSearch:
    """Return the search for a label or a species' name, or raise `SettingError` if there is none."""
    known = searches(project)
    label = resolve_label(label, project.species())
    if label not in known:
        advice = f"choose from: {first_few(list(known))}" if known else "start one with examples and a season"
        raise SettingError(f"there is no search for {label!r}; {advice}")
    return known[label]


def put_search(project: ProjectFolder, edit: Edit, label: str, season: Path, method: Method) -> None:
    """Start a label's search afresh, within an edit."""
    entry = {"season": str(season.resolve()), "method": asdict(method)}
    edit.set_setting(settings.SPECIES_SEARCHES, project.setting(settings.SPECIES_SEARCHES) | {label: entry})


def note_progress(project: ProjectFolder, label: str, **fields: Any) -> None:
    """Store some fields of a `SpeciesSearch`, outside the history, and its season's name if it has one."""
    stored = project.setting(settings.SPECIES_SEARCHES)
    if label in stored:
        entry = stored[label] | fields
        for name, folder in _folders(project).items():
            if os.path.realpath(folder) == entry["season"]:
                entry["scanned"] = name
        if entry != stored[label]:
            project.set_setting(settings.SPECIES_SEARCHES, stored | {label: entry})


def example_recordings(project: ProjectFolder, label: str) -> set[int]:
    """Return the ids of the recordings that are listed as having a label, and of their identical copies."""
    with transaction(project.folder / DATABASE) as database:
        rows = database.execute(
            """WITH listed AS (
                   SELECT sources.id, fingerprint FROM sources JOIN source_labels ON source = sources.id
                   JOIN labels ON labels.id = label WHERE name = ? AND state = ?)
               SELECT id FROM sources
               WHERE id IN (SELECT id FROM listed) OR fingerprint IN (SELECT fingerprint FROM listed)""",
            (label, PRESENT),
        )
        return {id_ for (id_,) in rows}


def _folders(project: ProjectFolder) -> dict[str, Path]:
    """Return where a project's folders are now, by name. Its own has the empty name."""
    library = project.library()
    return {"": library.folder, **dict(library.scanned)}


def _season_folder(search: dict[str, Any], folders: dict[str, Path]) -> Path:
    """Return where a stored search's season is now, or where it was if the project does not know it."""
    return folders[search["scanned"]] if search.get("scanned") in folders else stored_path(search["season"])
