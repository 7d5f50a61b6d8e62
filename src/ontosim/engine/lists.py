"""The kernel for a list of pairs."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from ontosim.arrays import Array
from ontosim.arrays.ragged import slices_by_cost
from ontosim.engine.ancestry import Ancestry, Credit
from ontosim.engine.concepts import Context
from ontosim.engine.kernel import Contest
from ontosim.engine.memo import lazy
from ontosim.engine.signatures import Signatures

_ENTRIES = 2**17
"""Ancestors handled at once: few enough to stay in the processor's cache."""
_MANY_PAIRS = 4096


class Overlap:
    """Where the ancestors of each left item meet those of the right item beside it."""

    def __init__(self, left: Ancestry, right: Ancestry) -> None:
        self.left, self.right = left, right
        mine, theirs = left.owners << 32 | left.ancestors, right.owners << 32 | right.ancestors
        found = theirs.searchsorted(mine)
        self.in_left = np.flatnonzero(theirs.take(found, mode="clip") == mine)
        self.in_right = found[self.in_left]
        self.pair, self.node = left.owners[self.in_left], left.ancestors[self.in_left]


class ListKernel:
    """Pairs of the i-th left item and the i-th right item."""

    def __init__(self, context: Context, left: Ancestry, right: Ancestry) -> None:
        self._context, self.left, self.right = context, left, right
        self.shape: tuple[int, ...] = (len(left),)

    def spread(self, values: Array, on_left: bool) -> Array:
        return values

    def same(self) -> tuple[Array, ...]:
        return np.nonzero(self.left.rows == self.right.rows)

    @lazy
    def batches(self) -> list[slice]:
        return slices_by_cost(self.left.sizes + self.right.sizes, _ENTRIES)

    def overlaps(self) -> Iterable[tuple[slice, Overlap]]:
        """Batch by batch, so that a long list of deep concepts takes little memory."""
        return self._only if len(self.batches) == 1 else map(self._overlap, self.batches)

    @lazy
    def _only(self) -> list[tuple[slice, Overlap]]:
        return [self._overlap(self.batches[0])]

    def _overlap(self, batch: slice) -> tuple[slice, Overlap]:
        return batch, Overlap(self.left[batch], self.right[batch])

    def best(self, contest: Contest) -> Array:
        if contest.by_steps or len(self.left) < _MANY_PAIRS:
            return self._best_by_search(contest)
        context = self._context
        signatures = context.memo.get(
            ("signatures", contest), lambda: Signatures(context.taxonomy, contest)
        )
        best, unsure = signatures.best(self.left.rows, self.right.rows)
        rest = ListKernel(context, self.left[unsure], self.right[unsure])
        best[unsure] = rest._best_by_search(contest)
        return best

    def _best_by_search(self, contest: Contest) -> Array:
        best = np.full(self.shape, contest.floor, contest.weights.dtype)
        steps = self._context.taxonomy.nodes.steps
        for batch, met in self.overlaps():
            values = contest.offers(met.left, met.in_left, steps)
            if contest.by_steps:
                values -= steps[met.right.positions[met.in_right]]
            np.maximum.at(best[batch], met.pair, values)
        return best

    def total(self, credit: Credit, on_left: bool) -> Array:
        totals = np.zeros(self.shape, credit.dtype)
        for batch, met in self.overlaps():
            items, places = (met.left, met.in_left) if on_left else (met.right, met.in_right)
            np.add.at(totals[batch], met.pair, credit.of(items)[places])
        return totals
