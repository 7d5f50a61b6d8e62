"""Running a measure's formula over a list or a matrix, and checking what it returns."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from ontosim.arrays import Array, all_within, transpose
from ontosim.arrays.ragged import slices
from ontosim.engine import grid
from ontosim.engine.ancestry import Ancestry, Kernel
from ontosim.engine.concepts import Context
from ontosim.engine.lists import ListKernel
from ontosim.engine.memo import lazy
from ontosim.engine.pairs import NotForSets, Pairs
from ontosim.engine.strategies import Measure, Strategy
from ontosim.engine.workers import Workers
from ontosim.errors import OntosimError, PluginError
from ontosim.io.progress import note

Items: TypeAlias = Any
"""What a scorer compares: an array of concept numbers, or ``Sets``. Both have ``take``."""
Visit: TypeAlias = Callable[[slice, slice, Array], None]
"""Takes the rows, the columns and the scores of one tile. It may not change the scores."""

TABLE_BYTES = 2**30
"""A matrix of sets whose tables of best matches would be larger than this is done in parts."""
_LIST_PAIRS = 2**15
_PANEL_ROWS = 4096
_SYMMETRY_SAMPLE = 48
_NO_HIERARCHY = (
    "%s has no score for two adjectives or adverbs, which have no hierarchy. "
    "The measure lexical scores them"
)


@dataclass(frozen=True)
class Scan:
    """How to go through a matrix. See ``Scorer.scan``."""

    visit: Visit
    workers: Workers
    half: bool = False
    wanted: Callable[[slice, slice], bool] = lambda rows, columns: True
    table_bytes: float = math.inf


class Formula:
    """A measure with its parameters, applied to whatever pairs a kernel holds."""

    def __init__(self, context: Context, measure: Measure, params: Mapping[str, Any]) -> None:
        self.context, self.measure, self.params = context, measure, params
        self.unrelated = math.inf if measure.distance else 0.0
        """The score of two concepts of different ``groups``."""
        self.rounding = math.sqrt(np.finfo(context.dtype).eps)
        low, high = measure.range
        self.low = low - self.rounding * max(abs(low), 1)
        self.high = high + self.rounding * max(abs(high), 1)

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return Formula, (self.context, self.measure, self.params)

    @lazy
    def groups(self) -> Array:
        """A number for each node. The formula decides only the pairs within a group.

        A group is a namespace. A concept outside the hierarchy has a negative one to itself.
        """
        nodes = self.context.taxonomy.graph
        if self.measure.across_namespaces:
            return np.zeros(len(nodes), np.int8)
        if self.measure.reads_hierarchy and nodes.unranked.any():
            return np.where(nodes.unranked, -1 - np.arange(len(nodes)), nodes.namespace)
        return nodes.namespace

    def __call__(self, kernel: Kernel, workers: Workers, flip: bool = False) -> Array:
        """The scores. With ``flip``, the right item is the first concept of each pair."""
        workers.check()
        related: Array | None = None
        if kernel.left.concepts is not None:
            left, right = self.groups.take(kernel.left.rows), self.groups.take(kernel.right.rows)
            if not left.min() == left.max() == right.min() == right.max():
                related = kernel.spread(left, True) == kernel.spread(right, False)
        return self.scores(Pairs(self.context, kernel, workers, flip), related)

    def scores(self, p: Pairs, related: Array | None) -> Array:
        """Run the formula and check it. ``related`` is None if all pairs are within a group."""
        scores = as_block(self._evaluate(p), p.shape, self.context.dtype, self.measure)
        if not all_within(scores, self.low, self.high):
            self._refuse_wrong(p, scores, related)
        return scores if related is None else np.where(related, scores, self.unrelated)

    def _evaluate(self, p: Pairs) -> object:
        try:
            return self.measure.function(p, **self.params)
        except NotForSets:
            raise OntosimError(
                f"The combiner union needs a measure of sums over ancestors, such as sim_gic or "
                f"jaccard, and {self.measure.name} is none. Use a combiner such as bma."
            ) from None

    def _refuse_wrong(self, p: Pairs, scores: Array, related: Array | None) -> None:
        wrong = ~((scores >= self.low) & (scores <= self.high))
        if related is not None:
            wrong &= related
        if not wrong.any():
            return
        at, (low, high) = np.unravel_index(wrong.argmax(), wrong.shape), self.measure.range
        try:
            numbers = [np.broadcast_to(side.number, p.shape)[at] for side in (p.a, p.b)]
            pair = " and ".join(list(p.taxonomy)[number] for number in numbers)
        except NotForSets:
            pair = "two sets"
        if np.isnan(scores[at]):
            problem = f"NaN for {pair}. If it divides 0 by 0, p.divide(x, y) gives 0 there."
        else:
            problem = (
                f"{scores[at]:g} for {pair}, outside its declared range, {low:g} to {high:g}. "
                "Correct the formula or the range."
            )
            if "IC" in self.measure.needs:
                problem += " If the IC is your own, see that no concept has less than its parent."
        raise PluginError(f"The measure {self.measure.name} gives {problem}")

    def members_used(self, a: int, b: int) -> set[str]:
        """Which of the block's lazy members the formula reads for this pair."""
        return set(vars(self._try(a, b)[0]))

    @lazy
    def uses_common_ancestors(self) -> bool:
        """Whether the formula reads anything about the ancestors that two concepts share."""
        first = int(self.context.taxonomy.resolver.chosen[0])
        return self._try(first, first)[1].was_searched

    def _try(self, a: int, b: int) -> tuple[Pairs, ListKernel]:
        left, right = (Ancestry.of(self.context.taxonomy.graph, np.array([n])) for n in (a, b))
        kernel = ListKernel(self.context, left, right)
        p = Pairs(self.context, kernel, Workers(), False)
        Workers().run(self._evaluate, [p])
        return p, kernel

    def over_list(self, left: Ancestry, right: Ancestry, workers: Workers) -> Array:
        def score(part: slice) -> Array:
            scores = self(ListKernel(self.context, left[part], right[part]), workers)
            workers.advance(len(scores))
            return scores

        return np.concatenate(workers.run(score, slices(len(left), _LIST_PAIRS)))

    def over_matrix(self, rows: Ancestry, columns: Ancestry, scan: Scan) -> None:
        """Every strip of every panel of rows is a task."""
        # A grid is quicker with many rows and few columns than the other way round.
        flip = len(rows) <= grid.FEW < len(columns)
        if flip:
            rows, columns = columns, rows

        def score(task: tuple[grid.Grid, slice, slice]) -> None:
            shared, panel, strip = task
            reach = panel.start - strip.start if scan.half else None
            for part, tile in shared.tiles(columns[strip], reach):
                down, across = shifted(part, panel), shifted(slice(0, tile.shape[1]), strip)
                place = (across, down) if flip else (down, across)
                if scan.wanted(*place):
                    scores = self(tile, scan.workers, flip)
                    scan.visit(*place, scores.T if flip else scores)

        tasks = []
        for panel in slices(len(rows), _PANEL_ROWS if len(columns) > grid.FEW else len(rows)):
            shared = grid.Grid(self.context, rows[panel], len(columns))
            strips = [s for s in shared.strips(columns) if not scan.half or s.start < panel.stop]
            tasks += [(shared, panel, strip) for strip in strips]
        # Threads that start on one panel would wait for each other to touch its pages first.
        scan.workers.run(score, sorted(tasks, key=lambda task: task[2].start))


