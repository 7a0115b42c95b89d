"""Checks that uv.lock has a wheel of every package for each system and Python that the README names.

`uv sync --dry-run` would pass a package that has only source code, which a user with no compiler cannot
install, and it needs each Python to be at hand. This reads the lock alone.
"""

import subprocess
import sys
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from packaging import tags
from packaging.requirements import Requirement
from packaging.utils import parse_wheel_filename

CHECKOUT = Path(__file__).parents[1]
PYTHONS = ((3, 11), (3, 12), (3, 13), (3, 14))


class System(NamedTuple):
    """A kind of computer: the values that requirements' markers see there, and the wheels that it takes."""

    name: str
    sys_platform: str
    platform_system: str
    platform_machine: str
    wheel_platforms: list[str]


_GLIBC_2_34 = [*(f"manylinux_2_{minor}_x86_64" for minor in range(5, 35)), "manylinux2014_x86_64"]
SYSTEMS = (
    System("Windows", "win32", "Windows", "AMD64", ["win_amd64"]),
    System("macOS 13 on Apple silicon", "darwin", "Darwin", "arm64", [*tags.mac_platforms((13, 0), "arm64")]),
    System("macOS 13 on Intel", "darwin", "Darwin", "x86_64", [*tags.mac_platforms((13, 0), "x86_64")]),
    System("Linux", "linux", "Linux", "x86_64", [*_GLIBC_2_34, "manylinux1_x86_64"]),
)
KNOWN_GAPS = {("onnxruntime", "macOS 13 on Apple silicon", (3, 14))}
"""What has no wheel in any release, but has for macOS 14, so that no marker can leave it out."""


def locked_requirements() -> list[Requirement]:
    """Return what `uv run` and the installers install, with every extra, each under its marker."""
    export = ["uv", "export", "--frozen", "--all-extras", "--group", "packaging", "--no-emit-project"]
    plain = ["--no-hashes", "--no-annotate", "--no-header"]
    lines = subprocess.run([*export, *plain], cwd=CHECKOUT, check=True, stdout=subprocess.PIPE, text=True)
    return [Requirement(line) for line in lines.stdout.splitlines()]


def locked_wheels() -> dict[str, set[tags.Tag]]:
    """Return the tags of the wheels of each ``name==version`` in the lock."""
    packages = tomllib.loads((CHECKOUT / "uv.lock").read_text("utf-8"))["package"]
    return {
        f"{package['name']}=={package['version']}": {
            tag
            for wheel in package.get("wheels", ())
            for tag in parse_wheel_filename(unquote(wheel["url"].rpartition("/")[2]))[3]
        }
        for package in packages
    }


def gaps() -> Iterator[str]:
    """Yield a line for each package that some system and Python needs, and has no wheel of."""
    requirements, wheels = locked_requirements(), locked_wheels()
    for system in SYSTEMS:
        for major, minor in PYTHONS:
            interpreter = f"cp{major}{minor}"
            accepted = {
                *tags.cpython_tags((major, minor), [interpreter], system.wheel_platforms),
                *tags.compatible_tags((major, minor), interpreter, system.wheel_platforms),
            }
            environment = {
                "sys_platform": system.sys_platform,
                "platform_system": system.platform_system,
                "platform_machine": system.platform_machine,
                "os_name": "nt" if system.sys_platform == "win32" else "posix",
                "python_version": f"{major}.{minor}",
                "python_full_version": f"{major}.{minor}.0",
            }
            for requirement in requirements:
                pin = f"{requirement.name}{requirement.specifier}"
                is_needed = requirement.marker is None or requirement.marker.evaluate(environment)
                is_known = (requirement.name, system.name, (major, minor)) in KNOWN_GAPS
                if is_needed and not is_known and not wheels[pin] & accepted:
                    yield f"{pin} has no wheel for {system.name} with Python {major}.{minor}"


if __name__ == "__main__":
    sys.exit("\n".join(gaps()) or None)
