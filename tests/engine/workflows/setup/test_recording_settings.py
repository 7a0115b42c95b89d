"""Choosing the channel that is analysed."""

import numpy as np
import pytest
import soundfile

from earmark.engine.project.project_folder import ProjectFolder
from earmark.engine.workflows.learning.analysis import analyse
from support.commands import run
from support.sounds import recording
from support.tasks import Log


def test_the_chosen_channel_is_the_one_that_is_analysed(tmp_path, analysis):
    (tmp_path / "audio").mkdir()
    both = np.column_stack([recording([(0.2, 0.5, hz)], seed=hz) for hz in (1500, 7000)])
    soundfile.write(tmp_path / "audio" / "a.wav", both, 22_050)
    run("new", tmp_path / "p", tmp_path / "audio", "--channel", 1)
    project, found = ProjectFolder.open(tmp_path / "p"), None
    for channel, pitches in ((1, [1500]), (2, [7000]), (0, [1500, 7000])):
        run("settings", project.folder, "--channel", channel)
        found = analyse(project, analysis.model, Log(), found)
        assert sorted(found.dataset.bags[0].boxes[:, 2:].mean(axis=1)) == pytest.approx(pitches, abs=150)
