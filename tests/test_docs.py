import re
from pathlib import Path

from earmark.engine.catalogue import choose_method, spell

DOCS = Path(__file__).parents[1] / "docs"


def test_the_python_example_runs(capsys):
    (example,) = re.findall(r"```python\n(.*?)```", (DOCS / "python.md").read_text("utf-8"), re.DOTALL)
    exec(example, {})
    assert capsys.readouterr().out.count("(support 10, precision 1.00)") == 2


def test_every_setting_is_documented_with_its_default():
    rows = (DOCS / "method.md").read_text("utf-8").partition("## Settings")[2].splitlines()
    for key, value in choose_method().settings.items():
        (row,) = (row for row in rows if row.startswith("|") and f"`{key}`" in row.split("|")[1])
        assert spell(value) in row.split("|")[2].replace(",", " ").split()
