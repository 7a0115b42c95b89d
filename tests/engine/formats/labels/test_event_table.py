"""Tables of timed events, against which evidence is scored."""

import pytest

from earmark.engine.core.annotation import Annotation
from earmark.engine.core.errors import InputError
from earmark.engine.formats.labels.event_table import read_events


def test_events_are_read_with_units_and_decimal_commas(table):
    assert read_events(table("file;start (s);end (s);label\na.wav;0,5;1,25;Wren\n")) == [
        (2, "a.wav", Annotation("Wren", 0.5, 1.25))
    ]


def test_a_faulty_table_is_refused(table):
    with pytest.raises(InputError, match="row 2: has no label"):
        read_events(table("file,start,end,label\na.wav,1,2,\n"))
    with pytest.raises(InputError, match="row 2: has more cells"):
        read_events(table("file,start,end,label\na.wav,0,5,1,25,Wren\n"))
    with pytest.raises(InputError, match="must be in seconds"):
        read_events(table("file,start (samples),end (samples),label\na.wav,5,12,Wren\n"))


def test_a_real_table(data):
    assert len(read_events(data / "nips4b" / "events.csv")) == 4360
