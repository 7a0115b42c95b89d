"""Every setting that a project stores, with its type and default. The values are kept as JSON."""

from dataclasses import asdict, dataclass
from typing import Any, Generic, TypeVar

from ..catalogue import Method

Value = TypeVar("Value")

Place = dict[str, str]
"""A folder's ``relative`` and ``absolute`` paths."""


@dataclass(frozen=True)
class ProjectSetting(Generic[Value]):
    """The name under which a setting is stored, which must never change, and its value until it is set."""

    key: str
    default: Value


# Where the data is, and how it is read.
MEDIUM = ProjectSetting[str]("medium", "audio")
SOURCE_FOLDER = ProjectSetting[Place]("audio_folder", {})
"""The folder of recordings or images, the IDX file, or the folder that holds the `BAG_FILE`."""
SCANNED_FOLDERS = ProjectSetting[dict[str, Place]]("scanned_folders", {})
"""Each scanned folder, by the name, such as ``[season]``, that its recordings' paths start with."""
BAG_FILE = ProjectSetting[str | None]("bag_file", None)
EMPTY_BAGS = ProjectSetting[list[str]]("empty_bags", [])
CHANNEL = ProjectSetting[int]("channel", 0)
"""Counted from 1, or 0 for the mean of all."""
TIME_ZONE = ProjectSetting[str]("time_zone", "")
COLUMNS = ProjectSetting[dict[str, dict[str, str]]]("columns", {})
"""The further columns of the label tables, such as a site: by heading, and then by recording path."""
FILES_REVISION = ProjectSetting[int]("files_revision", 0)
"""Counts the times that files were added or found to have changed, which the history does not record."""

# Annotating.
OWN_COLUMNS = ProjectSetting[list[str]]("own_columns", [])
"""The headings of the columns that a person has added to the selection table, in order."""

# Learning and scoring.
CURRENT_MODEL = ProjectSetting[int | None]("model", None)
NEXT_METHOD = ProjectSetting[dict[str, Any] | None]("method", None)
"""The fields of a `Method`, and ``after_model``: the model that was current when they were set."""
GROUP_BY = ProjectSetting[str]("group_by", "recording")
"""What the last cross-validation kept on one side of a test."""
GROUP_BY_CHOSEN = ProjectSetting[bool | None]("group_by_chosen", None)
"""Whether the user chose that. Projects from before this setting have None."""
BACKGROUNDS = ProjectSetting[dict[str, list[str]]]("backgrounds", {})
"""For each folder of background audio, its digest and its summary when it was last read."""
BACKGROUND_FILES = ProjectSetting[dict[str, dict[str, Any]]]("background_files", {})
"""For each, how many ``files`` it had and the fingerprints of ``some``, by which it is known if it moves."""
MOVED_BACKGROUNDS = ProjectSetting[dict[str, str]]("moved_backgrounds", {})
"""Where each that has been relinked is now."""

# A season.
STORE_FOLDER = ProjectSetting[str]("store_folder", "")
"""Where the sounds of its seasons are kept, if not in the project's cache."""
SPECIES_SEARCHES = ProjectSetting[dict[str, dict[str, Any]]]("species_searches", {})
"""By label, what Find a species knows of the search for it."""
VALIDATIONS = ProjectSetting[dict[str, dict[str, Any]]]("validations", {})
"""By label, the samples that were drawn to validate its detections."""

# The built-in examples.
IS_EXAMPLE = ProjectSetting[bool]("example", False)
IS_SYNTHETIC = ProjectSetting[bool]("synthetic", False)

# What the window remembers.
SINGLE_FILE = ProjectSetting[bool]("single_file", False)
"""Whether the app made the project, out of sight, for one audio file that was opened alone."""
LAST_VIEW = ProjectSetting[dict[str, Any]]("view", {})
LAST_SCAN = ProjectSetting[dict[str, Any]]("scan", {})
LAST_REPORT = ProjectSetting[dict[str, Any]]("report", {})
"""The ``labels`` of the last report, or None if it had all, and the ``suffix`` of its format."""


def stored_method(method: Method, after_model: int | None) -> dict[str, Any]:
    """Return the value of `NEXT_METHOD` for a method that is chosen while some model is current."""
    return {"after_model": after_model, **asdict(method)}
