"""Matrices too large to hold, as independent tasks that run here or on a cluster."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from ontosim.arrays import Array
from ontosim.arrays.ragged import slices
from ontosim.bulk.search import Hits, Search
from ontosim.engine.scorer import Items, Scorer
from ontosim.engine.workers import Workers
from ontosim.io import limits

BLOCK_SIDE = 4096
_HIT_BYTES = 64
"""What one kept score takes while all are sorted and named."""


class Listed(Protocol):
    """Numbered items, with what to call each, and each one's id or else an empty string."""

    @property
    def items(self) -> Items: ...

    @property
    def names(self) -> list[str]: ...

    @property
    def ids(self) -> list[str]: ...


def threads_for(scorer: Scorer, count: int | None, scores: int) -> AbstractContextManager[Workers]:
    # A function of one pair holds the interpreter lock, and need not be safe in threads.
    return Workers.start(1 if scorer.formula.measure.pairwise else count, scores)


@dataclass(frozen=True, eq=False)
class MatrixJob:
    """A task is a pair of slices, and its result is that block of the matrix."""

    scorer: Scorer
    rows: Items
    columns: Items
    side: int

    @property
    def tasks(self) -> list[Any]:
        columns = slices(len(self.columns), self.side)
        return [(rows, these) for rows in slices(len(self.rows), self.side) for these in columns]

    def cells(self, task: Any) -> int:
        rows, columns = task
        return int((rows.stop - rows.start) * (columns.stop - columns.start))

    def run(self, task: Any, workers: Workers) -> Any:
        rows, columns = task
        left = self.rows.take(np.arange(rows.start, rows.stop))
        on_diagonal = self.rows is self.columns and rows == columns
        right = left if on_diagonal else self.columns.take(np.arange(columns.start, columns.stop))
        block = np.empty((len(left), len(right)), self.scorer.dtype)
        self.scorer.fill(left, right, block, workers)
        return block


@dataclass(frozen=True, eq=False)
class NeighborJob(MatrixJob):
    """A task is a slice of rows, and its result is their ``Hits``."""

    search: Search
    own_column: Array
    """For each row, the column that is the item itself."""

    @property
    def tasks(self) -> list[Any]:
        return slices(len(self.rows), self.side)

    def cells(self, task: Any) -> int:
        return super().cells((task, slice(0, len(self.columns))))

    def run(self, task: Any, workers: Workers) -> Hits:
        kept, own = Hits.joined([]), self.own_column[task]
        for columns in slices(len(self.columns), self.side):
            block = super().run((task, columns), workers)
            here = np.flatnonzero((own >= columns.start) & (own < columns.stop))
            block[here, own[here] - columns.start] = np.nan
            kept = self.search.update(kept, block, columns.start, workers)
            require_room_for_hits(len(kept.rows))
        kept = self.search.ranked(kept)
        return kept._replace(rows=kept.rows + task.start)


def require_room_for_hits(count: int) -> None:
    limits.require_memory(
        count * _HIT_BYTES,
        f"A list of {count:,} edges",
        "Give a stricter threshold or a smaller k.",
    )


def run_job(
    job: MatrixJob, tasks: Sequence[Any], workers: Workers, client: Any
) -> Iterator[tuple[Any, Any]]:
    """Yield each task with its result, in any order."""
    if client is None:
        yield from ((task, job.run(task, workers)) for task in tasks)
        return
    from ontosim.bulk.dask import run_on_cluster

    for task, result in run_on_cluster(job, tasks, client):
        workers.advance(job.cells(task))
        yield task, result
