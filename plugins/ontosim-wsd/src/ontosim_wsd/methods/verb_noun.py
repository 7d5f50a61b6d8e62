"""Methods that judge a verb and a noun that depends on it by each other."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np

import ontosim
from ontosim import Array, Sense
from ontosim_wsd.inventory import Passage, flatten
from ontosim_wsd.methods.base import Evidence, Method, Resources, closeness
from ontosim_wsd.methods.glosses import Glosses
from ontosim_wsd.text import Token, split_context

SIBLINGS = 1 / 3
"""The path similarity of two concepts with one parent. Less counts as none."""
LEVELS = 2
"""How far below a verb its hierarchy reaches."""


class VerbObject(Method):
    """The sense most like other objects of the same or similar verbs (Li et al. 1995)."""

    needs = ("parse",)
    options = ("contexts",)

    def __init__(self, resources: Resources) -> None:
        super().__init__(resources)
        self._contexts = resources.contexts
        self._path = ontosim.Similarity(self.wordnet, "path")

    def weigh(self, passage: Passage) -> Iterator[Evidence]:
        objects = self._objects_by_verb(passage)
        verbs = [self.inventory.senses(verb, "verb") for verb in objects]
        for i in passage.targets:
            senses = passage.senses[i]
            # Each other object counts as much as its verb is like this noun's.
            worth: dict[tuple[Sense, ...], float] = {}
            for verb in self._verbs_above(passage.tokens[i]):
                alike = self._likeness(self.inventory.senses(verb, "verb"), verbs).max(axis=0)
                for nouns, likeness in zip(objects.values(), alike.tolist(), strict=True):
                    for noun in nouns if likeness else ():
                        worth[noun] = max(worth.get(noun, 0), likeness)
            worth.pop(senses, None)
            if worth:
                yield Evidence((self._likeness(senses, list(worth)) @ [*worth.values()]).round(9))
            else:
                yield Evidence([0] * len(senses))

    def _verbs_above(self, token: Token) -> list[str]:
        """The verbs that have this noun as their object."""
        contexts = map(split_context, token.contexts if token.pos == "noun" else ())
        verbs = [word for relation, word, side in contexts if (relation, side) == ("obj", "head")]
        return [verb for verb in verbs if self.inventory.senses(verb, "verb")]

    def _objects_by_verb(self, passage: Passage) -> dict[str, list[tuple[Sense, ...]]]:
        """The senses of each verb's objects: in the document, and in the database if any."""
        objects = defaultdict(list)
        for token, senses in zip(passage.tokens, passage.senses, strict=True):
            for verb in self._verbs_above(token):
                objects[verb].append(senses)
        if self._contexts is not None:
            for verb, nouns in objects.items():
                listed = self._contexts.selectors(f"obj:{verb}:head")
                nouns += filter(None, (self.inventory.listed(s.word, "noun") for s in listed))
        return objects

    def _likeness(self, senses: Sequence[Sense], words: Sequence[Sequence[Sense]]) -> Array:
        """Senses by words: 1 for a synonym, 1/2 for a parent or child, 1/3 for two steps."""
        concepts, bounds = flatten(words)
        scores = closeness(self._path, [sense.concept for sense in senses], concepts)
        best = np.maximum.reduceat(scores, bounds[:-1], axis=1)
        return np.where(best >= SIBLINGS - 1e-6, best, 0)


class SemanticDensity(Method):
    """The noun that fills the glosses of a verb's hierarchy (Mihalcea and Moldovan 1999)."""

    needs = ("glosses", "parse")

    def __init__(self, resources: Resources) -> None:
        super().__init__(resources)
        self._glosses = Glosses(self.wordnet)
        self._mentions = lru_cache(2**12)(self._count_mentions)
        self._above = lru_cache(2**16)(lambda c: self.wordnet.ancestors(c, include_self=True))
        self._size = lru_cache(2**16)(lambda c: 1 + len(self.wordnet.descendants(c)))

    def weigh(self, passage: Passage) -> Iterator[Evidence]:
        for i in passage.targets:
            token, senses = passage.tokens[i], passage.senses[i]
            support = np.zeros(len(senses))
            for relation, word, side in map(split_context, token.contexts):
                if relation not in ("subj", "obj", "iobj") and not relation.startswith("prep-"):
                    continue
                if (token.pos, side) == ("verb", "mod"):
                    nouns = self.inventory.senses(word, "noun")
                    support += self._densities(senses, nouns).max(axis=1, initial=0)
                elif (token.pos, side) == ("noun", "head"):
                    verbs = self.inventory.senses(word, "verb")
                    support += self._densities(verbs, senses).max(axis=0, initial=0)
            yield Evidence(support.round(9))

    def _densities(self, verbs: Sequence[Sense], nouns: Sequence[Sense]) -> Array:
        table = [[self.density(verb.concept, noun.concept) for noun in nouns] for verb in verbs]
        return np.reshape(table, (len(verbs), len(nouns)))

    def density(self, verb: str, noun: str) -> float:
        """The mentions of a noun's hierarchy in a verb's, over the log of the noun's size."""
        mentions = self._mentions(verb).get(noun)
        return mentions / math.log(1 + self._size(noun)) if mentions else 0.0

    def _count_mentions(self, verb: str) -> dict[str, float]:
        """How much the glosses at and below a verb mention each noun concept or one below it."""
        words: dict[str, float] = defaultdict(float)
        level = [verb]
        for depth in range(LEVELS + 1):
            for concept in level:
                gloss = [self.wordnet.definition(concept), *self.wordnet.examples(concept)]
                for word in sorted(self._glosses.words(" ".join(gloss))):
                    words[word] += 1 / (1 + depth)
            level = [child for concept in level for child in self.wordnet.children(concept)]
        mentions: dict[str, float] = defaultdict(float)
        for word, weight in words.items():
            senses = self.inventory.senses(word, "noun")
            for sense in senses:
                for concept in self._above(sense.concept):
                    mentions[concept] += weight / len(senses)
        return mentions
