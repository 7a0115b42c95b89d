"""Tables of folds."""

import pytest

from earmark.engine.core.errors import InputError
from earmark.engine.formats.labels.fold_table import read_folds


def test_folds_are_read_by_their_headings(table):
    assert read_folds(table("Fold;File\n1,0;a.wav\n")) == [(2, "a.wav", 1)]


def test_a_faulty_row_is_refused(table):
    with pytest.raises(InputError, match="row 2: the fold should be a number"):
        read_folds(table("file,fold\na.wav,test\n"))
    with pytest.raises(InputError, match="row 2: has more cells"):
        read_folds(table("file,fold\na.wav,1,5\n"))
