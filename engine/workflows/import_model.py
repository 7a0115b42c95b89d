"""Using one project's model in another."""

from dataclasses import replace
from pathlib import Path

from ..core.errors import InputError
from ..core.files import printable
from ..core.progress import Progress
from ..model import IMPORTED
from ..project.store import Project
from .analysis import Analysis, analyse
from .models import add_model, open_model


def import_model(project: Project, path: Path, progress: Progress) -> Analysis:
    """It becomes the current model, once it has been shown to run. The one before can be restored."""
    model = open_model(path)
    if model.method.medium is not project.medium():
        raise InputError(
            path, f"is a model for {model.method.medium}, but the project holds {project.medium()}"
        )
    analysis = analyse(project, replace(model, altered=dict.fromkeys(model.labels, IMPORTED)), progress)
    digest = analysis.dataset.checked().digest()
    return replace(
        analysis, model=add_model(project, analysis.model, f"Imported {printable(path.name)}", digest)
    )
