"""The words that define each concept."""

import re
from functools import cached_property, lru_cache

import numpy as np
from scipy import sparse

import ontosim
from ontosim_wsd.english import FUNCTION_WORDS

_WORD = re.compile(r"[a-z]{2,}")
_VERSION = 1
"""Part of the cache's key. Raise it when the words of a gloss change."""


class Glosses:
    """Glosses as sets of content words in their base forms."""

    def __init__(self, wordnet: ontosim.Taxonomy) -> None:
        self._wordnet = wordnet
        self._base = lru_cache(2**17)(self._base_form)
        self.definition = lru_cache(2**16)(self._definition)

    def _base_form(self, word: str) -> str:
        senses = () if word in FUNCTION_WORDS else self._wordnet.senses(word)
        base = max(senses, key=lambda sense: sense.frequency).word if senses else ""
        return "" if base in FUNCTION_WORDS else base

    def words(self, text: str) -> frozenset[str]:
        return frozenset(map(self._base, _WORD.findall(text.lower()))) - {""}

    def _definition(self, concept: str) -> frozenset[str]:
        return self.words(self._wordnet.definition(concept))

    @cached_property
    def table(self) -> tuple[sparse.csr_array, dict[str, int]]:
        """Concepts by the words of their glosses and compounds, weighted by rarity; the columns."""
        found = ontosim.cached("wsd glosses", [_VERSION, self._wordnet.fingerprint], self._read)
        columns, bounds = found.arrays["columns"], found.arrays["bounds"]
        rarity = np.log(len(self._wordnet) / np.bincount(columns)).astype(np.float32)
        table = sparse.csr_array((rarity[columns], columns.copy(), bounds.copy()))
        return table, {word: column for column, word in enumerate(found.meta["words"])}

    def _read(self) -> ontosim.Bundle:
        wordnet, columns, bounds = self._wordnet, [], [0]
        known: dict[str, int] = {}
        for concept in ontosim.track(wordnet, "Reading glosses", len(wordnet)):
            names = (wordnet.label(concept), *wordnet.synonyms(concept))
            texts = [wordnet.definition(concept), *wordnet.examples(concept)]
            words = self.words(" ".join(texts + [name for name in names if " " in name]))
            columns += [known.setdefault(word, len(known)) for word in sorted(words)]
            bounds.append(len(columns))
        arrays = {"columns": np.array(columns, np.int32), "bounds": np.array(bounds, np.int32)}
        return ontosim.Bundle({"words": list(known)}, arrays)
