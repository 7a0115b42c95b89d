"""The channel that a project listens to, and the time zone that it shows."""

from typing import Any

from ...core.errors import SettingError
from ...core.origin import time_zone
from ...project import settings
from ...project.project_folder import ProjectFolder
from ...project.settings import ProjectSetting

MOST_CHANNELS = 1024


def checked_settings(channel: int | None, zone: str | None) -> dict[ProjectSetting[Any], object]:
    """Check and return the settings that are given. Channel 0 is the mean of all; an empty zone, none."""
    given: dict[ProjectSetting[Any], object] = {}
    if channel is not None:
        if not 0 <= channel <= MOST_CHANNELS:
            raise SettingError(f"the channel must be from 1 to {MOST_CHANNELS}, or 0 for the mean of all")
        given[settings.CHANNEL] = channel
    if zone is not None:
        given[settings.TIME_ZONE] = str(time_zone(zone) or "")
    return given


def set_recording_settings(project: ProjectFolder, channel: int | None, zone: str | None) -> None:
    """Change the project's channel, its time zone or both, as one edit. None leaves either as it is."""
    given = checked_settings(channel, zone)
    changed = {setting: value for setting, value in given.items() if value != project.setting(setting)}
    phrases = [
        f"the {setting.key.replace('_', ' ')} to {value or 'none'}" for setting, value in changed.items()
    ]
    with project.editing(f"Set {' and '.join(phrases)}") as edit:
        for setting, value in changed.items():
            edit.set_setting(setting, value)
