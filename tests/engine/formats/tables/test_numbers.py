"""Numbers as different countries write them."""

import pytest

from earmark.engine.formats.tables.numbers import as_number


@pytest.mark.parametrize("text", ["1234.5", "1234,5", "1,234.5", "1.234,5", "1 234,5", "1'234.5"])
def test_each_way_to_write_a_number(text):
    assert as_number(text) == 1234.5


def test_a_lone_comma_is_a_decimal_one_and_several_mark_thousands():
    assert (as_number("1,500"), as_number("1,500,000"), as_number("1 500")) == (1.5, 1_500_000, 1500)


@pytest.mark.parametrize("text", ["", "Wren", "nan", "inf", "1_000", "1,234,5"])
def test_anything_else_is_no_number(text):
    assert as_number(text) is None
