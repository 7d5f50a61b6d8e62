"""Keeping each row's best scores while a matrix goes by in blocks."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ontosim.arrays import Array
from ontosim.arrays.ragged import slices
from ontosim.engine.workers import Workers

_LARGEST = np.finfo(np.float32).max


class Hits(NamedTuple):
    """Kept scores, with the row and the column of each."""

    rows: Array
    columns: Array
    scores: Array

    @classmethod
    def joined(cls, parts: list[Hits]) -> Hits:
        nothing = cls(np.zeros(0, np.int32), np.zeros(0, np.int32), np.zeros(0, np.float32))
        return cls(*map(np.concatenate, zip(nothing, *parts, strict=True)))


@dataclass(frozen=True)
class Search:
    """Which scores to keep. Of equal scores, the one in the earlier column wins."""

    k: int | None
    threshold: float | None
    distance: bool

    def merit(self, scores: Array) -> Array:
        """Larger is better. An infinite distance still beats having no score."""
        return np.maximum(-scores, -_LARGEST) if self.distance else scores

    def ranked(self, hits: Hits) -> Hits:
        """In order of row and then from best to worst, with at most ``k`` to a row."""
        order = np.lexsort((hits.columns, -self.merit(hits.scores), hits.rows))
        if self.k is not None:
            rows = hits.rows[order]
            order = order[np.arange(len(rows)) - rows.searchsorted(rows) < self.k]
        return Hits(*(part[order] for part in hits))

    def update(self, kept: Hits, block: Array, first_column: int, workers: Workers) -> Hits:
        """Add a block that lies to the right of all earlier ones. NaN is never kept."""
        to_beat = np.full(len(block), -np.inf, block.dtype)
        if self.k is not None:
            counts = np.bincount(kept.rows, minlength=len(block))
            full = counts == self.k
            to_beat[full] = self.merit(kept.scores[counts.cumsum()[full] - 1])

        def select(rows: slice) -> Hits:
            row, column = np.divmod(self._candidates(block[rows], to_beat[rows]), block.shape[1])
            places = (part.astype(np.int32) for part in (row + rows.start, column + first_column))
            return Hits(*places, block[rows][row, column])  # type: ignore[call-arg]

        found = workers.run(select, slices(len(block), max(2**18 // block.shape[1], 1)))
        joined = Hits.joined([kept, *found])
        return joined if self.k is None else self.ranked(joined)

    def _candidates(self, scores: Array, to_beat: Array) -> Array:
        merit = self.merit(scores)
        keep = merit > to_beat[:, None]
        if self.threshold is not None:
            keep &= scores <= self.threshold if self.distance else scores >= self.threshold
        if self.k is not None and np.count_nonzero(keep) > 4 * self.k * len(keep):
            merit = np.where(keep, merit, -np.inf)
            cut = np.partition(merit, -self.k, axis=1)[:, -self.k, None]
            better, tied = merit > cut, merit == cut
            room = self.k - better.sum(axis=1, keepdims=True)
            keep &= better | (tied & (tied.cumsum(axis=1, dtype=np.int32) <= room))
        return np.flatnonzero(keep)
