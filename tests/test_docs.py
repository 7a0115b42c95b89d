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


def test_the_page_of_settings_has_those_of_the_catalogue_with_their_titles_and_defaults():
    page = (DOCS / "settings.md").read_text("utf-8")
    rows = re.findall(r"^\|([^|]*)\| `(\w+)` \|([^|]*)\|", page, re.MULTILINE)
    entries = [entry for entries in CATALOGUE.values() for entry in entries.values()]
    assert sorted(key for _, key, _ in rows) == sorted({s.key for entry in entries for s in entry.settings})
    for entry in entries:
        for setting in entry.settings:
            ((title, default),) = (
                (title.strip(), default) for title, key, default in rows if key == setting.key
            )
            assert (setting_text(entry.default(setting.key)) or "none") in re.split(r"[ ,()]+", default)
            # The research table names a setting's methods, in code, where the others have its title.
            assert title == setting.title or title[:1] in ("", "`")
