"""Using one project's model in another."""

from dataclasses import replace
from pathlib import Path

from ...core.errors import InputError
from ...model import IMPORTED
from ...project.models import add_model, open_model
from ...project.project_folder import ProjectFolder
from ...runtime.atomic_files import printable
from ...runtime.progress import Progress
from .analysis import Analysis, analyse


def import_model(project: ProjectFolder, path: Path, progress: Progress) -> Analysis:
    """Make the model in a file or another project the current one, and return its analysis.

    It is saved only once it has been shown to run. The one before can be restored.
    """
    model = open_model(path)
    medium = project.source().medium
    if model.method.medium is not medium:
        raise InputError(path, f"is a model for {model.method.medium}, but the project holds {medium}")
    analysis = analyse(project, replace(model, altered=dict.fromkeys(model.labels, IMPORTED)), progress)
    digest = analysis.dataset.digest
    return analysis.with_model(add_model(project, analysis.model, f"Imported {printable(path.name)}", digest))
