"""Running a combiner over sets of concepts."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np

from ontosim.arrays import Array
from ontosim.arrays.ragged import slices_by_cost
from ontosim.engine.scorer import Formula, Scorer, as_block
from ontosim.engine.set_kernels import SetGrid, SetList, SetTile
from ontosim.engine.sets import SetKernel, SetPairs, Sets
from ontosim.engine.strategies import Combiner
from ontosim.engine.workers import Workers

TABLE_BYTES = 2**30
"""A matrix whose tables of best matches would be larger than this is done in parts."""
_LARGE_PAIR = 2**13
"""Two sets with more pairs of concepts than this are quicker as a matrix than as a list."""


class SetScorer(Scorer):
    """A combiner over the scores of the two sets' concepts."""

    def __init__(self, formula: Formula, combiner: Combiner, params: Mapping[str, Any]) -> None:
        super().__init__(formula)
        self._combiner, self._params = combiner, params

    def usable(self, items: Sets) -> Array:
        return items.members.sizes > 0

    def _combine(self, kernel: SetKernel, workers: Workers) -> Array:
        scores = self._combiner.function(SetPairs(kernel, self.formula, workers), **self._params)
        return as_block(scores, kernel.shape, self.dtype, f"combiner {self._combiner.name}")

    def _pairs(self, left: Sets, right: Sets, workers: Workers) -> Array:
        cells = left.members.sizes * right.members.sizes
        small, large = np.flatnonzero(cells <= _LARGE_PAIR), np.flatnonzero(cells > _LARGE_PAIR)
        scores, alone = np.empty(len(cells), self.dtype), workers.alone

        def score(batch: Array) -> None:
            one, other = left.take(batch), right.take(batch)
            if cells[batch[0]] > _LARGE_PAIR:
                self._fill(one, other, scores[batch[0] :][:1, None], alone)
            else:
                scores[batch] = self._combine(SetList(self.formula, one, other, alone), alone)
            workers.advance(len(batch))

        batches = [small[part] for part in slices_by_cost(cells[small], 2**17)]
        workers.run(score, [*batches, *large[:, None]])
        return scores

    def _fill(
        self, rows: Sets, columns: Sets, out: Array, workers: Workers, mirror: Array | None = None
    ) -> None:
        """Fill ``out``, and ``mirror`` with its transpose."""
        symmetric = rows is columns and self._combiner.symmetric and self.formula.measure.symmetric
        if SetGrid.cells(self.formula, rows, columns) * self.dtype.itemsize > TABLE_BYTES:
            return self._fill_halves(rows, columns, out, workers, mirror, symmetric)
        grid = SetGrid(self.formula, rows, columns, workers)
        mirror = out if symmetric else mirror

        def fill(tile: SetTile) -> None:
            scores = out[tile.rows, tile.columns] = self._combine(tile, workers)
            workers.advance(scores.size)
            if mirror is not None and not (symmetric and tile.rows == tile.columns):
                mirror[tile.columns, tile.rows] = scores.T
                workers.advance(scores.size)

        first, *others = [
            SetTile(grid, row, column)
            for column in range(len(grid.columns.cuts))
            for row in range(column + 1 if symmetric else len(grid.rows.cuts))
        ]
        workers.run(fill, [first])  # The first tile makes the tables, with all the threads.
        workers.run(fill, others)

    def _fill_halves(
        self,
        rows: Sets,
        columns: Sets,
        out: Array,
        workers: Workers,
        mirror: Array | None,
        symmetric: bool,
    ) -> None:
        def halves(sets: Sets, split: bool) -> list[tuple[slice, Sets]]:
            middle = len(sets) // 2
            cuts = [slice(0, middle), slice(middle, None)] if split else [slice(None)]
            return [(cut, sets.take(np.arange(len(sets))[cut])) for cut in cuts]

        tall = len(rows) >= len(columns)
        upper = halves(rows, tall)
        for i, (these, left) in enumerate(upper):
            for j, (those, right) in enumerate(upper if symmetric else halves(columns, not tall)):
                if not symmetric or i <= j:
                    across = out if symmetric and i < j else mirror
                    part = None if across is None else across[those, these]
                    self._fill(left, right, out[these, those], workers, part)
