"""The settings that a project will be learnt with next."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from ...catalogue import Method
from ...model import Model
from ...parameters.setting import setting_text
from ...project import settings
from ...project.models import chosen_method
from ...project.project_folder import ProjectFolder
from ...project.settings import stored_method
from .find_instances import method_for


def next_method(project: ProjectFolder, model: Model | None) -> Method:
    """Return the method that Learn would use: as the user set it, else the model's, else the default."""
    return chosen_method(project) or (model.method if model else method_for(project))


def set_next_method(project: ProjectFolder, model: Model | None, method: Method) -> None:
    """Set the method that Learn will use, as one edit, if it differs from `next_method`."""
    old = _choices(next_method(project, model))
    new = _choices(method)
    changed = [
        f"{key} = {setting_text(value) or 'none'}"
        for key, value in new.items()
        if old.get(key, value) != value
    ]
    if changed:
        saved = stored_method(method, after_model=project.setting(settings.CURRENT_MODEL))
        with project.editing(f"Changed the settings: {', '.join(changed)}") as edit:
            edit.set_setting(settings.NEXT_METHOD, saved)


def set_background(project: ProjectFolder, model: Model | None, folder: Path | None) -> None:
    """Set the folder of background audio that Learn will use, or with None, use none."""
    set_next_method(project, model, next_method(project, model).changed({"background": str(folder or "")}))


def _choices(method: Method) -> dict[str, Any]:
    """Return a method's fields and its settings in one flat dict, for comparing."""
    return {**asdict(method), **method.settings, "settings": None}
