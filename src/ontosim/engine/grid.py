"""The kernel for a matrix: some rows against one strip of columns, handed out in tiles.

A small job is done with NumPy and SciPy, through tables with a row for every ancestor. A large one
is done with compiled loops, which need a table only for the ancestors that many columns share.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

import numpy as np

from ontosim.arrays import Array
from ontosim.arrays.acceleration import compiled_for
from ontosim.arrays.ragged import Ragged, offsets, slices, spans
from ontosim.engine.ancestry import Ancestry, Credit
from ontosim.engine.kernel import Contest
from ontosim.engine.memo import Memo, lazy
from ontosim.engine.sweep import Sweep
from ontosim.taxonomy.nodes import Nodes

T = TypeVar("T")

TILE_CELLS = 2**18
"""Formulas run on this many pairs at once, so that their temporaries stay in the cache."""
STRIP_CELLS = 2**22
"""The most that a table for one strip may hold."""
_WIDTH = 4096
_GENERAL = 64
"""An ancestor of more than one column in this many is quicker as a row than as a list."""


class Grid:
    """What all strips of a matrix have in common: its rows."""

    def __init__(self, nodes: Nodes, rows: Ancestry, columns: int) -> None:
        self.nodes, self.rows, self._memo = nodes, rows, Memo()
        self.compiled = compiled_for(int(rows.sizes.sum()) * columns)
        self.needed = np.zeros(len(nodes), bool)
        """Which nodes are ancestors of a row."""
        for part in slices(len(rows), 2**15):
            self.needed[rows[part].ancestors] = True

    @property
    def sweep(self) -> Sweep:
        return self._memo.get("sweep", lambda: Sweep(self.nodes, np.flatnonzero(self.needed)))

    def strips(self, columns: Ancestry, height: int = 1) -> list[slice]:
        """Cut the columns evenly, so that no table of a strip, or of this height, is too large."""
        tall = int(self.needed.sum())
        if self.compiled:
            tall = min(tall, int(_GENERAL * columns.sizes.mean()))
        widest = max(_WIDTH, STRIP_CELLS // len(self.rows))
        width = min(STRIP_CELLS // max(tall, 1), 2 * STRIP_CELLS // height, widest)
        return slices(
            len(columns), math.ceil(len(columns) / math.ceil(len(columns) / (width or 1)))
        )

    def tiles(self, columns: Ancestry) -> Iterator[tuple[slice, Tile]]:
        strip, height = _Strip(self, columns), max(TILE_CELLS // len(columns), 1)
        parts = self._memo.get(
            height, lambda: [(rows, self.rows[rows]) for rows in slices(len(self.rows), height)]
        )
        kind = CompiledTile if self.compiled else Tile
        return ((rows, kind(strip, left)) for rows, left in parts)


class _Strip:
    """Some columns, and what the first tile computes about them for the others."""

    def __init__(self, grid: Grid, columns: Ancestry) -> None:
        self.grid, self.columns = grid, columns
        self._known: dict[object, Any] = {}

    def once(self, key: object, compute: Callable[[], T]) -> T:
        if key not in self._known:
            self._known[key] = compute()
        return self._known[key]

    @lazy
    def by_row(self) -> tuple[Array, Array]:
        """The columns' rows in the closure, sorted, and the column of each."""
        order = np.argsort(self.columns.rows)
        return self.columns.rows[order], order

    @lazy
    def shared(self) -> Array:
        """The places of the columns' ancestors that a row has too, in order of node."""
        places = np.flatnonzero(self.grid.needed[self.columns.ancestors])
        return places[np.argsort(self.columns.ancestors[places])]

    @lazy
    def below(self) -> Ragged:
        """For each node, the columns at or under it. Its items go with those of ``shared``."""
        sizes = np.bincount(self.columns.ancestors[self.shared], minlength=len(self.grid.nodes))
        columns = self.columns.owners[self.shared]
        return Ragged(offsets(sizes).astype(np.uint64), columns.astype(np.uint32))

    @lazy
    def place(self) -> Array:
        """Each node's place among those with a column in ``below``, or -1."""
        used = self.below.sizes > 0
        return np.where(used, used.cumsum() - 1, -1).astype(np.int32)


class Tile:
    """Pairs of every left item with every right item."""

    def __init__(self, strip: _Strip, left: Ancestry) -> None:
        self._strip, self.left, self.right = strip, left, strip.columns
        self.shape: tuple[int, ...] = (len(left), len(self.right))

    def spread(self, values: Array, on_left: bool) -> Array:
        return values[:, None] if on_left else values[None, :]

    def same(self) -> tuple[Array, ...]:
        rows, columns = self._strip.by_row
        starts = rows.searchsorted(self.left.rows)
        sizes = rows.searchsorted(self.left.rows, "right") - starts
        return np.arange(len(sizes)).repeat(sizes), columns[spans(starts, sizes)]

    def best(self, contest: Contest) -> Array:
        sweep = self._strip.grid.sweep
        table = self._strip.once(contest, lambda: sweep.table(contest, self.right))
        return table.take(sweep.place[self.left.rows], axis=0)

    def _factors(self, credit: Credit, on_left: bool) -> tuple[Array, Array]:
        """A total is a product, of rows by ancestors and ancestors by columns. One side has 1s."""
        strip = self._strip
        if on_left:
            ones = strip.once("ones", lambda: np.ones(len(strip.shared), credit.dtype))
            return credit.of(self.left), ones
        ones = np.ones(len(self.left.ancestors), credit.dtype)
        return ones, strip.once(credit, lambda: credit.of(self.right)[strip.shared])

    def total(self, credit: Credit, on_left: bool) -> Array:
        strip, (mine, theirs) = self._strip, self._factors(credit, on_left)

        def dense() -> Array:
            table = np.zeros((strip.place.max() + 1, len(self.right)), credit.dtype)
            table[strip.place[self.right.ancestors[strip.shared]], strip.below.items] = theirs
            return table

        table = strip.once(("dense", on_left or credit), dense)
        rows = strip.place[self.left.ancestors]
        lists = Ragged(self.left.bounds, rows).where(rows >= 0)
        return lists.sparse(mine[rows >= 0], len(table)) @ table


class CompiledTile(Tile):
    def best(self, contest: Contest) -> Array:
        strip, left, nodes = self._strip, self.left, self._strip.grid.nodes

        def offers() -> tuple[tuple[Array, ...], tuple[Array, ...]]:
            below = strip.below
            sweep = Sweep(nodes, np.flatnonzero(below.sizes * _GENERAL > len(self.right)))
            rare = below.bounds, below.items, contest.offers(self.right, strip.shared, nodes.steps)
            return (sweep.place, sweep.table(contest, self.right)), rare

        costs = (nodes.steps[left.positions] * contest.by_steps).astype(contest.weights.dtype)
        out, floor = np.empty(self.shape, costs.dtype), costs.dtype.type(contest.floor)
        lists, parents = (left.bounds, left.ancestors, costs), nodes.parents
        strip.grid.compiled.best_ancestors(
            lists, (parents.bounds, parents.items), *strip.once(contest, offers), floor, out
        )
        return out

    def total(self, credit: Credit, on_left: bool) -> Array:
        (mine, theirs), below = self._factors(credit, on_left), self._strip.below
        out = np.empty(self.shape, credit.dtype)
        self._strip.grid.compiled.multiply(
            self.left.bounds, self.left.ancestors, mine, below.bounds, below.items, theirs, out
        )
        return out
