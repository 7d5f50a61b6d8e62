"""Best matches between sets, for a list of pairs and for a matrix."""

from __future__ import annotations

import numpy as np

from ontosim.arrays import Array
from ontosim.arrays.ragged import Ragged, offsets, slices, spans
from ontosim.engine.ancestry import Ancestry
from ontosim.engine.grid import Grid
from ontosim.engine.memo import Memo, lazy
from ontosim.engine.scorer import Formula
from ontosim.engine.sets import Sets
from ontosim.engine.workers import Workers

_TILE_SIDE = 400
"""No power of two, at which transposing a tile thrashes the cache."""


class SetList:
    """Pairs of the i-th left set and the i-th right set."""

    def __init__(self, formula: Formula, left: Sets, right: Sets, workers: Workers) -> None:
        self._formula, self._left, self._right, self._workers = formula, left, right, workers
        self.shape: tuple[int, ...] = (len(left),)

    def places(self, first: bool) -> tuple[Sets, Array]:
        return self._left if first else self._right, np.arange(len(self._left))

    @lazy
    def _rows(self) -> Ragged:
        """For each concept of each left set, its scores against the right set."""
        partners = self._right.members.take(self._left.members.owners)
        left, right = self._left.members.items.repeat(partners.sizes), partners.items
        one, other = (Ancestry.of(self._left.nodes, concepts) for concepts in (left, right))
        return Ragged(partners.bounds, self._formula.over_list(one, other, self._workers))

    @lazy
    def _columns(self) -> Ragged:
        """The same scores, for each concept of each right set."""
        left, right = self._left.members, self._right.members
        pair = right.owners
        sizes = left.sizes[pair]
        column = np.arange(len(pair)) - right.bounds[pair]
        cells = self._rows.bounds[spans(left.bounds[pair], sizes)] + column.repeat(sizes)
        return Ragged(offsets(sizes), self._rows.items[cells])

    def reduce(self, first: bool, outer: np.ufunc, inner: np.ufunc) -> Array:
        scores, sets = (self._rows, self._left) if first else (self._columns, self._right)
        return sets.members.reduce(outer, scores.reduce(inner, scores.items))


class _Axis:
    """The sets along one side of a matrix, cut into the parts that tiles use."""

    def __init__(self, sets: Sets, step: int) -> None:
        self.sets, (self.concepts, self.lists) = sets, sets.compact
        self.cuts = slices(len(sets), step)
        self.parts = (
            [self.lists.part(cut) for cut in self.cuts] if len(sets) > step else [self.lists]
        )


class SetGrid:
    """All left sets against all right sets.

    Every set's best match to every concept of the other side is found once. A tile then only adds
    up rows of that table, so nothing loops over pairs of sets.
    """

    def __init__(self, formula: Formula, left: Sets, right: Sets, workers: Workers) -> None:
        self._formula, self._workers, self._memo = formula, workers, Memo()
        self._mirrored = left is right and formula.measure.symmetric
        self.rows = _Axis(left, max(_TILE_SIDE, _TILE_SIDE**2 // len(right)))
        self.columns = _Axis(right, max(_TILE_SIDE, _TILE_SIDE**2 // len(left)))

    @staticmethod
    def cells(formula: Formula, left: Sets, right: Sets) -> int:
        """The size of the tables that a grid would hold."""
        one, other = len(left.compact[0]) * len(right), len(right.compact[0]) * len(left)
        return one if left is right and formula.measure.symmetric else one + other

    def tables(self, first: bool, how: np.ufunc) -> list[Array]:
        """For each part of the other side: this side's concepts by that part's sets."""
        first = first or self._mirrored
        return self._memo.get((first, how), lambda: self._tables(first, how))

    def _tables(self, first: bool, how: np.ufunc) -> list[Array]:
        own, other = (self.rows, self.columns) if first else (self.columns, self.rows)
        dtype = self._formula.context.dtype
        grid = Grid(own.sets.nodes, other.concepts, len(own.concepts))
        # One allocation, because the system backs only large ones with huge pages.
        whole = np.empty(len(own.concepts) * len(other.sets), dtype)
        height = len(own.concepts)
        tables = [whole[c.start * height : c.stop * height].reshape(height, -1) for c in other.cuts]

        def fill(strip: slice) -> None:
            concepts = own.concepts[strip]
            scores = np.empty((len(other.concepts), len(concepts)), dtype)
            self._formula.over_strip(grid, concepts, scores, self._workers, flip=first)
            for table, part in zip(tables, other.parts, strict=True):
                table[strip] = part.reduce_rows(how, scores).T

        self._workers.run(
            fill, grid.strips(own.concepts, max(len(other.parts[0]), len(other.concepts)))
        )
        return tables


class SetTile:
    """One part of a grid's rows against one part of its columns."""

    def __init__(self, grid: SetGrid, row: int, column: int) -> None:
        self._grid, self._row, self._column = grid, row, column
        self.rows, self.columns = grid.rows.cuts[row], grid.columns.cuts[column]
        self.shape: tuple[int, ...] = len(grid.rows.parts[row]), len(grid.columns.parts[column])

    def places(self, first: bool) -> tuple[Sets, Array]:
        if first:
            return self._grid.rows.sets, np.arange(self.rows.start, self.rows.stop)[:, None]
        return self._grid.columns.sets, np.arange(self.columns.start, self.columns.stop)[None, :]

    def reduce(self, first: bool, outer: np.ufunc, inner: np.ufunc) -> Array:
        grid, tables = self._grid, self._grid.tables(first, inner)
        if first:
            return grid.rows.parts[self._row].reduce_rows(outer, tables[self._column])
        transposed = grid.columns.parts[self._column].reduce_rows(outer, tables[self._row])
        return np.ascontiguousarray(transposed.T)
