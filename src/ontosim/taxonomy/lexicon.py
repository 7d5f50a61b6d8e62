"""From a word to its senses."""

from collections.abc import Callable, Iterable, Sequence

from ontosim.arrays import Array
from ontosim.arrays.strings import fold
from ontosim.taxonomy.index import Index
from ontosim.taxonomy.records import Sense


class Lexicon:
    """A wordnet lists its senses. In any other taxonomy they are the labels and synonyms."""

    def __init__(
        self,
        index: Index,
        inside: Array,
        namespaces: Sequence[int],
        base_forms: Callable[[str, str], Iterable[str]],
    ) -> None:
        self._index, self._inside = index, inside
        self._namespaces, self._base_forms = namespaces, base_forms
        self._concept = index.arrays["sense_concept"]

    def _places(self, word: str, inflected: bool) -> list[int]:
        index, concept = self._index, self._concept
        places = [place for place in index.words.find(word) if self._inside[concept[place]]]
        for space in self._namespaces if inflected else ():
            for form in self._base_forms(fold(word), index.namespace_names[space]):
                places += [
                    p for p in index.words.find(form) if index.namespace[concept[p]] == space
                ]
        return list(dict.fromkeys(places))

    def concepts(self, word: str) -> list[int]:
        """The numbers of the concepts that the word, or a word it is a form of, can mean."""
        index = self._index
        if len(index.words):
            return list(dict.fromkeys(self._concept[self._places(word, True)].tolist()))
        named = index.labels.find(word) + index.synonyms.find(word) if word.strip() else []
        return [number for number in dict.fromkeys(named) if self._inside[number]]

    def senses(self, word: str, inflected: bool) -> list[Sense]:
        index, frequency = self._index, self._index.arrays["sense_frequency"]
        if not len(index.words):
            return [Sense(fold(word), index.ids[number]) for number in self.concepts(word)]
        return [
            Sense(index.words[p], index.ids[self._concept[p]], index.keys[p], int(frequency[p]))
            for p in self._places(word, inflected)
        ]
