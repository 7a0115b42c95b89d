"""``earmark settings``: show or change a project's channel and time zone."""

from pathlib import Path

import click

from ..options import channel_option, project_argument, time_zone_option


@click.command("settings")
@project_argument
@channel_option
@time_zone_option
def command(project: Path, channel: int | None, time_zone: str | None) -> None:
    """Show or change a project's channel and time zone."""
    from ...engine.project import settings
    from ...engine.project.project_folder import ProjectFolder
    from ...engine.workflows.setup import set_recording_settings

    opened = ProjectFolder.open(project)
    if channel is not None or time_zone is not None:
        set_recording_settings(opened, channel, time_zone)
    click.echo(f"Channel: {opened.setting(settings.CHANNEL) or 'the mean of all'}")
    click.echo(f"Time zone: {opened.setting(settings.TIME_ZONE) or 'none; times are shown as recorded'}")
