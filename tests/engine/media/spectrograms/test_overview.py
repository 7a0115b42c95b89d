"""The overview of a whole recording."""

import numpy as np
import pytest

from earmark.engine.media.spectrograms.overview import OverviewPart, draw_overview_part
from support.sounds import write


@pytest.mark.parametrize("suffix", ["wav", "flac", "mp3", "ogg"])
def test_a_sound_shows_at_its_time_and_pitch_and_lost_audio_stays_blank(tmp_path, suffix):
    path = write(tmp_path / f"a.{suffix}", [(0.32, 0.48, 6000), (14.02, 14.18, 3000)], 20)
    level = draw_overview_part(OverviewPart(path, 22_050, 24, range(240), 240))
    above = level[:, :200] - np.median(level[:, :200], axis=1, keepdims=True)
    assert np.flatnonzero(above.max(axis=0) > 25).tolist() == [3, 4, 140, 141]
    assert (level[:, [3, 140]].argmax(axis=0) + 1) * 22_050 / 128 == pytest.approx([6000, 3000], abs=170)
    assert np.isnan(level[:, 202:]).all()
