"""Likeness of meaning from all of a wordnet's links, for words of every part of speech."""

import numpy as np

from ontosim.arrays import Array
from ontosim.engine.pairs import Pairs
from ontosim.engine.whole_sets import WholeSets
from ontosim.measures.profiles import profiles_of
from ontosim.measures.vectors import ConceptVectors
from ontosim.plugins.decorators import measure

PLACE = 0.2
"""The part of the score that the place in the hierarchy decides."""


def _of_words(s: WholeSets) -> Array:
    """A word's profile is a blend of those of its senses."""

    def cosines(vectors: ConceptVectors) -> Array:
        a = vectors.blends(s.a)
        return a.cosines(a if s.b is s.a else vectors.blends(s.b), s.crossed)

    return _score(*map(cosines, s.cached(profiles_of)))


@measure(
    range=(0, 1),
    reference="after Hughes and Ramage 2007",
    needs=("links",),
    symmetric=True,
    across_namespaces=True,
    of_sets=_of_words,
    recommended="words and sentences",
)
def lexical(p: Pairs) -> Array:
    """How far short walks over all links reach the same words, and not each other's antonyms."""
    a, b = p.a.number, p.b.number
    crossed = a.shape != b.shape

    def cosines(vectors: ConceptVectors) -> Array:
        return vectors.of(a.ravel()).cosines(vectors.of(b.ravel()), crossed)

    scores = _score(*map(cosines, p.cached(profiles_of)))
    if not crossed:
        return scores.reshape(a.shape)
    return scores[np.arange(a.size).reshape(a.shape), np.arange(b.size).reshape(b.shape)]


def _score(words: Array, places: Array) -> Array:
    return np.asarray((1 - PLACE) * np.sqrt(words.clip(0, 1)) + PLACE * places.clip(0, 1))
