"""How well each sense fits the words near it, its document, and its selectors."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from ontosim import Array, Sense
from ontosim_wsd.database import Contexts, Selector
from ontosim_wsd.inventory import Inventory, Passage, flatten
from ontosim_wsd.methods.glosses import Glosses
from ontosim_wsd.methods.selectors import selectors_of
from ontosim_wsd.methods.walks import Walks

NEAR, AROUND = 3, 25
"""Distances in words over which a neighbour's weight falls to 1/e."""
CHANCE = 0.002
"""A fit much below this is no evidence."""
WALK_SHARE, GLOSS_SHARE = 0.4, 0.15
"""With glosses, these keep fits on the scale that they have without, so one model serves both."""
DOUBT = 10.0
"""Unrelated words imagined in every context, so that a short one proves less."""

Words = Sequence[Sequence[Sense]]


class Relatedness:
    """From senses to words, across parts of speech."""

    def __init__(self, inventory: Inventory) -> None:
        self._numbers = inventory.numbers
        self.walks = Walks(inventory.wordnet)
        self._glosses = Glosses(inventory.wordnet) if inventory.wordnet.has_definitions else None

    def between(self, targets: Words, words: Words) -> Array:
        """A row for each sense of the targets and a column for each word."""
        rows = np.array([self._numbers[concept] for concept in flatten(targets)[0]])
        concepts, bounds = flatten(words)
        distinct, places = np.unique([self._numbers[c] for c in concepts], return_inverse=True)
        counts = np.array([sense.frequency + 0.5 for senses in words for sense in senses], "f")
        shares = counts / np.add.reduceat(counts, bounds[:-1]).repeat(np.diff(bounds))
        mixed = sparse.csr_array((shares, places, bounds)) @ self.walks.profiles(distinct)
        # The root lets many faint links outweigh one strong one.
        related = np.sqrt((self.walks.profiles(rows) @ mixed.T).toarray())
        if self._glosses is not None:
            mentions = self._mentions(self._glosses, rows, [senses[0].word for senses in words])
            related = WALK_SHARE * related + GLOSS_SHARE * np.sqrt(mentions)
        return related

    def _mentions(self, glosses: Glosses, concepts: Array, words: list[str]) -> Array:
        """How much the glosses of each concept and of those around it use each word."""
        table, column_of = glosses.table
        used = self.walks.visits(concepts, 2) @ table
        length = np.sqrt((used * used).sum(axis=1)).clip(1e-9)
        columns = np.array([column_of.get(word, -1) for word in words])
        return used[:, columns].toarray() * (columns >= 0) / length[:, None]


class Fit:
    """The fits of one passage's targets."""

    def __init__(self, passage: Passage, related: Relatedness, database: Contexts | None) -> None:
        self._passage = passage
        self.selectors = {
            i: selectors_of(passage, [i], database) if database else [] for i in passage.targets
        }
        self._inventory = passage.inventory
        listed = [self._senses(i, s) for i, found in self.selectors.items() for s in found]
        self._columns = _numbered([*passage.senses, *filter(None, listed)])
        targets = _numbered([passage.senses[i] for i in passage.targets])
        table = related.between(list(targets), list(self._columns))
        self._rows = dict(
            zip(targets, np.split(table, flatten(list(targets))[1][1:]), strict=False)
        )
        self._column = np.array([self._columns[senses] for senses in passage.senses])
        self._lemmas = np.array([senses[0].word for senses in passage.senses])
        # A common word says little about a topic, and a name's class says nothing.
        counts = np.array([sum(sense.frequency for sense in senses) for senses in passage.senses])
        self._weight = np.log(20_000 / (counts + 5)).clip(0.1) / 7
        self._weight[[token.is_name for token in passage.tokens]] = 0
        self._repeats = np.bincount(self._column)[self._column]

    def _senses(self, i: int, selector: Selector) -> tuple[Sense, ...]:
        return self._inventory.senses(selector.word, self._passage.tokens[i].pos)

    def of(self, i: int) -> list[Array]:
        """A target's fit to its neighbours, to those of all its word's tokens, to the whole
        passage, and to its selectors."""
        place, rows = self._passage.place, self._rows[self._passage.senses[i]]
        weight = self._weight * (self._lemmas != self._lemmas[i])
        distances = np.abs(place - place[self._column == self._column[i], None])
        near = weight * np.exp(-np.abs(place - place[i]) / NEAR)
        around = weight * np.exp(-distances / AROUND).mean(axis=0)
        topic = weight / np.sqrt(self._repeats)
        tokens = rows[:, self._column]
        listed = [(self._senses(i, s), s.ratio) for s in self.selectors[i]]
        selectors = rows[:, [self._columns[senses] for senses, _ in listed if senses]]
        ratios = np.log([ratio for senses, ratio in listed if senses])
        fits = [
            tokens @ near / NEAR,
            tokens @ around / AROUND,
            tokens @ topic / (topic.sum() + DOUBT),
            selectors @ ratios / (ratios.sum() + DOUBT),
        ]
        return [np.log1p(fit / CHANCE) for fit in fits]


def _numbered(words: Sequence[tuple[Sense, ...]]) -> dict[tuple[Sense, ...], int]:
    return {senses: number for number, senses in enumerate(dict.fromkeys(words))}
