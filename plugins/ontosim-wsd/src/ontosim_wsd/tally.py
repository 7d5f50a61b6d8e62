"""Counting words in contexts, and finding those most drawn to each."""

import sqlite3
from array import array
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache, partial
from itertools import count, groupby, islice, repeat
from operator import itemgetter

import numpy as np

from ontosim import Array
from ontosim_wsd.inventory import Inventory
from ontosim_wsd.names import name_class
from ontosim_wsd.reading.dependencies import Parse, links
from ontosim_wsd.text import PARTS_OF_SPEECH

LEAST_RATIO = 5.0
MOST_WORDS = 20
BATCH_TOKENS = 1_000_000
"""How much text is counted in memory before it goes to disk."""
_BATCH_CONTEXTS = 20_000


def likelihood_ratio(both: Array, context: Array, word: Array, total: float) -> Array:
    """Dunning's -2 ln(lambda), from how often a pair, its two parts and any pair were seen."""
    cells = [
        (both, context, word),
        (context - both, context, total - word),
        (word - both, total - context, word),
        (total - context - word + both, total - context, total - word),
    ]
    return 2 * np.sum(
        [n * np.log(n.clip(1) * total / (row * column).clip(1)) for n, row, column in cells], axis=0
    )


class Tally:
    """The words seen in each context. Memory holds one batch of them, and the vocabulary."""

    def __init__(self, database: sqlite3.Connection) -> None:
        database.execute("CREATE TEMP TABLE seen (pos TEXT, context TEXT, words BLOB)")
        self._database = database
        self._numbers: dict[str, int] = defaultdict(count().__next__)
        self._batches: dict[str, dict[str, array[int]]] = {
            pos: defaultdict(partial(array, "i")) for pos in sorted(PARTS_OF_SPEECH.values())
        }
        self._by_tag = {tag: self._batches[pos] for tag, pos in PARTS_OF_SPEECH.items()}
        self._name_class = lru_cache(2**17)(partial(name_class, inventory=Inventory()))
        self._totals = {pos: np.zeros(0) for pos in self._batches}
        self.sentences = self.tokens = self._spilled = 0

    def add(self, parse: Parse) -> None:
        """Count each word of a sentence in each of its contexts. A name counts as its class."""
        lemmas, numbers = parse.lemmas, self._numbers
        batches = list(map(self._by_tag.get, parse.tags))
        words = list(lemmas)
        unit = list(range(len(lemmas)))  # The words of a name share one number.
        for name in _names(parse):
            before = parse.forms[name.start - 1] if name.start else ""
            kind = self._name_class(" ".join(parse.forms[name.start : name.stop]), before)
            for word in name:
                unit[word] = name.start
                if kind is None:
                    batches[word] = None
                else:
                    words[word] = kind
        for head, relation, modifier in links(parse):
            if unit[head] == unit[modifier]:
                continue
            if (batch := batches[modifier]) is not None:
                batch[f"{relation}:{lemmas[head]}:head"].append(numbers[words[modifier]])
            if (batch := batches[head]) is not None:
                batch[f"{relation}:{lemmas[modifier]}:mod"].append(numbers[words[head]])
        self.sentences += 1
        self.tokens += len(lemmas)
        if self.tokens - self._spilled >= BATCH_TOKENS:
            self._spill()

    def is_empty(self) -> bool:
        """Whether no word has been seen in any context."""
        return not self._numbers

    def _spill(self) -> None:
        for pos, batch in self._batches.items():
            seen = np.frombuffer(b"".join(batch.values()), "i")
            totals = np.bincount(seen, minlength=len(self._numbers)).astype(float)
            totals[: len(self._totals[pos])] += self._totals[pos]
            self._totals[pos] = totals
            rows = zip(repeat(pos), batch, map(bytes, batch.values()))
            self._database.executemany("INSERT INTO seen VALUES (?, ?, ?)", rows)
            batch.clear()
        self._spilled = self.tokens

    def best(self) -> Iterator[Iterator[tuple[str, str, str, float]]]:
        """Batches of (part of speech, context, word, ratio) for the words that are kept."""
        self._spill()
        words = np.array(list(self._numbers), object)
        alphabetical = words.argsort().argsort()
        for pos, totals in self._totals.items():
            contexts = self._contexts(pos)
            while batch := dict(islice(contexts, _BATCH_CONTEXTS)):
                context, word, ratio = _strongest(list(batch.values()), totals, alphabetical)
                names = np.array(list(batch), object)
                yield zip(repeat(pos), names[context], words[word], ratio.tolist())

    def _contexts(self, pos: str) -> Iterator[tuple[str, bytes]]:
        query = "SELECT context, words FROM seen WHERE pos = ? ORDER BY context"
        for context, rows in groupby(self._database.execute(query, [pos]), itemgetter(0)):
            yield context, b"".join(map(itemgetter(1), rows))


def _names(parse: Parse) -> list[range]:
    """The runs of proper nouns."""
    names: list[range] = []
    for word, tag in enumerate(parse.tags):
        if tag == "PROPN":
            start = names.pop().start if names and names[-1].stop == word else word
            names.append(range(start, word + 1))
    return names


def _strongest(seen: list[bytes], totals: Array, ties: Array) -> tuple[Array, Array, Array]:
    """The context, word and ratio of each pair that is kept, given each context's words."""
    words = np.frombuffer(b"".join(seen), "i")
    sizes = np.array(list(map(len, seen))) // words.itemsize
    pairs = np.arange(len(seen)).repeat(sizes) * len(totals) + words
    pairs, both = np.unique(pairs, return_counts=True)
    context, word = np.divmod(pairs, len(totals))
    ratio = likelihood_ratio(both, sizes[context], totals[word], totals.sum())
    # The ratio is also large for a word that avoids the context.
    drawn = both * totals.sum() > sizes[context] * totals[word]
    order = np.lexsort((ties[word], -ratio, context))
    order = order[(drawn & (ratio >= LEAST_RATIO))[order]]
    rank = np.arange(len(order)) - context[order].searchsorted(context[order])
    kept = order[rank < MOST_WORDS]
    return context[kept], word[kept], ratio[kept]
