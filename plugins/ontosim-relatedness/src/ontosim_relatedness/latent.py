"""Latent semantic analysis."""

from __future__ import annotations

import numpy as np
from scipy import linalg

import ontosim
from ontosim import Array, Bundle, Taxonomy
from ontosim_relatedness.bags import Sparse, Text, Training, bags, joined, require_dimensions
from ontosim_relatedness.blocks import Block
from ontosim_relatedness.cosines import cosines
from ontosim_relatedness.glosses import Glosses
from ontosim_relatedness.wording import StopWords, Wording

_DOCUMENT = ("names", "definition", "parents", "parent_names")
_SPARE_DIMENSIONS, _ROUNDS = 30, 5


class LatentSpace:
    """Scores blocks by the cosine of their concepts' documents in the reduced space."""

    def __init__(
        self,
        taxonomy: Taxonomy,
        stop_words: StopWords,
        stem: bool | str,
        dimensions: int,
        text: Text | None,
    ) -> None:
        count = require_dimensions(dimensions)
        glosses = Glosses(taxonomy, Wording.of(stop_words, stem))
        training = Training(glosses, _DOCUMENT, text)
        stored = glosses.cached(
            "lsa", [training.key, count], lambda: _learn(training, count, glosses.vocabulary_size)
        )
        self._words, self._vectors = stored.arrays["words"], stored.arrays["vectors"]
        self._texts = joined(glosses, _DOCUMENT)

    def __call__(self, block: Block) -> Array:
        left, right = (bags(self._texts, side) for side in (block.left, block.right))
        return cosines(left, right, block.crossed, self._embed)

    def _embed(self, counts: Sparse) -> Array:
        weights = counts[:, self._words].log1p().astype(np.float32)
        return (weights @ self._vectors).astype(float)


def _learn(training: Training, dimensions: int, gloss_words: int) -> Bundle:
    """A vector for each word of the glosses that is in two documents or more."""
    counts = training.documents()
    words = np.flatnonzero(np.bincount(counts.indices, minlength=counts.shape[1]) > 1)
    wanted = words < gloss_words
    if not wanted.any():
        raise training.unusable("none is in two documents")
    counts = counts[:, words]
    weights = _entropy_weights(counts)
    axes = principal_axes(counts.log1p().multiply(weights).tocsr(), dimensions)
    vectors = (weights[:, None] * axes)[wanted].astype(np.float32)
    return Bundle({}, {"words": words[wanted], "vectors": vectors})


def _entropy_weights(counts: Sparse) -> Array:
    """Near 1 for a word that keeps to a few documents, and near 0 for one spread over all."""
    shares = counts.data / counts.sum(axis=0)[counts.indices]
    entropy = -np.bincount(counts.indices, shares * np.log(shares))
    # One more than the number of documents, so that no weight vanishes when there are few.
    return 1 - entropy / np.log(counts.shape[0] + 1)


def principal_axes(matrix: Sparse, count: int) -> Array:
    """The leading right singular vectors as columns, by seeded subspace iteration."""
    width = min(count + _SPARE_DIMENSIONS, *matrix.shape)
    basis = np.random.default_rng(0).standard_normal((matrix.shape[1], width))
    for _ in ontosim.track(range(_ROUNDS), "Reducing dimensions", _ROUNDS):
        basis = linalg.qr(matrix.T @ (matrix @ basis), mode="economic", overwrite_a=True)[0]
    projected = matrix @ basis
    squares, turns = np.linalg.eigh(projected.T @ projected)
    # Axes beyond the matrix's rank are rounding noise.
    kept = np.flatnonzero(squares > squares[-1] * 1e-12)[::-1][:count]
    return basis @ turns[:, kept]
