"""Spelling other people's labels as the project does."""

from collections import defaultdict
from collections.abc import Iterable

from ...core.species import Species


class LabelNames:
    """A label is found in any case, or by a common or scientific name that only one species has."""

    def __init__(self, species: Iterable[Species]) -> None:
        self.species = {each.label.casefold(): each for each in species}
        self._labels = {each.label for each in self.species.values()}
        self._named: dict[str, set[str]] = defaultdict(set)
        for each in self.species.values():
            for name in filter(None, (each.common, each.scientific)):
                self._named[name.casefold()].add(each.label)
        self._spelt: dict[str, str] = {}
        self.new: list[Species] = []

    def knows(self, text: str) -> bool:
        return text.casefold() in self.species

    def label(self, text: str, scientific: str = "") -> str:
        if not text or text in self._labels:
            return text
        if text not in self._spelt:
            named = self._named.get(text.casefold()) or self._named.get(scientific.casefold(), ())
            if not self.knows(text) and len(named) == 1:
                (self._spelt[text],) = named
            else:
                if not self.knows(text):
                    self.new.append(self.species.setdefault(text.casefold(), Species(text, "", scientific)))
                self._spelt[text] = self.species[text.casefold()].label
        return self._spelt[text]
