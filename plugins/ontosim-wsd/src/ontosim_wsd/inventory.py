"""The senses that the words of a document can have."""

from collections.abc import Sequence
from functools import cached_property, lru_cache

import numpy as np

import ontosim
from ontosim import Array, Sense
from ontosim_wsd.text import PARTS_OF_SPEECH, Document, Token

NAME_CLASSES = ("person", "group", "location")


class Inventory:
    """A wordnet, looked up by lemma and part of speech."""

    def __init__(self, wordnet: ontosim.Taxonomy) -> None:
        self.wordnet = wordnet.within(None)
        if not set(PARTS_OF_SPEECH.values()) <= set(self.wordnet.namespaces):
            raise ontosim.OntosimError(
                f"{wordnet.title} is no wordnet: it lacks the four parts of speech. "
                "Use 'wordnet', 'nltk:wordnet' or the path of a wordnet."
            )
        self.parts = {pos: wordnet.within(pos) for pos in set(PARTS_OF_SPEECH.values())}
        self.senses = lru_cache(2**17)(self._senses)

    def _senses(self, lemma: str, pos: str) -> tuple[Sense, ...]:
        """The senses of the lemma, or failing that of the first word that it is a form of."""
        if pos not in self.parts:
            return ()
        found = self.parts[pos].senses(lemma, inflected=False) or self.parts[pos].senses(lemma)
        return tuple(sense for sense in found if sense.word == found[0].word)

    def candidates(self, token: Token) -> tuple[Sense, ...]:
        if token.is_name:
            return tuple(sense for word in NAME_CLASSES for sense in self.senses(word, "noun")[:1])
        return self.senses(token.lemma, token.pos)

    @cached_property
    def numbers(self) -> dict[str, int]:
        """Each concept's place in the arrays of ``Taxonomy.links``."""
        return {concept: number for number, concept in enumerate(self.wordnet)}


class Passage:
    """The tokens of a document that have senses, in order, as parallel lists."""

    def __init__(self, document: Document, inventory: Inventory) -> None:
        running = [(n, token) for n, words in enumerate(document.sentences) for token in words]
        known = [place for place, (_, token) in enumerate(running) if inventory.candidates(token)]
        self.document, self.inventory = document, inventory
        self.tokens = [running[place][1] for place in known]
        self.senses = [inventory.candidates(token) for token in self.tokens]
        self.place = np.array(known, int)
        """Where each stands among all the tokens."""
        self.sentence = np.array([running[place][0] for place in known], int)
        self.targets = [i for i, t in enumerate(self.tokens) if t.id and len(self.senses[i]) > 1]
        """The tokens for which there is a choice to make."""

    def word(self, i: int) -> tuple[str, str]:
        """What the tokens of one word have in common: lemma and part of speech."""
        token = self.tokens[i]
        return (token.lemma, "name") if token.is_name else (self.senses[i][0].word, token.pos)

    def in_sentence(self, i: int) -> range:
        """The tokens of the same sentence, this one too."""
        return range(*self.sentence.searchsorted([self.sentence[i], self.sentence[i] + 1]))

    def within(self, i: int, distance: int) -> range:
        """The tokens that are at most so many words away, this one too."""
        here = self.place[i]
        return range(*self.place.searchsorted([here - distance, here + distance + 1]))

    def others(self, i: int, among: Sequence[int]) -> list[int]:
        """One token for each other word among some, nearest first."""
        nearest: dict[tuple[str, str], int] = {}
        for j in sorted(among, key=lambda j: abs(j - i)):
            if self.tokens[j].lemma != self.tokens[i].lemma:
                nearest.setdefault(self.word(j), j)
        return list(nearest.values())


def flatten(words: Sequence[Sequence[Sense]]) -> tuple[list[str], Array]:
    """The concepts of several words in one list, and where each word's begin, then their end."""
    concepts = [sense.concept for senses in words for sense in senses]
    return concepts, np.cumsum([0, *map(len, words)])
