"""The texts that describe each concept: its own, and the definitions of its neighbours."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

import numpy as np

import ontosim
from ontosim import Array, Bundle, Taxonomy
from ontosim_relatedness import __version__
from ontosim_relatedness.lists import Lists
from ontosim_relatedness.relations import ROLES, links
from ontosim_relatedness.wording import Wording

OWN = ("definition", "examples", "names")
TEXTS = (*OWN, *ROLES)


class Glosses:
    """The numbered words of a taxonomy. A passage is one of a concept's ``OWN`` texts."""

    def __init__(self, taxonomy: Taxonomy, wording: Wording) -> None:
        self.taxonomy, self.wording = taxonomy, wording
        stored = self.cached("words", None, self._read)
        self.passages = Lists(stored.arrays["bounds"], stored.arrays["words"])
        self.vocabulary_size: int = stored.meta["size"]
        self._vocabulary = stored.arrays["vocabulary"]

    @property
    def vocabulary(self) -> list[str]:
        return self._vocabulary.tobytes().decode().splitlines()

    def cached(self, what: str, key: object, build: Callable[[], Bundle]) -> Bundle:
        """Keep on disk something that follows from these words and from ``key``."""
        whole_key = [__version__, self.taxonomy.fingerprint, self.wording.key, what, key]
        return ontosim.cached(f"{self.taxonomy.source} {what}", whole_key, build)

    def sources(self, text: str) -> Array:
        """Where one kind of text comes from: a row of concepts, and a row of their passages."""
        if text in OWN:
            concepts = np.arange(len(self.taxonomy))
            return np.array([concepts, concepts * len(OWN) + OWN.index(text)])
        concepts, neighbours = links(self.taxonomy, text)
        return np.array([concepts, neighbours * len(OWN)])

    def _read(self) -> Bundle:
        passages, vocabulary = self.wording.encode(self._own_texts())
        packed = np.frombuffer("".join(f"{word}\n" for word in vocabulary).encode(), np.uint8)
        arrays = {"bounds": passages.bounds, "words": passages.items, "vocabulary": packed}
        return Bundle({"size": len(vocabulary)}, arrays)

    def _own_texts(self) -> Iterator[Sequence[str]]:
        taxonomy = self.taxonomy
        for id in ontosim.track(taxonomy, "Reading definitions", len(taxonomy)):
            # A concept with no label is called by its id, and ids say nothing of meaning.
            label = [name] if (name := taxonomy.label(id)) != id else []
            yield [definition] if (definition := taxonomy.definition(id)) else label
            yield taxonomy.examples(id)
            yield [*label, *taxonomy.synonyms(id)]


class Texts:
    """Several texts for each concept. Each is the passages of a group of ``sources``."""

    def __init__(self, glosses: Glosses, groups: Sequence[Array]) -> None:
        self.glosses, self.count = glosses, len(groups)
        owners = np.concatenate([group[0] * self.count + at for at, group in enumerate(groups)])
        passages = np.concatenate([group[1] for group in groups])
        self._passages = Lists.of_pairs(owners, passages, len(glosses.taxonomy) * self.count)

    def words(self, concepts: Array) -> tuple[Array, Array]:
        """For every word and barrier in turn: its text, counted from 0 over all, and the word."""
        wanted = concepts[:, None] * self.count + np.arange(self.count)
        texts, passages = self._passages.take(wanted.ravel())
        which, words = self.glosses.passages.take(passages)
        return texts[which], words.astype(np.int64)
