"""The kernel for a matrix: some rows against one strip of columns, handed out in tiles.

A small job is done with NumPy and SciPy, through tables with a row for every ancestor. A large one
is done with compiled loops, which need a table only for the ancestors that many columns share.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np

from ontosim.arrays import Array
from ontosim.arrays.acceleration import compiled_for
from ontosim.arrays.ragged import Ragged, firsts, slices, slices_by_cost, spans
from ontosim.engine.ancestry import Ancestry, Ranking, Summands
from ontosim.engine.concepts import Context
from ontosim.engine.memo import Memo, lazy
from ontosim.taxonomy.graph import Graph

TILE_CELLS = 2**18
"""Formulas run on this many pairs at once, so that their temporaries stay in the cache."""
STRIP_CELLS = 2**22
"""The most that a table for one strip may hold."""
FEW = 16
"""Up to this many columns, a row's ancestors cost more than its scores."""
_WIDTH = 2048
_GENERAL = 32
"""For a maximum, an ancestor of over one column in this many is quicker as a row than a list."""
_GENERAL_IN_SUMS = 4


class Grid:
    """What all strips of a matrix have in common: its rows."""

    def __init__(self, context: Context, rows: Ancestry, columns: int) -> None:
        self._context, self.nodes, self.rows = context, context.taxonomy.graph, rows
        self._entries, self._memo = int(rows.sizes.sum()), Memo()
        self.compiled: Any = compiled_for(self._entries * columns) if columns > FEW else None
        # Taking all nodes can be quicker than finding those above many rows.
        self._whole = self._entries > len(self.nodes) // 2 and bool(self.compiled or columns <= FEW)
        self.needed = np.full(len(self.nodes), self._whole)
        """Which nodes may be ancestors of a row."""
        for part in () if self._whole else slices_by_cost(rows.sizes, 2**19):
            self.needed[rows[part].ancestors] = True

    @property
    def sweep(self) -> _Sweep:
        memo = self._context.memo if self._whole else self._memo
        return memo.get("sweep", lambda: _Sweep(self.nodes, np.flatnonzero(self.needed)))

    def strips(self, columns: Ancestry, height: int = 1) -> list[slice]:
        """Cut the columns evenly, so that no table of a strip, or of this height, is too large."""
        tall = int(np.count_nonzero(self.needed))
        if self.compiled:
            tall = min(tall, int(_GENERAL * columns.sizes.mean()))
        widest = max(_WIDTH, STRIP_CELLS // len(self.rows))
        width = min(STRIP_CELLS // max(tall, 1), 2 * STRIP_CELLS // height, widest)
        count = math.ceil(len(columns) / max(width, 1))
        return slices(len(columns), math.ceil(len(columns) / count))

    def tiles(self, columns: Ancestry, reach: int | None = None) -> Iterator[tuple[slice, Tile]]:
        """Each tile with its rows. With ``reach``, row i needs the columns up to ``reach + i``."""
        strip, kind = _Strip(self, columns), _CompiledTile if self.compiled else Tile
        for rows, left in self._parts(len(columns)):
            width = len(columns) if reach is None else min(reach + rows.stop, len(columns))
            if width > 0:
                yield rows, kind(strip, left, width)

    def _parts(self, width: int) -> Iterator[tuple[slice, Ancestry]]:
        def cut() -> Iterator[tuple[slice, Ancestry]]:
            parts = slices_by_cost(self.rows.sizes + width, TILE_CELLS)
            return ((rows, self.rows[rows]) for rows in parts)

        # The parts keep their ancestors for the next strip, unless those are too many.
        if self._entries > STRIP_CELLS:
            return cut()
        return iter(self._memo.get(width, lambda: list(cut())))


class _Strip:
    """Some columns, and what the first tile computes about them for the others."""

    def __init__(self, grid: Grid, columns: Ancestry) -> None:
        self.grid, self.columns, self.memo = grid, columns, Memo(16)

    @lazy
    def by_row(self) -> tuple[Array, Array]:
        """The columns' rows in the closure, sorted, and the column of each."""
        order = np.argsort(self.columns.rows)
        return self.columns.rows[order], order

    @lazy
    def shared(self) -> Array:
        """The places of the columns' ancestors that a row has too, by node and then by column."""
        places = np.flatnonzero(self.grid.needed[self.columns.ancestors])
        keys = self.columns.ancestors[places].astype(np.int64) << 32 | places
        return np.sort(keys) & 0xFFFFFFFF

    @lazy
    def _runs(self) -> tuple[Array, Array]:
        """The distinct nodes of ``shared``, and the bounds of each one's places in it."""
        nodes = self.columns.ancestors[self.shared]
        starts = np.flatnonzero(firsts(nodes))
        return nodes[starts], np.append(starts, len(nodes))

    @lazy
    def below(self) -> Ragged:
        """For each node, the columns at or under it. Its items go with those of ``shared``."""
        nodes, bounds = self._runs
        gaps = np.diff(nodes, prepend=-1, append=len(self.grid.nodes))
        columns = self.columns.owners[self.shared]
        return Ragged(bounds.astype(np.uint32).repeat(gaps), columns.astype(np.uint32))

    def general(self, share: float) -> Array:
        """The nodes that are above more than one column in ``share``."""
        nodes, bounds = self._runs
        return nodes[np.diff(bounds) > len(self.columns) // share]

    def factors(self, summands: Summands, on_left: bool, share: float) -> tuple[Array, ...]:
        """The columns' side of a sum, which is a product of two sparse matrices.

        Returns a factor for each of ``shared``, which is 1 if the summands are the rows'; the row
        of each general node in a table, or -1; and that table, which has the same factors.
        """

        def compute() -> tuple[Array, ...]:
            if on_left:
                factors = np.ones(len(self.shared), summands.dtype)
            else:
                factors = summands.of(self.columns)[self.shared]
            place = _places(general := self.general(share), len(self.grid.nodes))
            rows = place[self.columns.ancestors[self.shared]]
            table = np.zeros((len(general), len(self.columns)), summands.dtype)
            table[rows[rows >= 0], self.below.items[rows >= 0]] = factors[rows >= 0]
            return factors, place, table

        return self.memo.get("ones" if on_left else summands, compute)


class Tile:
    """Pairs of every left item with each of the first ``width`` columns of a strip."""

    def __init__(self, strip: _Strip, left: Ancestry, width: int) -> None:
        self._strip, self.left, self.right = strip, left, strip.columns[slice(0, width)]
        self.shape: tuple[int, ...] = (len(left), width)

    def spread(self, values: Array, on_left: bool) -> Array:
        return values[:, None] if on_left else values[None, :]

    def same(self) -> tuple[Array, ...]:
        nodes, columns = self._strip.by_row
        starts = nodes.searchsorted(self.left.rows)
        sizes = nodes.searchsorted(self.left.rows, "right") - starts
        row, column = np.arange(len(sizes)).repeat(sizes), columns[spans(starts, sizes)]
        inside = column < self.shape[1]
        return row[inside], column[inside]

    def best(self, ranking: Ranking) -> Array:
        strip, sweep = self._strip, self._strip.grid.sweep
        table = strip.memo.get(ranking, lambda: sweep.table(ranking, strip.columns))
        return table[sweep.place[self.left.rows], : self.shape[1]]

    def total(self, summands: Summands, on_left: bool) -> Array:
        _, place, table = self._strip.factors(summands, on_left, math.inf)
        rows = place[self.left.ancestors]
        lists = Ragged(self.left.bounds, rows).where(used := rows >= 0)
        product = lists.sparse(self._factors(summands, on_left)[used], len(table)) @ table
        return product[:, : self.shape[1]]

    def _factors(self, summands: Summands, on_left: bool) -> Array:
        if on_left:
            self._strip.memo.get(
                ("rows", summands), lambda: summands.prepare(self._strip.grid.rows)
            )
            return summands.of(self.left)
        return np.ones(len(self.left.ancestors), summands.dtype)


class _CompiledTile(Tile):
    def best(self, ranking: Ranking) -> Array:
        strip, nodes, dtype = self._strip, self._strip.grid.nodes, ranking.weights.dtype
        parents = nodes.parents.bounds, nodes.parents.items
        floor, step = dtype.type(ranking.floor), dtype.type(ranking.by_steps)

        def of_columns() -> tuple[tuple[Array, ...], ...]:
            weights = ranking.of(strip.columns, strip.shared, nodes.steps)
            below, chosen = (
                (strip.below.bounds, strip.below.items, weights),
                strip.general(_GENERAL),
            )
            general = (
                _places(chosen, len(nodes)),
                np.empty((len(chosen), len(strip.columns)), dtype),
            )
            strip.grid.compiled.sweep(chosen, parents, below, general, floor, step)
            return below, general

        below, general = strip.memo.get(ranking, of_columns)
        closure, out = (
            (nodes.closure.bounds, nodes.closure.items, nodes.steps),
            np.empty(self.shape, dtype),
        )
        strip.grid.compiled.best_ancestors(
            self.left.rows, closure, parents, below, general, floor, step, out
        )
        return out

    def total(self, summands: Summands, on_left: bool) -> Array:
        strip, left = self._strip, self.left
        factors, place, table = strip.factors(summands, on_left, _GENERAL_IN_SUMS)
        out = np.empty(self.shape, summands.dtype)
        strip.grid.compiled.multiply(
            (left.bounds, left.ancestors, self._factors(summands, on_left)),
            (strip.below.bounds, strip.below.items, factors),
            (place, table),
            out,
        )
        return out


class _Sweep:
    """Fills a table of best common ancestors from the top down.

    It has a row for each of some sorted nodes, among which are all their ancestors. A node shares
    with a column what its parents share with it, and itself if it is one of the column's ancestors.
    So its row is the maximum of its parents' rows, with a few cells raised.
    """

    def __init__(self, nodes: Graph, chosen: Array) -> None:
        self._steps, self.place = nodes.steps, _places(chosen, len(nodes))
        depth = nodes.depth[chosen]
        self._starts = np.searchsorted(depth, np.arange(depth.max(initial=0) + 2))
        parents = nodes.parents.take(chosen)
        parents = Ragged(parents.bounds, self.place[parents.items])
        levels = [slice(start, stop) for start, stop in pairwise(self._starts.tolist())]
        self._levels = [(level, parents.part(level)) for level in levels]

    def table(self, ranking: Ranking, columns: Ancestry) -> Array:
        row = self.place[columns.ancestors]
        used = np.flatnonzero(row >= 0)
        used = used[np.argsort(row[used])]
        cells = row[used].astype(np.int64) * len(columns) + columns.owners[used]
        values = ranking.of(columns, used, self._steps)
        cuts = pairwise(row[used].searchsorted(self._starts).tolist())

        table = np.empty((self._starts[-1], len(columns)), ranking.weights.dtype)
        for (rows, parents), (low, high) in zip(self._levels, cuts, strict=True):
            if rows.start == 0:
                table[rows] = ranking.floor
            else:
                parents.reduce_rows(np.maximum, table, out=table[rows])
                if ranking.by_steps:
                    table[rows] -= 1
            np.maximum.at(table.reshape(-1), cells[low:high], values[low:high])
        return table


def _places(chosen: Array, count: int) -> Array:
    """For each of ``count`` nodes its place among the chosen ones, or -1."""
    place = np.full(count, -1, np.int32)
    place[chosen] = np.arange(len(chosen))
    return place
