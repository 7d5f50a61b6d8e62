"""The kernel for a matrix: all rows against one strip of columns, handed out in tiles."""

from __future__ import annotations

import math
import threading
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from ontosim.arrays import Array
from ontosim.arrays.ragged import Ragged, offsets, renumber, slices
from ontosim.engine.ancestry import Ancestry, Credit
from ontosim.engine.kernel import Contest
from ontosim.engine.memo import Memo, lazy
from ontosim.taxonomy.nodes import Nodes

TILE_CELLS = 2**18
"""Formulas run on this many pairs at once, so that their temporaries stay in the cache."""
STRIP_CELLS = 2**23
"""The size of a table with a row per ancestor and a column per column of the strip."""


class Sweep:
    """Fills a table of best common ancestors from the top down.

    A node shares with a column what its parents share with it, and itself if it is one of the
    column's ancestors. So its row is the maximum of its parents' rows, with a few cells raised.
    """

    def __init__(self, nodes: Nodes, needed: Array) -> None:
        self._steps, self._spare = nodes.steps, threading.local()
        # Within a level, nodes with more parents come first: the k-th parents then form a prefix.
        order = needed[np.lexsort((-nodes.parents.sizes[needed], nodes.depth[needed]))]
        self.place = np.full(len(nodes), -1, np.int64)
        self.place[order] = np.arange(len(order))
        depth = nodes.depth[order]
        self._starts = np.searchsorted(depth, np.arange(depth[-1] + 2))
        parents = nodes.parents.take(order)
        parents = Ragged(parents.bounds, self.place[parents.items])
        self._levels = [
            (slice(start, stop), parents.part(slice(start, stop)).slots[1])
            for start, stop in pairwise(self._starts.tolist())
        ]

    def table(self, contest: Contest, columns: Ancestry) -> Array:
        width, row = len(columns), self.place[columns.ancestors]
        used = np.flatnonzero(row >= 0)
        used = used[np.argsort(row[used])]
        cells = row[used] * width + columns.owners[used]
        values = contest.weights[columns.ancestors[used]]
        if contest.by_steps:
            values -= self._steps[columns.positions[used]]
        cuts = pairwise(row[used].searchsorted(self._starts).tolist())

        # Each thread keeps its memory from strip to strip: fresh pages cost as much as the sweep.
        size, spare = self._starts[-1] * width, vars(self._spare).setdefault("tables", {})
        if len(spare.get(contest, ())) < size:
            spare[contest] = np.empty(size, contest.weights.dtype)
        flat = spare[contest][:size]
        table = flat.reshape(-1, width)
        for (rows, slots), (low, high) in zip(self._levels, cuts, strict=True):
            level, above = table[rows], table[: rows.start]
            if not slots:
                level.fill(contest.floor)
            else:
                above.take(slots[0], axis=0, out=level, mode="clip")
                for slot in slots[1:]:
                    part = level[: len(slot)]
                    np.maximum(part, above.take(slot, axis=0), out=part)
                if contest.by_steps:
                    level -= 1
            np.maximum.at(flat, cells[low:high], values[low:high])
        return table


class Grid:
    """What all strips of a matrix have in common: its rows."""

    def __init__(self, nodes: Nodes, rows: Ancestry) -> None:
        self.nodes, self.rows = nodes, rows
        self._needed = rows.rows if rows.concepts is None else nodes.with_ancestors(rows.rows)
        self._memo = Memo()

    @property
    def sweep(self) -> Sweep:
        return self._memo.get("sweep", lambda: Sweep(self.nodes, self._needed))

    def strips(self, columns: Ancestry, height: int = 0) -> list[slice]:
        """Cut the columns evenly, so that no table of a strip, or of this height, is too large."""
        for_sweep = STRIP_CELLS / max(len(self._needed), len(self.rows), height)
        # A table for sums has a row for each ancestor of each column, or for each node.
        for_sums = max((STRIP_CELLS / columns.sizes.mean()) ** 0.5, STRIP_CELLS / len(self.nodes))
        count = math.ceil(len(columns) / max(min(for_sweep, for_sums), 1))
        return slices(len(columns), math.ceil(len(columns) / count))

    def tiles(self, columns: Ancestry) -> Iterator[tuple[slice, Tile]]:
        strip, height = _Strip(self, columns), max(TILE_CELLS // len(columns), 1)
        parts = self._memo.get(
            height, lambda: [(rows, self.rows[rows]) for rows in slices(len(self.rows), height)]
        )
        return ((rows, Tile(strip, left)) for rows, left in parts)


class _Strip:
    """Tables for some columns, each computed when the first tile asks for it."""

    def __init__(self, grid: Grid, columns: Ancestry) -> None:
        self.grid, self.columns = grid, columns
        self._tables: dict[object, Array] = {}

    def best(self, contest: Contest) -> Array:
        if contest not in self._tables:
            self._tables[contest] = self.grid.sweep.table(contest, self.columns)
        return self._tables[contest]

    @lazy
    def is_column(self) -> Array:
        marks = np.zeros(len(self.grid.nodes), bool)
        marks[self.columns.rows] = True
        return marks

    @lazy
    def place(self) -> Array:
        """Each node's row in the tables of ``credited``, or -1 if no column is under it."""
        nodes = renumber(self.columns.ancestors, len(self.grid.nodes))[0]
        place = np.full(len(self.grid.nodes), -1, np.int32)
        place[nodes] = np.arange(len(nodes))
        return place

    def credited(self, credit: Credit, with_values: bool) -> Array:
        """Ancestors by columns: the credit, or 1, where the column has that ancestor."""
        key, columns = credit if with_values else None, self.columns
        if key not in self._tables:
            rows = self.place[columns.ancestors]
            table = self._tables[key] = np.zeros((rows.max() + 1, len(columns)), credit.dtype)
            table[rows, columns.owners] = credit.of(columns) if with_values else 1
        return self._tables[key]


class Tile:
    """Pairs of every left item with every right item."""

    def __init__(self, strip: _Strip, left: Ancestry) -> None:
        self._strip, self.left, self.right = strip, left, strip.columns
        self.shape: tuple[int, ...] = (len(left), len(self.right))

    def spread(self, values: Array, on_left: bool) -> Array:
        return values[:, None] if on_left else values[None, :]

    def same(self) -> tuple[Array, ...]:
        rows = np.flatnonzero(self._strip.is_column.take(self.left.rows))
        row, column = np.nonzero(self.left.rows[rows, None] == self.right.rows)
        return rows[row], column

    def best(self, contest: Contest) -> Array:
        return self._strip.best(contest).take(self._strip.grid.sweep.place[self.left.rows], axis=0)

    @lazy
    def _shared(self) -> tuple[Ragged, Array]:
        """The rows' ancestors that any column has, and which of all their ancestors those are."""
        rows = self._strip.place.take(self.left.ancestors)
        keep = rows >= 0
        return Ragged(offsets(self.left.sizes), rows).where(keep), keep

    def total(self, credit: Credit, on_left: bool) -> Array:
        (lists, keep), table = self._shared, self._strip.credited(credit, not on_left)
        values = credit.of(self.left)[keep] if on_left else np.ones(len(lists.items), credit.dtype)
        return lists.sparse(values, len(table)) @ table
