"""Filling a table of best common ancestors from the top down."""

from itertools import pairwise

import numpy as np

from ontosim.arrays import Array
from ontosim.arrays.ragged import Ragged
from ontosim.engine.ancestry import Ancestry
from ontosim.engine.kernel import Contest
from ontosim.taxonomy.nodes import Nodes


class Sweep:
    """A row for each of some sorted nodes, among which are all their ancestors.

    A node shares with a column what its parents share with it, and itself if it is one of the
    column's ancestors. So its row is the maximum of its parents' rows, with a few cells raised.
    """

    def __init__(self, nodes: Nodes, chosen: Array) -> None:
        self._steps = nodes.steps
        self.place = np.full(len(nodes), -1, np.int32)
        """Each node's row, or -1."""
        self.place[chosen] = np.arange(len(chosen))
        depth = nodes.depth[chosen]
        self._starts = np.searchsorted(depth, np.arange(depth.max(initial=0) + 2))
        parents = nodes.parents.take(chosen)
        parents = Ragged(parents.bounds, self.place[parents.items])
        levels = [slice(start, stop) for start, stop in pairwise(self._starts.tolist())]
        self._levels = [(level, parents.part(level)) for level in levels]

    def table(self, contest: Contest, columns: Ancestry) -> Array:
        row = self.place[columns.ancestors]
        used = np.flatnonzero(row >= 0)
        used = used[np.argsort(row[used])]
        cells = row[used].astype(np.int64) * len(columns) + columns.owners[used]
        values = contest.offers(columns, used, self._steps)
        cuts = pairwise(row[used].searchsorted(self._starts).tolist())

        table = np.empty((self._starts[-1], len(columns)), contest.weights.dtype)
        for (rows, parents), (low, high) in zip(self._levels, cuts, strict=True):
            if rows.start == 0:
                table[rows] = contest.floor
            else:
                parents.reduce_rows(np.maximum, table, out=table[rows])
                if contest.by_steps:
                    table[rows] -= 1
            np.maximum.at(table.reshape(-1), cells[low:high], values[low:high])
        return table
