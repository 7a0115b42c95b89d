"""The settings that a project will be learnt with next."""

from contextlib import suppress
from dataclasses import asdict

from ...catalogue import Method, choose_method
from ...core.errors import EarmarkError
from ...model import Model
from ...parameters.setting import spell
from ...project.project_folder import ProjectFolder
from .extract import method_for


def next_method(project: ProjectFolder, model: Model | None) -> Method:
    """As last set, unless another model has become the current one since."""
    saved = project.setting("method")
    if saved and saved.pop("after_model") == project.setting("model"):
        with suppress(EarmarkError):
            return choose_method(**saved)
    return model.method if model else method_for(project)


def set_next_method(project: ProjectFolder, model: Model | None, method: Method) -> None:
    old, new = (
        {**asdict(its), **its.settings, "settings": None} for its in (next_method(project, model), method)
    )
    changed = [f"{key} = {spell(value)}" for key, value in new.items() if old.get(key, value) != value]
    if changed:
        saved = {"after_model": project.setting("model"), **asdict(method)}
        with project.editing(f"Changed the settings: {', '.join(changed)}") as edit:
            edit.set_setting("method", saved)
