"""That the manual's Python example runs, and that its settings are those of the code."""

import re
from pathlib import Path

from earmark.engine.catalogue import CATALOGUE
from earmark.engine.parameters.setting import setting_text

DOCS = Path(__file__).parents[1] / "docs"


def test_the_estimator_example_runs(capsys):
    example = re.findall(r"```python\n(.*?)```", (DOCS / "python.md").read_text("utf-8"), re.DOTALL)[1]
    exec(example, {})
    assert capsys.readouterr().out.count("(support 10, precision 1.00)") == 2


def test_every_setting_is_documented_with_its_default():
    rows = (DOCS / "method.md").read_text("utf-8").partition("## Settings")[2].splitlines()
    for entry in (entry for entries in CATALOGUE.values() for entry in entries.values()):
        for key in (setting.key for setting in entry.settings):
            (row,) = (row for row in rows if row.startswith("|") and f"`{key}`" in row.split("|")[1])
            assert (setting_text(entry.default(key)) or "none") in re.split(r"[ ,()]+", row.split("|")[2])
