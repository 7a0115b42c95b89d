"""Starting a project, and keeping track of its recordings.

The window and the command line call only the names that are listed here.
"""

from .create import ProjectSetup, create_project, reload_recordings, start_project
from .example import BIRDS, DIGITS, create_named_example
from .example_season import ExampleSeason, prepare_example_season
from .recording_settings import MOST_CHANNELS, set_recording_settings
from .recording_summary import RecordingSummary, summarise_project, summarise_recordings
from .relinking import relink
from .single_files import (
    check_recording,
    import_single_files,
    keep_as_project,
    names_a_recording,
    open_single_file,
    single_file_of,
)

__all__ = [
    "BIRDS",
    "DIGITS",
    "MOST_CHANNELS",
    "ExampleSeason",
    "ProjectSetup",
    "RecordingSummary",
    "check_recording",
    "create_named_example",
    "create_project",
    "import_single_files",
    "keep_as_project",
    "names_a_recording",
    "open_single_file",
    "prepare_example_season",
    "relink",
    "reload_recordings",
    "set_recording_settings",
    "single_file_of",
    "start_project",
    "summarise_project",
    "summarise_recordings",
]
