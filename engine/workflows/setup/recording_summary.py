"""What a project's recordings amount to, and which of them need a look."""

import filecmp
from collections import Counter, defaultdict
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from datetime import date

from ...core.recording import ReadStatus, Recording
from ...media.library import Library
from ...project.project_folder import ProjectFolder
from ...project.sites import NO_SITE, sites_of
from ...runtime.phrases import counted, duration, first_few
from ...runtime.progress import Progress
from ...sources import Source


@dataclass(frozen=True)
class SiteEffort:
    site: str
    files: int
    hours: float
    first: date | None
    last: date | None
    recorders: list[str]


@dataclass(frozen=True)
class RecordingSummary:
    sites: list[SiteEffort]
    sample_rates: dict[int, int]
    """How many files have each."""
    damaged: dict[str, str]
    """By path, what is wrong."""
    duplicates: list[list[str]]
    unlabelled: list[str]
    undated: list[str]
    changed: list[str]
    missing: list[str]

    def rates(self) -> str:
        return ", ".join(f"{rate / 1000:g} kHz ({count:,})" for rate, count in self.sample_rates.items())

    def problems(self) -> dict[str, list[tuple[str, str]]]:
        """Under each heading, (path, detail)."""
        return {
            "Damaged or doubtful": list(self.damaged.items()),
            "Duplicates": [
                (copy, f"the same as {first}") for first, *copies in self.duplicates for copy in copies
            ],
            "Changed since being added": [(path, "") for path in self.changed],
            "Missing": [(path, "") for path in self.missing],
            "Unlabelled": [(path, "") for path in self.unlabelled],
            "With no start time": [(path, "") for path in self.undated],
        }

    def lines(self, most: int) -> list[str]:
        lines = [
            f"{each.site}: {counted(each.files, 'file')}, {each.hours:,.2f} h"
            + f", {each.first} to {each.last}" * bool(each.first)
            + f", by {first_few(each.recorders, 3)}" * bool(each.recorders)
            for each in self.sites
        ]
        lines += [f"Sample rates: {self.rates()}"] * bool(self.sample_rates)
        for heading, found in self.problems().items():
            names = [f"{path} ({detail})" if detail else path for path, detail in found]
            lines += [f"{heading} ({len(found):,}): {first_few(names, most)}"] * bool(found)
        return lines


def summarise_project(
    project: ProjectFolder, progress: Progress, *, recheck: bool = True
) -> RecordingSummary:
    """With ``recheck``, every file is compared with its fingerprint."""
    recordings, source, marks = project.recordings(), project.source(), project.fingerprints()
    sites, zone = sites_of(project, recordings), project.time_zone()
    readable = [r for r in recordings if r.info.status is not ReadStatus.FAILED]
    audio = readable if source.audible else []
    by_site: dict[str, list[Recording]] = defaultdict(list)
    for recording in audio:
        by_site[sites.get(recording.path, NO_SITE)].append(recording)
    efforts = []
    for site, own in sorted(by_site.items()):
        days = [start.date() for r in own if (start := r.details.origin.start(zone))]
        recorders = sorted({r.details.origin.recorder for r in own} - {""})
        hours = sum(r.info.seconds for r in own) / 3600
        efforts.append(
            SiteEffort(site, len(own), hours, min(days, default=None), max(days, default=None), recorders)
        )
    now = marks
    if recheck and not source.in_one_file:
        now = source.fingerprints(list(marks), progress)
    return RecordingSummary(
        efforts,
        dict(sorted(Counter(r.info.sample_rate for r in audio).items())),
        {r.path: r.info.message for r in recordings if r.info.message},
        _duplicates([r.path for r in readable if now[r.path]], now, source.library, progress),
        [r.path for r in readable if r.labels is None and not r.details.scanned],
        [r.path for r in audio if not r.details.origin.start_time],
        [path for path, mark in now.items() if mark and marks[path] not in (None, mark)],
        [path for path, mark in now.items() if mark is None and recheck],
    )


def _duplicates(
    paths: list[str], marks: dict[str, str | None], library: Library, progress: Progress
) -> list[list[str]]:
    """A fingerprint only samples its file, so a match is confirmed byte for byte."""

    def same(first: str, second: str) -> bool:
        progress.check()
        with suppress(OSError):
            return filecmp.cmp(library.file(first), library.file(second), shallow=False)
        return True  # Bags, and the images of an IDX file, have no file each, and are fingerprinted whole.

    alike: dict[str | None, list[list[str]]] = defaultdict(list)
    for path in paths:
        groups = alike[marks[path]]
        if group := next((group for group in groups if same(group[0], path)), None):
            group.append(path)
        else:
            groups.append([path])
    return [group for groups in alike.values() for group in groups if len(group) > 1]


def summarise_recordings(recordings: Collection[Recording], source: Source) -> str:
    """Sum up a project in a line, such as ``550 recordings (39 min), 87 labels, 2 unchecked``."""
    own = [recording for recording in recordings if not recording.details.scanned]
    readable = [recording for recording in own if recording.info.status is not ReadStatus.FAILED]
    size = counted(len(readable), source.medium.unit)
    if source.audible:
        size += f" ({duration(sum(recording.info.seconds for recording in readable))})"
    labels = {label for recording in readable for label in recording.labels or ()}
    parts = [size, counted(len(labels), "label")]
    if unchecked := sum(recording.labels is None for recording in readable):
        parts.append(f"{unchecked:,} unchecked")
    if unreadable := len(own) - len(readable):
        parts.append(f"{unreadable:,} unreadable")
    if scanned := len(recordings) - len(own):
        parts.append(f"and {scanned:,} more from scans")
    return ", ".join(parts)
