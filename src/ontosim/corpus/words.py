"""Words as sets of senses."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Self

import numpy as np

from ontosim.arrays.ragged import Ragged
from ontosim.arrays.strings import fold
from ontosim.corpus.annotations import Annotations, Entities, Entry
from ontosim.errors import OntosimError
from ontosim.taxonomy.base import Taxonomy


def vocabulary(taxonomy: Taxonomy) -> set[str]:
    """The folded names of the taxonomy's concepts."""
    index = taxonomy.index
    if len(index.words):
        return set(index.words.take(np.flatnonzero(taxonomy.inside[index.arrays["sense_concept"]])))
    synonyms = np.flatnonzero(taxonomy.inside[index.synonyms.owners])
    names = index.labels.take(taxonomy.numbers) + index.synonyms.strings.take(synonyms)
    return set(map(fold, names)) - {""}


class Words(Annotations):
    """Looks words up one at a time, and lists them all only when that is asked for."""

    default_combine = "max"

    def __init__(self, taxonomy: Taxonomy) -> None:
        super().__init__(taxonomy, None, f"the words of {taxonomy.title}")

    @property
    def entities(self) -> Entities:
        if self._entities is None:
            names = sorted(vocabulary(self.taxonomy))
            self._entities = Entities(names, Ragged.of([*map(self._senses, names)]), names)
        return self._entities

    def within(self, taxonomy: Taxonomy) -> Self:
        taxonomy.require_same_source(self.taxonomy, "words")
        return self if taxonomy.namespaces == self.taxonomy.namespaces else type(self)(taxonomy)

    def _senses(self, word: str) -> list[int]:
        return sorted(self.taxonomy.lexicon.concepts(word))

    def knows(self, text: str) -> bool:
        return bool(self._senses(text))

    def find(self, text: str) -> Entry | None:
        senses = self._senses(text)
        return Entry(fold(text), senses, id=fold(text)) if senses else None

    def label(self, entity: object) -> str:
        return self.resolve(entity)

    def problem(self, text: str, *, suggest: bool = True) -> str:
        whole = self.taxonomy.within(None)
        if spaces := sorted({whole.namespace(sense.concept) for sense in whole.senses(text)}):
            return f"{text!r} has no sense in the namespace chosen, only in {', '.join(spaces)}."
        return self._unknown(text, vocabulary(self.taxonomy) if suggest else ())


class ConceptsOrWords(Words):
    """For text typed by a user: a concept where it names one, and otherwise a word."""

    def find(self, text: str) -> Entry | None:
        resolver = self.taxonomy.resolver
        if (number := resolver.number(text)) < 0:
            return super().find(text) if resolver.find(text).how == "label" else None
        name = resolver.names([text], np.array([number]))[0]
        is_word = resolver.find(text).how == "label"
        return Entry(name, [number], id=fold(text) if is_word else self.taxonomy.index.ids[number])

    def label(self, entity: object) -> str:
        is_id = self.taxonomy.resolver.number(entity, labels=False) >= 0
        return self.taxonomy.label(entity) if is_id else super().label(entity)

    def problem(self, text: str, *, suggest: bool = True) -> str:
        resolver = self.taxonomy.resolver
        if len(self.taxonomy.index.words) and text.replace(" ", "").isalpha():
            return super().problem(text, suggest=suggest)
        return resolver.problem(text, suggest=suggest)


def words(taxonomy: Taxonomy) -> Annotations:
    """Every label and synonym, case folded, with the concepts that it names.

    For a wordnet, look-ups also take inflected forms.
    """
    if not isinstance(taxonomy, Taxonomy):
        raise OntosimError(f"words needs a taxonomy. Write words(ontosim.load({taxonomy!r:.80})).")
    return Words(taxonomy)


def words_among(taxonomy: Taxonomy, texts: Iterable[str]) -> Annotations | None:
    """What to compare ``over`` if some of these texts are words and not concepts, else None."""
    distinct = list(dict.fromkeys(texts))
    numbers = taxonomy.resolver.numbers(distinct, "nan")
    either = ConceptsOrWords(taxonomy)
    others = [text for text, number in zip(distinct, numbers, strict=True) if number < 0]
    is_lexicon = len(taxonomy.index.words) > 0
    return either if any(either.find(t) or (is_lexicon and t.isalpha()) for t in others) else None
