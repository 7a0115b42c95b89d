"""The settings that a project will be learnt with next."""

from dataclasses import asdict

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
    old, new = (
        {**asdict(its), **its.settings, "settings": None} for its in (next_method(project, model), method)
    )
    changed = [f"{key} = {setting_text(value)}" for key, value in new.items() if old.get(key, value) != value]
    if changed:
        saved = stored_method(method, after_model=project.setting(settings.CURRENT_MODEL))
        with project.editing(f"Changed the settings: {', '.join(changed)}") as edit:
            edit.set_setting(settings.NEXT_METHOD, saved)
