"""The licences of everything in the frozen app, found from the files that really went into it."""

import csv
import os
import platform
import re
import subprocess
import sys
import sysconfig
from collections.abc import Iterable
from dataclasses import dataclass
from importlib.metadata import Distribution, distribution, distributions
from pathlib import Path

from contents import MICROSOFT_RUNTIME, Entry, is_system_library
from product import NAME, PACKAGING, ROOT, VERSION, WORK

_LICENCE_FILE = re.compile(r"licen[cs]|copying|copyright|notice", re.IGNORECASE)
_CODE = (".py", ".pyc", ".pyi")
_OMITTED_BY_WHEELS = {
    "pyside6-essentials": ("qt.txt", "LGPL-3.0.txt", "GPL-3.0.txt", "Apache-2.0.txt", "icu.txt"),
    "shiboken6": ("LGPL-3.0.txt",),
    "soundfile": ("libsndfile.txt",),
}
"""The files in licences/ that a package needs, beside any of its own."""
_RULE = "=" * 100


@dataclass(frozen=True)
class Component:
    """Something that the app carries, with the texts that must go with it."""

    title: str
    source: str
    """Where its source code can be had."""
    texts: tuple[Path, ...]


_FONTS = Component("DejaVu fonts", "https://dejavu-fonts.github.io/", (ROOT / "resources/fonts/LICENSE.txt",))


def write_notices(entries: Iterable[Entry], path: Path) -> Path:
    """Write the notices for these files, and return the path. A file of unknown origin stops the build."""
    sources = {source for _, source, kind in entries if kind != "SYMLINK" and source not in (None, "-")}
    path.write_text(_page(components_of(sources)), encoding="utf-8")
    return path


def components_of(sources: Iterable[str]) -> list[Component]:
    """Return the components that these files belong to, by title."""
    owners = {file: package for package in distributions() for file in _installed_files(package)}
    packages: set[Distribution] = set()
    components = {_python(), _FONTS}
    for source in sources:
        if package := owners.get(os.path.normcase(os.path.realpath(source))):
            packages.add(package)
        elif MICROSOFT_RUNTIME.fullmatch(Path(source).name):
            components.add(Component("Microsoft Visual C++ runtime", "", _kept("microsoft.txt")))
        elif is_system_library(source):
            components.add(_system_package(source))
        elif not _is_ours_or_pythons(Path(source)):
            raise SystemExit(f"{source} belongs to no package, so its licence is unknown")
    components.update(_package(package) for package in packages if package.name != NAME.lower())
    return sorted(components, key=lambda component: component.title.casefold())


def _installed_files(package: Distribution) -> list[str]:
    """Return the paths in a package's record, as text, since there are tens of thousands in all."""
    site = os.path.realpath(str(package.locate_file("")))
    rows = csv.reader((package.read_text("RECORD") or "").splitlines())
    return [os.path.normcase(f"{site}/{row[0]}") for row in rows if row]


def _kept(*names: str) -> tuple[Path, ...]:
    return tuple(PACKAGING / "licences" / name for name in names)


def _is_ours_or_pythons(path: Path) -> bool:
    site = Path(str(distribution(NAME).locate_file("")))
    if path.is_relative_to(site) and path.relative_to(site).parts[0].startswith("earmark"):
        return True
    folders = (Path(sys.base_prefix).resolve(), PACKAGING, WORK / "pyinstaller")
    return "site-packages" not in path.parts and any(map(path.resolve().is_relative_to, folders))


def _python() -> Component:
    folders = (Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix))
    own = [path for folder in folders for path in folder.glob("LICENSE*.txt")]
    if not own:
        raise SystemExit(f"the Python in {sys.base_prefix} has no LICENSE.txt; build with another")
    texts = (own[0], *_kept("python.txt", "Apache-2.0.txt"))
    return Component(f"Python {platform.python_version()}", "https://www.python.org/downloads/source/", texts)


def _package(package: Distribution) -> Component:
    name = re.sub(r"[-_.]+", "-", package.name).lower()
    own = [
        Path(file.locate())
        for file in package.files or ()
        if _LICENCE_FILE.search(file.name) or "licenses" in file.parts[:2]
        if file.suffix not in _CODE and not file.name.startswith("DarkGarden")  # A font that is left out.
    ]
    texts = (*sorted(own), *_kept(*_OMITTED_BY_WHEELS.get(name, ())))
    if not texts:
        raise SystemExit(f"{name} comes with no licence; put its text in packaging/licences/ and list it")
    return Component(f"{package.name} {package.version}", f"https://pypi.org/project/{name}/", texts)


def _system_package(source: str) -> Component:
    """Return the Debian or Ubuntu package that a shared library was installed by."""
    library = Path(source).resolve()
    try:
        query = ["dpkg-query", "--search", f"*/{library.parent.name}/{library.name}"]
        name = subprocess.run(query, capture_output=True, text=True, check=True).stdout.partition(":")[0]
    except (OSError, subprocess.CalledProcessError) as error:
        raise SystemExit(f"dpkg does not know {source}; build on Debian or Ubuntu") from error
    system = platform.freedesktop_os_release()["PRETTY_NAME"]
    return Component(name, f"the source packages of {system}", (Path("/usr/share/doc", name, "copyright"),))


def _page(components: list[Component]) -> str:
    """Return the list of components and then their texts. A long text that comes again is referred to."""
    lines = [f"{NAME} {VERSION} carries the following, each under its own licence, which is given below.", ""]
    lines += [f"  {component.title}" for component in components]
    first_given: dict[str, str] = {}
    for component in components:
        lines += ["", _RULE, component.title]
        lines += [f"Source: {component.source}", _RULE] if component.source else [_RULE]
        for path in component.texts:
            text = path.read_text(encoding="utf-8", errors="replace").replace("\f", "").strip("\n")
            words = " ".join(text.split())
            if words in first_given and len(words) > 3000:
                text = f"The same as {first_given[words]}, above."
            first_given.setdefault(words, f"{path.name} of {component.title}")
            lines += ["", f"--- {path.name} ---", "", text]
    return "\n".join(lines) + "\n"
