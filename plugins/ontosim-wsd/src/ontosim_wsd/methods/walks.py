"""Short random walks over all of a wordnet's links."""

import numpy as np
from scipy import sparse

import ontosim
from ontosim import Array

_NEGLIGIBLE = 0.001


class Walks:
    """Personalised PageRank cut off after a few steps, so that each sense can have its own."""

    def __init__(self, wordnet: ontosim.Taxonomy) -> None:
        ends = np.hstack([wordnet.links(relation) for relation in wordnet.all_relations])
        shape = (len(wordnet), len(wordnet))
        linked = sparse.csr_array((np.ones(ends.shape[1], bool), tuple(ends)), shape)
        linked = (linked + linked.T).astype(np.float32)
        self.degree: Array = np.maximum(linked.sum(axis=1), 1)
        self._step = sparse.diags_array(1 / self.degree) @ linked

    def visits(self, concepts: Array, steps: int) -> sparse.csr_array:
        """For each concept, how often a walk from it is expected to be at every concept."""
        ones, shape = np.ones(len(concepts), np.float32), (len(concepts), len(self.degree))
        total = here = sparse.csr_array((ones, concepts, np.arange(len(concepts) + 1)), shape)
        for _ in range(steps):
            here = here @ self._step
            here.data[here.data < _NEGLIGIBLE] = 0
            here.eliminate_zeros()
            total = total + here
        return total

    def profiles(self, concepts: Array) -> sparse.csr_array:
        """Rows whose product says how often two walks meet. Meeting at a hub counts for less."""
        visits = self.visits(concepts, 4)
        visits.data /= np.sqrt(self.degree[visits.indices])
        return visits
