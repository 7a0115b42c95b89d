"""Removing the detections of one import or scan."""

from ...core.detections import DetectionRun
from ...project.detection_store import remove_run
from ...project.project_folder import ProjectFolder


def discard_run(project: ProjectFolder, run: DetectionRun) -> None:
    """Remove a run's detections from the project, as an edit that can be undone.

    The verdicts that were given on its detections stay.
    """
    with project.editing(f"Removed the detections of {run.name}") as edit:
        remove_run(edit, run.id)
