"""Gloss vectors: sums of the vectors that say which words each word occurs with."""

from __future__ import annotations

import numpy as np
from scipy.sparse import csr_array

from ontosim import Array, Bundle, Taxonomy
from ontosim_relatedness.bags import Sparse, Text, Training, bags, joined, require_dimensions
from ontosim_relatedness.blocks import Block
from ontosim_relatedness.comparisons import LIKE_WITH_LIKE, Compare, Comparisons
from ontosim_relatedness.cosines import cosines
from ontosim_relatedness.glosses import OWN, Glosses, Texts
from ontosim_relatedness.relations import ROLES
from ontosim_relatedness.wording import StopWords, Wording

SIDE = 256
"""The most concepts on a side of a block. Their vectors are long, and held in full."""

_DOCUMENT = ("definition", "examples")


class WordVectors:
    """A sparse vector for each word of the glosses."""

    def __init__(
        self,
        taxonomy: Taxonomy,
        stop_words: StopWords,
        stem: bool | str,
        dimensions: int,
        text: Text | None,
    ) -> None:
        count = require_dimensions(dimensions)
        self.glosses = Glosses(taxonomy, Wording.of(stop_words, stem))
        training, words = Training(self.glosses, _DOCUMENT, text), self.glosses.vocabulary_size
        stored = self.glosses.cached(
            "gloss vectors", [training.key, count], lambda: _learn(training, count, words)
        )
        parts = tuple(stored.arrays[name] for name in ("data", "indices", "indptr"))
        self._vectors = csr_array(parts, shape=(words, stored.meta["dimensions"]))

    def embed(self, counts: Sparse) -> Array:
        """The sum of the vectors of the words in each bag."""
        return (counts.astype(np.float32) @ self._vectors).toarray().astype(float)


def _learn(training: Training, dimensions: int, gloss_words: int) -> Bundle:
    """Count how often each word shares a document with each of the most widespread words.

    Raw counts would let the commonest words decide every cosine. So columns are weighted by
    inverse document frequency, and each word's vector has its own such weight as its length.
    """
    counts = training.documents()
    spread = np.bincount(counts.indices, minlength=counts.shape[1])
    rarity = np.log1p(counts.shape[0] / np.maximum(spread, 1))
    columns = np.argsort(-spread, kind="stable")[:dimensions]
    vectors = (counts[:, :gloss_words].T @ counts[:, columns]).multiply(rarity[columns]).tocsr()
    if not vectors.nnz:
        raise training.unusable("none occurs beside its commonest words")
    rows = np.arange(gloss_words).repeat(np.diff(vectors.indptr))
    lengths = np.sqrt(np.bincount(rows, vectors.data**2))
    arrays = {
        "data": (vectors.data * rarity[rows] / lengths[rows]).astype(np.float32),
        "indices": vectors.indices,
        "indptr": vectors.indptr,
    }
    return Bundle({"dimensions": len(columns)}, arrays)


class JoinedCosine:
    """Scores blocks by one vector for all the texts of a concept."""

    def __init__(self, taxonomy: Taxonomy, vectors: WordVectors) -> None:
        self._embed, self._texts = vectors.embed, joined(vectors.glosses, (*OWN, *ROLES))

    def __call__(self, block: Block) -> Array:
        left, right = (bags(self._texts, side) for side in (block.left, block.right))
        return cosines(left, right, block.crossed, self._embed)


class MeanCosine:
    """Scores blocks by the weighted mean over pairs of texts, each with a vector of its own."""

    def __init__(self, taxonomy: Taxonomy, vectors: WordVectors, compare: Compare | None) -> None:
        chosen = LIKE_WITH_LIKE if compare is None else compare
        names, self._weights = Comparisons.of(chosen, taxonomy)
        self._embed, glosses = vectors.embed, vectors.glosses
        self._texts = Texts(glosses, [glosses.sources(name) for name in names])

    def __call__(self, block: Block) -> Array:
        left, right = (bags(self._texts, side) for side in (block.left, block.right))

        def between(x: int, y: int) -> Array:
            step = self._texts.count
            return cosines(left[x::step], right[y::step], block.crossed, self._embed)

        total, weight = np.zeros(block.size), 0.0
        for x, y in np.argwhere(np.triu(self._weights)):
            # Adding the two orders first gives the same bits when the pair is swapped.
            cosine = between(x, y) if x == y else (between(x, y) + between(y, x)) / 2
            total += self._weights[x, y] * cosine
            weight += self._weights[x, y]
        return total / weight
