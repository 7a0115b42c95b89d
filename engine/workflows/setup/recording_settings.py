"""How a project's recordings are heard and timed."""

from ...core.errors import SettingError
from ...core.origin import time_zone
from ...project.project_folder import ProjectFolder

MOST_CHANNELS = 1024


def checked_settings(channel: int | None, zone: str | None) -> dict[str, object]:
    """Those that are given. Channel 0 is the mean of all, and an empty zone is none."""
    if channel is not None and not 0 <= channel <= MOST_CHANNELS:
        raise SettingError(f"the channel must be from 1 to {MOST_CHANNELS}, or 0 for the mean of all")
    given = {"channel": channel, "time_zone": zone and str(time_zone(zone) or "")}
    return {key: value for key, value in given.items() if value is not None}


def set_recording_settings(project: ProjectFolder, channel: int | None, zone: str | None) -> None:
    new = {
        key: value
        for key, value in checked_settings(channel, zone).items()
        if (value or None) != (project.setting(key) or None)
    }
    words = [f"the {key.replace('_', ' ')} to {value or 'none'}" for key, value in new.items()]
    with project.editing(f"Set {' and '.join(words)}") as edit:
        for key, value in new.items():
            edit.set_setting(key, value)
