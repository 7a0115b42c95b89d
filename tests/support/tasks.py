"""Running workflows and reading what they write."""

import csv

from earmark.engine.runtime.progress import Progress


class Log(Progress):
    """Collects warnings, and can cancel as soon as a given stage begins."""

    def __init__(self, cancel_at=None):
        super().__init__()
        self.warnings, self._cancel_at = [], cancel_at

    def show(self, stage, done, total):
        if stage == self._cancel_at:
            self.cancel()

    def warn(self, message):
        self.warnings.append(message)

    @property
    def text(self):
        """All warnings, one to a line."""
        return "\n".join(self.warnings)


def read_csv(path):
    """Return a table's rows as dictionaries."""
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))
