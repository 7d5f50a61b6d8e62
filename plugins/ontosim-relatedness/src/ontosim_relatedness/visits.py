"""The overlap of two random walks."""

import numpy as np

from ontosim import Array, Taxonomy, Walk
from ontosim_relatedness.bags import Sparse
from ontosim_relatedness.blocks import Block

_SCALE = 2**16


class SharedVisits:
    """Scores blocks by the cosine of the square roots of the walks' expected visits."""

    def __init__(self, taxonomy: Taxonomy, steps: int) -> None:
        self._walk, self._steps = Walk(taxonomy), steps

    def __call__(self, block: Block) -> Array:
        a, b = self._roots(block.left), self._roots(block.right)
        a_squares, b_squares = a.power(2).sum(axis=1), b.power(2).sum(axis=1)
        if block.crossed:
            return np.ravel((a @ b.T).toarray() / np.sqrt(np.outer(a_squares, b_squares)))
        return np.asarray(a.multiply(b).sum(axis=1) / np.sqrt(a_squares * b_squares))

    def _roots(self, concepts: Array) -> Sparse:
        """They are whole numbers, whose sums have the same bits in a list and in a matrix."""
        visits = self._walk.visits(concepts, self._steps)
        visits.data = np.rint(_SCALE * np.sqrt(visits.data, dtype=float))
        return visits
