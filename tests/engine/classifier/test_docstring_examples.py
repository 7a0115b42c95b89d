"""The examples in the docstrings of the public API really run."""

import doctest

import pytest

import earmark.engine

PACKAGES = ("baselines", "classifier", "concepts", "experiments", "rules", "core.rule", "core.evidence")
PUBLIC = {name: getattr(earmark.engine, name) for name in earmark.engine.__all__}
NAMES = [
    name
    for name, value in PUBLIC.items()
    if value.__module__.removeprefix("earmark.engine.").startswith(PACKAGES)
]


@pytest.mark.parametrize("name", NAMES)
def test_a_public_name_has_parameters_and_an_example_that_runs(name):
    text = PUBLIC[name].__doc__
    example = doctest.DocTestParser().get_doctest(text, {}, name, None, None)
    failed, attempted = doctest.DocTestRunner(verbose=False).run(example)
    assert "Parameters" in text and attempted and not failed
