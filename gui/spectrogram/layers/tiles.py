"""The spectrogram image, assembled from the tiles that are in view."""

import math
from typing import NamedTuple

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QObject, QRectF, Signal

from ....engine.media.library import Track
from ....engine.media.spectrograms.colour_maps import colour_table
from ....engine.media.spectrograms.tiles import COLUMNS, Tile, draw_tile
from ...state.loader import Loader


class ShownAudio(NamedTuple):
    """The audio whose spectrogram is drawn."""

    path: Track
    sample_rate: int
    seconds: float


class TileLayer(QObject):
    """The spectrogram's image, as tiles that are computed in the background when they come into view."""

    failed = Signal(str)

    def __init__(self, view: pg.ViewBox) -> None:
        super().__init__(view)
        self._view = view
        self.loader = Loader(draw_tile, 64, self)
        self.loader.ready.connect(self.refresh)
        self._items: dict[Tile, pg.ImageItem] = {}
        self._audio: ShownAudio | None = None
        self._background_db: float | None = None
        self._fft_size = 512
        self._range_db = 50.0
        self._colour_table = colour_table("Ink")

    def set_audio(self, audio: ShownAudio | None) -> None:
        """Drop the tiles, and take them from this audio at the next `refresh`."""
        self._audio = audio
        self._background_db = None
        self._keep_only([])

    def set_look(self, fft_size: int, range_db: float, colour_map: str) -> None:
        """Redraw with an FFT size, a range of levels and a colour map. Only a new size needs new tiles."""
        if fft_size != self._fft_size:
            self._background_db = None
            self._keep_only([])
        self._fft_size = fft_size
        self._range_db = range_db
        self._colour_table = colour_table(colour_map)
        for item in self._items.values():
            item.setLookupTable(self._colour_table)
            item.setLevels(self._levels())
        self.refresh()

    def refresh(self) -> None:
        """Ask for the tiles in view, show those that are ready, and drop those no longer needed."""
        wanted = self._tiles_in_view()
        self.loader.drop_waiting()
        results = {tile: self.loader.get(tile) for tile in reversed(wanted) if tile not in self._items}
        errors = [result for result in results.values() if isinstance(result, Exception)]
        if errors:
            self.failed.emit(str(errors[0]))
        loaded = {
            tile: result for tile, result in results.items() if isinstance(result, tuple) and result[0].size
        }
        waiting = any(result is None for result in results.values())
        if self._background_db is None:
            # One level for the whole recording, so that tiles show no seams and panning changes nothing.
            if waiting or not loaded:
                return
            self._background_db = float(np.median([background for _, background in loaded.values()]))
        for tile, (level, _) in loaded.items():
            self._add(tile, level)
        if not waiting or len(self._items) > 4 * len(wanted):  # Until then the old tiles fill the gaps.
            self._keep_only(wanted)

    def _tiles_in_view(self) -> list[Tile]:
        if self._audio is None:
            return []
        path, rate, seconds = self._audio
        start_s, end_s = self._view.viewRange()[0]
        samples_per_pixel = (end_s - start_s) * rate / max(self._view.width(), 200)
        hop = 2 ** int(math.log2(max(samples_per_pixel, self._fft_size / 16)))
        first, last = (
            int(np.clip(time_s, 0, seconds) * rate) // (hop * COLUMNS) for time_s in (start_s, end_s)
        )
        return [
            Tile(path, rate, fft_size=self._fft_size, hop=hop, index=index)
            for index in range(first, last + 1)
        ]

    def _levels(self) -> tuple[float, float]:
        """Return the levels in dB at the two ends of the colour map."""
        floor = (self._background_db or 0) - 3
        return floor, floor + self._range_db

    def _add(self, tile: Tile, level: np.ndarray) -> None:
        # pyqtgraph's default order is column-major, and its automatic levels would differ from tile to tile.
        item = pg.ImageItem(level, axisOrder="row-major", levels=self._levels(), lut=self._colour_table)
        row_khz = tile.sample_rate / tile.fft_size / 1000
        width_s = level.shape[1] * tile.hop / tile.sample_rate
        item.setRect(QRectF(tile.start_s, -row_khz / 2, width_s, level.shape[0] * row_khz))
        self._view.addItem(item, ignoreBounds=True)
        self._items[tile] = item

    def _keep_only(self, tiles: list[Tile]) -> None:
        for tile in set(self._items) - set(tiles):
            self._view.removeItem(self._items.pop(tile))
