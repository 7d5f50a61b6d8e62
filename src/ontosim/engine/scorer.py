"""Running a measure's formula over a list or a matrix."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any

import numpy as np

from ontosim.arrays import Array
from ontosim.arrays.ragged import slices
from ontosim.engine.ancestry import Ancestry
from ontosim.engine.concepts import Context
from ontosim.engine.grid import Grid
from ontosim.engine.kernel import Kernel
from ontosim.engine.lists import ListKernel
from ontosim.engine.pairs import NotForSets, Pairs
from ontosim.engine.strategies import Measure
from ontosim.engine.workers import Workers
from ontosim.errors import OntosimError, PluginError

Items = Any
"""What a scorer compares: an array of concept numbers, or ``Sets``. Both have ``take``."""

_LIST_PAIRS = 2**15
_PANEL_ROWS = 4096


class Formula:
    """A measure with its parameters, applied to whatever pairs a kernel holds."""

    def __init__(self, context: Context, measure: Measure, params: Mapping[str, Any]) -> None:
        self.context, self.measure, self._params = context, measure, params

    def __call__(self, kernel: Kernel, workers: Workers, flip: bool = False) -> Array:
        workers.check()
        measure, raw = self.measure, self._evaluate(Pairs(self.context, kernel, workers, flip))
        scores = as_block(raw, kernel.shape, self.context.dtype, f"measure {measure.name}")
        if kernel.left.concepts is None or measure.across_namespaces:
            return scores
        space = self.context.taxonomy.nodes.namespace
        left, right = space.take(kernel.left.rows), space.take(kernel.right.rows)
        if left.min() == left.max() == right.min() == right.max():
            return scores
        related = kernel.spread(left, True) == kernel.spread(right, False)
        return np.where(related, scores, np.inf if measure.distance else 0)

    def _evaluate(self, p: Pairs) -> object:
        function = self.measure.function
        try:
            if not self.measure.pairwise:
                return function(p, **self._params)
            taxonomy, ids = p.taxonomy, p.taxonomy.index.ids
            return p.each(lambda a, b: function(taxonomy, ids[a], ids[b], **self._params))
        except NotForSets:
            raise OntosimError(
                f"The combiner union needs a measure of sums over ancestors, such as sim_gic or "
                f"jaccard, and {self.measure.name} is none. Use a combiner such as bma."
            ) from None

    def members_used(self, a: int, b: int) -> set[str]:
        """Which of the block's lazy members the formula reads for this pair."""
        left, right = (Ancestry.of(self.context.taxonomy.nodes, np.array([n])) for n in (a, b))
        p = Pairs(self.context, ListKernel(self.context, left, right), Workers(), False)
        Workers().run(self._evaluate, [p])
        return set(vars(p))

    def over_list(self, left: Ancestry, right: Ancestry, workers: Workers) -> Array:
        def score(part: slice) -> Array:
            scores = self(ListKernel(self.context, left[part], right[part]), workers)
            workers.advance(len(scores))
            return scores

        return np.concatenate(workers.run(score, slices(len(left), _LIST_PAIRS)))

    def over_matrix(self, rows: Ancestry, columns: Ancestry, out: Array, workers: Workers) -> None:
        """Every strip of every panel of rows is a task."""

        def fill(task: tuple[Grid, slice, slice]) -> None:
            grid, panel, strip = task
            self.over_strip(grid, columns[strip], out[panel, strip], workers)
            workers.advance(out[panel, strip].size)

        nodes, panels = self.context.taxonomy.nodes, slices(len(rows), _PANEL_ROWS)
        grids = [(Grid(nodes, rows[panel], len(columns)), panel) for panel in panels]
        tasks = [(grid, panel, strip) for grid, panel in grids for strip in grid.strips(columns)]
        # Threads that start on one panel would wait for each other to touch its pages first.
        workers.run(fill, sorted(tasks, key=lambda task: task[2].start))

    def over_strip(
        self, grid: Grid, columns: Ancestry, out: Array, workers: Workers, flip: bool = False
    ) -> None:
        """Fill ``out``. With ``flip``, the columns are the first concept of each pair."""
        for rows, tile in grid.tiles(columns):
            out[rows] = self(tile, workers, flip)


def as_block(values: object, shape: tuple[int, ...], dtype: np.dtype[Any], author: str) -> Array:
    """What a formula returned, as one number per pair."""
    try:
        block = np.asarray(values).astype(dtype, casting="same_kind", copy=False)
        return block if block.shape == shape else np.broadcast_to(block, shape)
    except (TypeError, ValueError) as error:
        raise PluginError(f"The {author} must return one number per pair: {error}") from error


class Scorer(ABC):
    """Scores items against items. An unknown or empty item scores NaN."""

    def __init__(self, formula: Formula) -> None:
        self.formula = formula
        self.nodes = formula.context.taxonomy.nodes
        self.dtype = formula.context.dtype
        self.distance = formula.measure.distance

    @abstractmethod
    def usable(self, items: Items) -> Array:
        """Which items can be scored."""

    @abstractmethod
    def _pairs(self, left: Items, right: Items, workers: Workers) -> Array: ...

    @abstractmethod
    def _fill(self, rows: Items, columns: Items, out: Array, workers: Workers) -> None: ...

    def pairs(self, left: Items, right: Items, workers: Workers) -> Array:
        usable = self.usable(left) & self.usable(right)
        if len(usable) and usable.all():
            return self._pairs(left, right, workers)
        scores, kept = np.full(len(usable), np.nan, self.dtype), np.flatnonzero(usable)
        if len(kept):
            scores[kept] = self._pairs(left.take(kept), right.take(kept), workers)
        return scores

    def fill(self, rows: Items, columns: Items, out: Array, workers: Workers) -> None:
        good_rows, good_columns = self.usable(rows), self.usable(columns)
        if good_rows.any() and good_columns.any():
            first = _with_stand_ins(rows, good_rows)
            second = first if columns is rows else _with_stand_ins(columns, good_columns)
            self._fill(first, second, out, workers)
        out[~good_rows] = np.nan
        out[:, ~good_columns] = np.nan


def _with_stand_ins(items: Items, usable: Array) -> Items:
    """Scoring a stand-in and blanking it afterwards spares a second copy of the result."""
    if usable.all():
        return items
    return items.take(np.where(usable, np.arange(len(usable)), usable.argmax()))


class ConceptScorer(Scorer):
    def usable(self, items: Array) -> Array:
        return items >= 0

    def _pairs(self, left: Array, right: Array, workers: Workers) -> Array:
        one, other = Ancestry.of(self.nodes, left), Ancestry.of(self.nodes, right)
        return self.formula.over_list(one, other, workers)

    def _fill(self, rows: Array, columns: Array, out: Array, workers: Workers) -> None:
        one, other = Ancestry.of(self.nodes, rows), Ancestry.of(self.nodes, columns)
        self.formula.over_matrix(one, other, out, workers)
