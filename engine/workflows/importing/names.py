"""Spelling other people's labels as the project does."""

from collections import defaultdict
from collections.abc import Iterable

from ...core.species import Species


class LabelNames:
    """A look-up from the labels in imported files to the project's own.

    A label is found in any case, or by a common or scientific name that only one species has.
    """

    def __init__(self, species: Iterable[Species]) -> None:
        self.species = {each.label.casefold(): each for each in species}
        self._labels = {each.label for each in self.species.values()}
        self._labels_by_name: dict[str, set[str]] = defaultdict(set)
        for each in self.species.values():
            for name in filter(None, (each.common, each.scientific)):
                self._labels_by_name[name.casefold()].add(each.label)
        self._spellings: dict[str, str] = {}
        self.new: list[Species] = []
        """The species that `label` has met and the project lacks."""

    def knows(self, text: str) -> bool:
        """Tell whether some text is a label already, in any case."""
        return text.casefold() in self.species

    def label(self, text: str, scientific: str = "") -> str:
        """Return the project's label for some text, noting it in `new` if there is none yet."""
        if not text or text in self._labels:
            return text
        if text not in self._spellings:
            self._spellings[text] = self._look_up(text, scientific)
        return self._spellings[text]

    def _look_up(self, text: str, scientific: str) -> str:
        key = text.casefold()
        if key not in self.species:
            labels = self._labels_by_name.get(key) or self._labels_by_name.get(scientific.casefold(), ())
            if len(labels) == 1:
                return next(iter(labels))
            self.species[key] = Species(text, "", scientific)
            self.new.append(self.species[key])
        return self.species[key].label
