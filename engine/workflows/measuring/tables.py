"""The boxes of an annotation table, each with the audio that it is in, with no project."""

from collections.abc import Mapping
from pathlib import Path

from ...core.box import Box
from ...core.errors import InputError
from ...formats.annotations.mark import Mark, MarkFile
from ...formats.annotations.naming import recording_for
from ...formats.annotations.review_sheet import ReviewSheet
from ...formats.reading import FileReading, read_any
from ...formats.tables.file_names import FileIndex, NoMatch
from ...formats.tables.table import ColumnPicks
from ...media.decoding.audio import AudioFile, probe
from ...media.folders import find_audio
from ...media.library import track_of
from ...runtime.progress import Progress
from .listing import BoxList, ListedBox


def table_boxes(
    audio: Path,
    table: Path,
    progress: Progress,
    *,
    picks: ColumnPicks | None = None,
    channel: int | None = None,
    audio_rate: bool = False,
) -> BoxList:
    """List the boxes of any annotation file that can be imported, in its order.

    ``audio`` is a recording or a folder of them. Unless a ``channel`` is given, a Raven table's own is used,
    and otherwise the mean of all. ``audio_rate`` is as for an import.
    """
    is_folder = audio.is_dir()
    if not is_folder:
        with AudioFile(track_of(audio, channel or 0)) as opened:
            opened.info()  # This refuses a file that holds no audio.
    reading = read_any(table, picks=picks)
    found = _mark_file(reading)
    for warning in reading.warnings:
        progress.warn(warning)
    if not found.marks:
        return BoxList(0, [].__getitem__)
    folder = audio if is_folder else audio.parent
    paths = (_paths_in_folder if is_folder else _paths_for_file)(audio, table, found.marks, progress)
    channels = _raven_channels(reading) if channel is None and found.format == "raven" else {}
    scale = 1.0
    if found.sample_rate and None in paths:
        scale = _time_scale(table, found.sample_rate, folder / paths[None], progress, audio_rate=audio_rate)

    def at(number: int) -> ListedBox:
        mark = found.marks[number]
        path = paths.get(mark.file)
        return ListedBox(
            path=path or mark.file or "",
            track=track_of(folder / path, channels.get(mark.row, channel or 0)) if path else None,
            box=Box(mark.start_s * scale, mark.end_s * scale, mark.low_hz or 0.0, mark.high_hz or 0.0),
            label=mark.label,
            verdict=mark.verdict,
            confidence=mark.confidence,
            concept=mark.concept,
            note=mark.note,
        )

    return BoxList(len(found.marks), at)


def _mark_file(reading: FileReading) -> MarkFile:
    """Return the timed rows of a file, or refuse it if it has none."""
    content = reading.content
    if isinstance(content, ReviewSheet):
        marks = [
            Mark(row, file, box.start_s, box.end_s, box.low_hz, box.high_hz, label, verdict=said, note=note)
            for row, file, box, label, said, note in content.answers
        ]
        return MarkFile("table", marks)
    if not isinstance(content, MarkFile):
        raise InputError(reading.path, "has no boxes: it needs columns for each sound's start and end")
    return content


def _paths_in_folder(
    folder: Path, table: Path, marks: list[Mark], progress: Progress
) -> Mapping[str | None, str]:
    """Return the path in a folder of each recording that a table names, or under None if it names none."""
    index = FileIndex(find_audio(folder, progress))
    if named := [(mark.row, mark.file) for mark in marks if mark.file]:
        return {**index.match(table, named, progress)}
    try:
        return {None: recording_for(table, index, progress)}
    except InputError as error:
        cause = f"does not say which recording in {folder} it is about; give that file in the folder's place"
        raise InputError(table, cause) from error


def _paths_for_file(
    file: Path, table: Path, marks: list[Mark], progress: Progress
) -> Mapping[str | None, str]:
    """Return a recording's name under the name that a table gives it. Rows about other files are not its."""
    first_rows = {mark.file: mark.row for mark in reversed(marks)}
    if None in first_rows:
        return {None: file.name}
    index = FileIndex([file.absolute().as_posix().lstrip("/")])
    own = [name for name in first_rows if name and index.by_path(name)]
    own = own or [name for name in first_rows if name and FileIndex([file.name]).by_name(name)]
    if len(own) > 1:
        raise InputError(
            table, f"{file.name} could be {own[0]!r} or {own[1]!r}; give the folder that holds them both"
        )
    if own:
        return {own[0]: file.name}
    name = str(marks[0].file)
    beside = file.with_name(name.replace("\\", "/").rstrip("/").rpartition("/")[2].strip(".") or file.name)
    if len(first_rows) > 1 or beside.is_file():
        raise NoMatch(table, f"none of its rows is about {file.name}: the first is about {name}")
    progress.warn(f"{table}: its rows name {name}, but were measured in {file.name}")
    return {name: file.name}


def _raven_channels(reading: FileReading) -> dict[int, int]:
    """Return the channel that each row of a Raven table was drawn in, by row."""
    table = reading.table
    if table is None or (column := table.column(["channel"], repeats=True)) is None:
        return {}
    return {row: int(cells[column]) for row, cells in table.body() if cells[column].isdecimal()}


def _time_scale(table: Path, layer_rate: int, file: Path, progress: Progress, *, audio_rate: bool) -> float:
    """Return the factor for times that were counted in frames, warning if the two sample rates differ."""
    rate = probe(file).sample_rate
    if rate in (0, layer_rate):
        return 1.0
    if audio_rate:
        return layer_rate / rate
    progress.warn(
        f"{table}: its layer counts {layer_rate:,} frames a second, but {file.name} has {rate:,}. "
        "The layer's rate was used; --audio-rate takes the recording's"
    )
    return 1.0