def shifted(part: slice, within: slice) -> slice:
    """Where a part of a slice lies in the whole."""
    return slice(within.start + part.start, within.start + part.stop)


def as_block(
    values: object, shape: tuple[int, ...], dtype: np.dtype[np.floating], author: Strategy
) -> Array:
    """What a formula returned, as one number per pair.

    A constant, or a value for each concept of one side, is spread over the block. Any other shape
    comes from mixing the pairs, even if it happens to broadcast.
    """
    if type(values) is np.ndarray and values.shape == shape and values.dtype == dtype:
        return values
    duty = f"The {author.kind} {author.name} must return one number per pair"
    try:
        block = np.asarray(values).astype(dtype, casting="same_kind", copy=False)
    except (TypeError, ValueError) as error:
        raise PluginError(f"{duty}, not {type(values).__name__}: {error}") from error
    of_one_side = [(shape[0], 1), (1, shape[1])] if len(shape) == 2 else []
    if block.shape not in (shape, *of_one_side) and type(values) not in (int, float):
        raise PluginError(
            f"{duty}, but for a block of shape {shape} it gave one of shape {block.shape}. "
            "It must not reduce, index or reshape the block."
        )
    return block if block.shape == shape else np.broadcast_to(block, shape)


class Scorer(ABC):
    """Scores items against items. An unknown or empty item scores NaN."""

    def __init__(self, formula: Formula) -> None:
        self.formula = formula
        self.nodes = formula.context.taxonomy.graph
        self.dtype = formula.context.dtype
        self.distance = formula.measure.distance
        self.symmetric = formula.measure.symmetric

    @abstractmethod
    def usable(self, items: Items) -> Array:
        """Which items can be scored."""

    def undefined(self, left: Items, right: Items, rows: Array, columns: Array) -> Array | None:
        """Which pairs of usable items have no score all the same, or None if all have one.

        The pairs are those of ``left[rows]`` and ``right[columns]``. The two indices broadcast.
        A pair with two concepts of one of the formula's ``groups`` always has a score.
        """
        return None

    @abstractmethod
    def _pairs(self, left: Items, right: Items, workers: Workers) -> Array: ...

    @abstractmethod
    def _scan(self, rows: Items, columns: Items, scan: Scan) -> None: ...

    def pairs(self, left: Items, right: Items, workers: Workers) -> Array:
        """The score of each left item against the right item in the same place."""
        kept = np.flatnonzero(self.usable(left) & self.usable(right))
        if not len(kept):
            return np.full(len(left), np.nan, self.dtype)
        if len(kept) == len(left):
            scores = self._pairs(left, right, workers)
        else:
            scores = np.full(len(left), np.nan, self.dtype)
            scores[kept] = self._pairs(left.take(kept), right.take(kept), workers)
        if (undefined := self.undefined(left, right, kept, kept)) is not None:
            scores[kept[undefined]] = np.nan
        return scores

    def scan(
        self,
        rows: Items,
        columns: Items,
        visit: Visit,
        workers: Workers,
        *,
        half: bool = False,
        wanted: Callable[[slice, slice], bool] = lambda rows, columns: True,
        table_bytes: float | None = None,
    ) -> None:
        """Hand the matrix to ``visit`` in small tiles, from the workers' threads, each cell once.

        Args:
            half: Visit only the tiles that have a cell on or under the diagonal. This is for a
                ``symmetric`` scorer, with the very same items as rows and as columns.
            wanted: Whether to compute the tile with these rows and columns.
            table_bytes: The most that tables of best matches may take.
        """
        bad_rows, bad_columns = ~self.usable(rows), ~self.usable(columns)

        places = np.arange(max(len(rows), len(columns)))

        def finish(down: slice, across: slice, scores: Array) -> None:
            if half:
                self._require_symmetry(down, across, scores)
            blank = self.undefined(rows, columns, places[down, None], places[across])
            if bad_rows[down].any() or bad_columns[across].any():
                bad = bad_rows[down, None] | bad_columns[across]
                blank = bad if blank is None else bad | blank
            visit(down, across, scores if blank is None else np.where(blank, np.nan, scores))
            mirrored = len(scores) * len(_before(down, across)) if half else 0
            workers.advance(scores.size + mirrored)

        if not (bad_rows.all() or bad_columns.all()):
            first = _with_stand_ins(rows, bad_rows)
            second = first if columns is rows else _with_stand_ins(columns, bad_columns)
            budget = TABLE_BYTES if table_bytes is None else table_bytes
            self._scan(first, second, Scan(finish, workers, half, wanted, budget))
        elif len(columns):
            for down in slices(len(rows), max(grid.TILE_CELLS // len(columns), 1)):
                across = slice(0, down.stop if half else len(columns))
                if wanted(down, across):
                    shape = down.stop - down.start, across.stop
                    visit(down, across, np.full(shape, np.nan, self.dtype))

    def fill(self, rows: Items, columns: Items, out: Array, workers: Workers) -> None:
        """Write the matrix into ``out``. Of a symmetric one, half is computed."""
        half = self.symmetric and rows is columns and out.size > grid.TILE_CELLS

        def write(down: slice, across: slice, scores: Array) -> None:
            out[down, across] = scores
            if half and (before := _before(down, across)):
                transpose(scores[:, : len(before)], out[before.start : before.stop, down])

        self.scan(rows, columns, write, workers, half=half)

    def _require_symmetry(self, down: slice, across: slice, scores: Array) -> None:
        """A tile on the diagonal has some pairs both ways round, which tests the declaration."""
        start, stop = max(down.start, across.start), min(down.stop, across.stop)
        stop = min(stop, start + _SYMMETRY_SAMPLE)
        if start < stop:
            square = scores[start - down.start :, start - across.start :]
            square = square[: stop - start, : stop - start]
            margin = self.formula.rounding
            if (square != square.T).any() and not np.allclose(square, square.T, margin, margin):
                raise PluginError(
                    f"{self._declared} declared symmetric, but some pairs score differently "
                    "when swapped. Remove symmetric=True."
                )

    @property
    def _declared(self) -> str:
        return f"The measure {self.formula.measure.name} is"


def _before(down: slice, across: slice) -> range:
    """The columns of a tile that come before all its rows. Their mirror images are in no tile."""
    return range(across.start, min(across.stop, down.start))


def _with_stand_ins(items: Items, bad: Array) -> Items:
    """Scoring a stand-in and blanking it afterwards spares a second copy of the result."""
    if not bad.any():
        return items
    return items.take(np.where(bad, bad.argmin(), np.arange(len(bad))))


class ConceptScorer(Scorer):
    """Scores concepts, given by number. An unknown one is -1."""

    def usable(self, items: Array) -> Array:
        return items >= 0

    def undefined(self, left: Array, right: Array, rows: Array, columns: Array) -> Array | None:
        """Within a namespace, the hierarchy says nothing of a concept that is outside it."""
        groups, spaces = self.formula.groups, self.nodes.namespace
        if groups is spaces:
            return None
        one, other = self.nodes.of_concept[left[rows]], self.nodes.of_concept[right[columns]]
        if min(groups[one].min(), groups[other].min()) >= 0:
            return None
        apart: Array = (groups[one] != groups[other]) & (spaces[one] == spaces[other])
        if (apart & (left[rows] >= 0) & (right[columns] >= 0)).any():
            note(_NO_HIERARCHY, self.formula.measure.name)
        return apart

    def _pairs(self, left: Array, right: Array, workers: Workers) -> Array:
        one, other = Ancestry.of(self.nodes, left), Ancestry.of(self.nodes, right)
        return self.formula.over_list(one, other, workers)

    def _scan(self, rows: Array, columns: Array, scan: Scan) -> None:
        one, other = Ancestry.of(self.nodes, rows), Ancestry.of(self.nodes, columns)
        self.formula.over_matrix(one, other, scan)
