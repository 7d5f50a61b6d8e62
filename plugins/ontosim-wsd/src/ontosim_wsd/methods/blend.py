"""The default method: sense frequency and several kinds of context in one log-linear model."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby

import numpy as np

from ontosim import Array, Sense
from ontosim_wsd.database import Selector
from ontosim_wsd.inventory import NAME_CLASSES, Passage
from ontosim_wsd.methods.base import Evidence, Method, Resources
from ontosim_wsd.methods.fit import Fit, Relatedness
from ontosim_wsd.text import Document, Token

CLUES = ("frequency", "links", "label", "capital", "near", "around", "topic", "selectors")
WEIGHTS = {
    "noun": (0.6, 0.49, 0.51, 1.96, 0.22, 0.73, 1.57, 0.37),
    "verb": (0.84, 0.01, 0.2, 0.0, 0.34, 0.53, 0.18, 0.27),
    "modifier": (0.84, 0.35, 0.35, 1.23, 0.31, 0.25, 0.42, 0.26),
}
"""One for each clue, as benchmarks/tune.py fits them on SemCor."""

_SECTION = 4_000
"""Tokens that are taken to share a topic. Memory grows with the square of this."""


class Blend(Method):
    """Sense frequency, weighed against how well a sense fits its neighbours and the topic."""

    options = ("contexts",)

    def __init__(self, resources: Resources) -> None:
        super().__init__(resources)
        self._contexts = resources.contexts
        self._relatedness = Relatedness(self.inventory)
        self._spelling = lru_cache(2**16)(self._look_up_spelling)

    def weigh(self, passage: Passage) -> Iterator[Evidence]:
        for section in _sections(passage.document):
            part = Passage(section, self.inventory)
            for i, (clues, selectors) in zip(part.targets, self.clues(part), strict=True):
                token = part.tokens[i]
                odds = np.exp(clues @ WEIGHTS.get(token.pos, WEIGHTS["modifier"]))
                if token.is_name:
                    odds = self._name_odds(token, part.senses[i])
                yield Evidence(odds / odds.sum(), selectors)

    def clues(self, passage: Passage) -> Iterator[tuple[Array, list[Selector]]]:
        """For each target, a table of its senses by ``CLUES``, and its selectors."""
        if not passage.targets:
            return
        fit = Fit(passage, self._relatedness, self._contexts)
        for i in passage.targets:
            senses, numbers = passage.senses[i], self.inventory.numbers
            counts = np.array([sense.frequency for sense in senses])
            spellings = [self._spelling(sense) for sense in senses]
            columns = [
                np.log(counts + 2 / self.ranks(counts)),
                np.log1p(self._relatedness.walks.degree[[numbers[s.concept] for s in senses]]),
                [is_label for is_label, _ in spellings],
                [is_capital * _capitalised(passage, i) for _, is_capital in spellings],
                *fit.of(i),
            ]
            yield np.column_stack(columns), fit.selectors[i]

    def ranks(self, counts: Array) -> Array:
        """Where counts are few or equal, the wordnet's order of senses still says something."""
        return np.arange(1, len(counts) + 1)

    def _look_up_spelling(self, sense: Sense) -> tuple[bool, bool]:
        """Whether the word is the concept's first name, and whether it always has a capital."""
        names = [self.wordnet.label(sense.concept), *self.wordnet.synonyms(sense.concept)]
        own = [name for name in names if name.lower() == sense.word]
        return names[0] in own, bool(own) and all(name[0].isupper() for name in own)

    def _name_odds(self, token: Token, classes: Sequence[Sense]) -> Array:
        """The class that the wordnet gives the name or its last word, and else the commonest."""
        odds = np.array([sense.frequency + 1.0 for sense in classes])
        last = token.lemma.rpartition(" ")[2]
        senses = self.inventory.senses(token.lemma, "noun") or self.inventory.senses(last, "noun")
        for sense in senses[:1]:
            kind = self.wordnet.category(sense.concept).removeprefix("noun.")
            if kind in NAME_CLASSES:
                odds[[each.word == kind for each in classes]] += odds.sum()
        return odds


def _capitalised(passage: Passage, i: int) -> int:
    """1 for a capital, -1 for none, and 0 where a sentence may owe it one."""
    if not passage.tokens[i].form[:1].isupper():
        return -1
    return int(i > 0 and passage.sentence[i - 1] == passage.sentence[i])


def _sections(document: Document) -> Iterator[Document]:
    """The document in parts of equal length."""
    running = [(n, token) for n, sentence in enumerate(document.sentences) for token in sentence]
    parts = -(-len(running) // _SECTION)
    for part in range(parts):
        section = running[part * len(running) // parts : (part + 1) * len(running) // parts]
        sentences = groupby(section, key=lambda pair: pair[0])
        yield document._replace(sentences=[[token for _, token in s] for _, s in sentences])
