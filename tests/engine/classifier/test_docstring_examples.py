"""The examples in the docstrings of the public API really run."""

import doctest

import pytest

import earmark.engine

PUBLIC = {name: getattr(earmark.engine, name) for name in earmark.engine.__all__}


@pytest.mark.parametrize("name", PUBLIC)
def test_a_public_name_has_parameters_and_an_example_that_runs(name):
    text = PUBLIC[name].__doc__
    example = doctest.DocTestParser().get_doctest(text, {}, name, None, None)
    failed, attempted = doctest.DocTestRunner(verbose=False).run(example)
    assert "Parameters" in text and attempted and not failed
