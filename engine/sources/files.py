"""What audio and images share: each example is a file whose instances an extractor finds."""

import zlib
from abc import abstractmethod
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

from threadpoolctl import threadpool_limits

from ..catalogue import Method
from ..core.bags import Bags
from ..core.errors import Cancelled, EarmarkError, InputError, os_cause
from ..core.origin import origin_from_name
from ..core.recording import FileHeader, FileInfo, ReadStatus, Recording
from ..formats.tables.cell_kinds import is_media_name
from ..formats.tables.text import read_start
from ..runtime.atomic_files import printable
from ..runtime.progress import Progress
from ..runtime.threads import available_cores, ordered_map
from .instance_cache import InstanceCache
from .problems import failure_cause, report_problem
from .source import FirstLook, Loaded, Source, SpeciesLists

Extract = Callable[[Recording, int], tuple[Bags, FileInfo]]
"""Finds one recording's instances, on so many threads."""


@dataclass(frozen=True)
class FileSource(Source):
    """A folder tree of files. They are read on all cores, and their instances are cached."""

    files_word: ClassVar[str]
    """What its files are called in a message."""
    missing_message: ClassVar[str]
    """What to say when the folder has gone."""

    @property
    def finding_stage(self) -> str:
        """What the wait for `load` is called."""
        return f"Finding {self.medium.parts}"

    @abstractmethod
    def fingerprint(self, path: str) -> str:
        """Return a digest that recognises a file after it is copied or renamed."""

    @abstractmethod
    def read_header(self, path: str) -> FileHeader:
        """Take a quick look at one file. If it cannot be read, the header's status says so."""

    @abstractmethod
    def _find_files(self, progress: Progress) -> list[str]:
        """List the files of its kind, or raise `InputError` if there are none."""

    @abstractmethod
    def _prepare_extraction(self, method: Method, progress: Progress) -> Extract:
        """Build the method's extractor, so that something missing is not blamed on each file."""

    def with_origin(self, header: FileHeader) -> FileHeader:
        """Return a header with when and by which recorder its file was made, as read now, and any doubts."""
        return header

    def _own_lists(self, paths: list[str], labels: Path | None) -> SpeciesLists | None:
        """Return the labels, if they come in a layout that belongs to this kind of file."""
        return None

    def _part_wanted(self, recording: Recording) -> object | None:
        """Say which part of the file is analysed, or None for all of it. The cache keeps parts apart."""
        return None

    def list_paths(self, progress: Progress) -> list[str]:
        if self.place.is_file() and is_media_name(self.place.name):
            raise InputError(self.place, "is a single file; give the folder that holds it")
        return self._find_files(progress)

    def first_look(self, paths: list[str] | None, labels: Path | None, progress: Progress) -> FirstLook:
        paths = self.storable_paths(progress, paths)
        if labels:
            read_start(labels)  # A mistyped name should not cost a wait for the headers.
        headers = self.read_headers(paths, progress)
        if all(header.info.status is ReadStatus.FAILED for header in headers):
            example = f"; {headers[0].path} {headers[0].info.message}" if headers else ""
            raise InputError(self.place, f"none of its {self.files_word} can be read{example}")
        return FirstLook(self, headers, self._own_lists(paths, labels))

    def storable_paths(self, progress: Progress, listed: list[str] | None = None) -> list[str]:
        """List the files, and warn of those whose names a database cannot hold."""
        progress.stage(f"Finding {self.medium.unit}s")
        paths = []
        for path in listed or self.list_paths(progress):
            if printable(path) == path:
                paths.append(path)
            else:
                progress.warn(f"{printable(path)}: skipped: its name is not valid UTF-8; rename it")
        return paths

    def read_headers(self, paths: Sequence[str], progress: Progress) -> list[FileHeader]:
        """Take a quick look at each file, and warn of whatever is wrong with it."""

        def read(path: str) -> FileHeader:
            try:
                return self.read_header(path)
            except Exception as error:
                return FileHeader(path, None, _failed(failure_cause(error)), origin_from_name(path))

        progress.stage(f"Checking {self.medium.unit}s", len(paths))
        headers = []
        for header in ordered_map(read, paths):
            headers.append(header)
            report_problem(header.path, header.info, progress)
            progress.advance()
        return headers

    def fingerprints(self, paths: Sequence[str], progress: Progress) -> dict[str, str | None]:
        def read(path: str) -> str | None:
            progress.advance()
            with suppress(OSError, InputError):
                return self.fingerprint(path)
            return None

        progress.stage("Comparing files", len(paths))
        return dict(zip(paths, ordered_map(read, paths), strict=True))

    def stamp(self, path: str, fingerprint: str) -> str:
        """Return text that changes whenever a file does.

        The fingerprint only samples the file, so the time of its last change goes with it.
        """
        holder = self.place if self.place.is_file() else self.library.file(path)
        return f"{fingerprint}-{holder.stat().st_mtime_ns:x}"

    def load(
        self, recordings: Sequence[Recording], method: Method, cache: InstanceCache, progress: Progress
    ) -> list[Loaded]:
        if not self.place.exists():
            raise InputError(
                self.place, f"{self.missing_message}; connect its drive, or relink it if it has moved"
            )
        extract = self._prepare_extraction(method, progress)
        cores = available_cores()
        threads_each = -(-cores // max(1, len(recordings)))

        def load_one(recording: Recording) -> Loaded:
            try:
                fingerprint = self.fingerprint(recording.path)
                version = self.stamp(recording.path, fingerprint)
                if (part := self._part_wanted(recording)) is not None:
                    version += f"-{zlib.crc32(repr(part).encode()):x}"
                found = cache.get(recording.id, version)
                if found is None:
                    found = extract(recording, threads_each)
                    cache.put(recording.id, version, *found)
            except OSError as error:
                return Loaded(_failed(f"cannot be opened: {os_cause(error)}"))
            except Exception as error:
                if stops_every_file(error):
                    raise
                return Loaded(_failed(failure_cause(error)))
            bags, info = found
            return Loaded(info, fingerprint, bags)

        progress.stage(self.finding_stage, len(recordings))
        loaded = []
        with threadpool_limits(1, "blas"):
            for result in ordered_map(load_one, recordings, cores):
                loaded.append(result)
                progress.advance()
        return loaded


def stops_every_file(error: Exception) -> bool:
    """Tell a cancellation or a wrong setting from the trouble of one file."""
    return isinstance(error, Cancelled | EarmarkError) and not isinstance(error, InputError)


def _failed(cause: str) -> FileInfo:
    return FileInfo(ReadStatus.FAILED, message=cause)
