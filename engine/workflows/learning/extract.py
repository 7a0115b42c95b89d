"""Turning a project's recordings into instances, on all cores and through the cache."""

import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from threadpoolctl import threadpool_limits

from ...catalogue import Method, choose_method, entries_for
from ...core.bags import Bags
from ...core.dataset import Dataset
from ...core.errors import InputError, SettingError, os_cause
from ...core.medium import Medium
from ...core.recording import FileInfo, ReadStatus, Recording
from ...instances.extractor import Extractor
from ...project.instance_cache import InstanceCache
from ...project.project_folder import ProjectFolder
from ...runtime.progress import Progress
from ...runtime.threads import available_cores, ordered_map
from ..setup.given_bags import load_given_bags
from ..setup.headers import changed_warning, fingerprint_of, report_problem

Item = TypeVar("Item")
Result = TypeVar("Result")


def map_files(
    work: Callable[[Item, int], Result], files: Sequence[Item], jobs: int | None, progress: Progress
) -> Iterator[Result]:
    """Call ``work(file, threads)`` in parallel. With fewer files than cores, each gets several."""
    jobs = jobs or available_cores()
    threads = -(-jobs // max(1, len(files)))
    with threadpool_limits(1, "blas"):
        for result in ordered_map(lambda file: work(file, threads), files, jobs):
            progress.advance()
            yield result


def suited_method(project: ProjectFolder, method: Method) -> Method:
    """Feature bags ignore a choice of features. Audio and images refuse each other's."""
    if (medium := project.medium()) is Medium.FEATURES:
        return method.for_given_features()
    if method.medium is not medium:
        suited = ", ".join(entries_for("features", medium))
        raise SettingError(
            f"the {method.features} features are for {method.medium}; for {medium}, choose from: {suited}"
        )
    return method


def method_for(project: ProjectFolder, features: str | None = None, **choices: Any) -> Method:
    """As `choose_method`, with the features that suit the project as the default."""
    features = features or next(iter(entries_for("features", project.medium())), None)
    return suited_method(project, choose_method(features, **choices))


def load_dataset(
    project: ProjectFolder, method: Method, progress: Progress, *, checked_only: bool = False
) -> Dataset:
    """Every recording is tried afresh, so one that was mended or came back is used again."""
    recordings = [
        r
        for r in project.studied_recordings()
        if r.labels is not None or not (checked_only or r.details.scanned)
    ]
    if bag_file := project.bag_file():
        return load_given_bags(project, bag_file, recordings, progress)
    library, extractor = project.library(), method.file_extractor()
    root, known = library.folder, project.fingerprints()
    if not root.exists():
        what = "images are" if method.medium is Medium.IMAGES else "audio folder is"
        raise InputError(
            root, f"the project's {what} missing; connect its drive, or relink it if it has moved"
        )
    extractor.prepare(progress)
    cache = InstanceCache(
        project.cache_folder, method.features, method.settings_of("features"), method.medium
    )
    cache_errors: list[InputError] = []

    def extract(recording: Recording, key: str, threads: int) -> tuple[Bags, FileInfo]:
        if not isinstance(extractor, Extractor):
            result = extractor.extract(library.file(recording.path), progress, threads)
        elif moments_s := _judged_moments(recording):
            result = extractor.extract_around(library.track(recording.path), moments_s)
        else:
            result = extractor.extract(library.track(recording.path), progress, threads)
        try:
            cache.put(key, *result)
        except InputError as error:
            cache_errors.append(error)
        return result

    def load(recording: Recording, threads: int) -> tuple[Recording, str | None, Bags | None]:
        path = library.file(recording.path)
        try:
            mark = fingerprint_of(path, method.medium)
            # The fingerprint only samples the file, so alone it could mistake one file for another.
            key = f"{recording.id}-{mark}-{(root if root.is_file() else path).stat().st_mtime_ns:x}"
            if (part := (library.channel, _judged_moments(recording))) != (0, []):
                key += f"-{zlib.crc32(repr(part).encode()):x}"
            bags, info = cache.get(key) or extract(recording, key, threads)
        except (OSError, InputError) as error:
            cause = error.cause if isinstance(error, InputError) else f"cannot be opened: {os_cause(error)}"
            return replace(recording, info=FileInfo(ReadStatus.FAILED, message=cause)), None, None
        return replace(recording, info=info), mark, bags

    progress.stage(f"Finding {method.medium.parts}", len(recordings))
    loaded = list(map_files(load, recordings, None, progress))
    usable = [(r, bags, mark) for r, mark, bags in loaded if bags is not None and mark is not None]
    if loaded and not usable:
        first = loaded[0][0]
        raise InputError(
            root, f"none of the {method.medium.unit}s can be analysed; {first.path}: {first.info.message}"
        )
    for recording, _, _ in loaded:
        report_problem(recording.path, recording.info, progress)
    if cache_errors:
        progress.warn(f"the cache is not being kept: {cache_errors[0]}")
    if changed := [r.path for r, _, mark in usable if known[r.path] not in (None, mark)]:
        progress.warn(f"{changed_warning(changed)} Reload the recordings to accept them as they are.")
    # A changed file keeps its old fingerprint, and so its warning, until it is reloaded.
    revised = [
        (new.path, known[new.path] or mark, new.info)
        for old, (new, mark, _) in zip(recordings, loaded, strict=True)
        # A season's drive is often away, which must not wipe out how long its files were.
        if new != old and (mark or not old.details.scanned)
    ]
    if revised:
        try:
            project.put_recordings(revised)
        except InputError as error:
            progress.warn(str(error))
    channel = f"-{library.channel}" * bool(library.channel)
    return Dataset(
        tuple(u[0] for u in usable), tuple(u[1] for u in usable), tuple(u[2] + channel for u in usable)
    )


def _judged_moments(recording: Recording) -> list[float]:
    """Where a scanned recording is measured, unless something was said of the whole of it.

    The features of a few hundred reviewed hours would not fit in memory.
    """
    timed = [each for each in recording.annotations if each.label]
    listed = (
        recording.complete or recording.exceptions or set(recording.labels or ()) - set(recording.implied)
    )
    return [] if listed or not recording.details.scanned else sorted({a.box.middle_s for a in timed})
