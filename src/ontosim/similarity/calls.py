"""``Similarity``: the same calls on concepts and on sets of concepts."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager
from copy import copy
from numbers import Real
from typing import Any

import numpy as np

from ontosim.arrays import Array
from ontosim.bulk import blocks
from ontosim.bulk.jobs import MatrixJob
from ontosim.bulk.search import Hits, Search
from ontosim.corpus.annotations import Annotations
from ontosim.corpus.reading import read_annotations
from ontosim.engine.concepts import Context
from ontosim.engine.memo import Memo
from ontosim.engine.scorer import ConceptScorer, Formula, Scorer
from ontosim.engine.set_scorer import SetScorer
from ontosim.engine.strategies import Combiner, Measure
from ontosim.engine.workers import Workers, require_count
from ontosim.errors import OntosimError, UnknownIdError, unknown_name
from ontosim.ic.computing import content_for, require_taxonomy
from ontosim.io import limits
from ontosim.io.source import PathLike
from ontosim.plugins import registry
from ontosim.results.edges import Edges, Match
from ontosim.results.explanation import Explanation, SetExplanation
from ontosim.results.formats import MATRIX_FORMATS, output_format
from ontosim.results.matrix import Matrix
from ontosim.similarity.choosing import ConceptUniverse, EntityUniverse, Selection, Universe
from ontosim.similarity.explaining import Explainer
from ontosim.similarity.settings import describe, ic_settings, measure_settings
from ontosim.taxonomy.base import Taxonomy
from ontosim.taxonomy.content import InformationContent
from ontosim.taxonomy.resolver import as_list, keep_missing

Strategy = str | Callable[..., Any]


class Similarity:
    """A measure on a taxonomy. It may be used from threads and sent to other processes.

    Args:
        taxonomy: From ``ontosim.load``.
        measure: A name, or a function declared with ``ontosim.measure``.
        ic: The name of a provider, or an ``InformationContent``.
        params: The measure's parameters.
    """

    def __init__(
        self,
        taxonomy: Taxonomy,
        measure: Strategy = "lin",
        *,
        ic: Strategy | InformationContent = "seco",
        **params: Any,
    ) -> None:
        self.taxonomy = require_taxonomy(taxonomy)
        self.measure = registry.strategy(Measure, measure)
        self.params = self.measure.bind(params)
        if "definitions" in self.measure.needs and not taxonomy.has_definitions:
            raise OntosimError(
                f"{self.measure.name} needs definitions, and {taxonomy.title} has none. The "
                "embedded copies leave them out: load the full source, such as 'nltk:wordnet' or "
                "the file that 'ontosim download wordnet' or 'ontosim download go' fetches."
            )
        self.ic = content_for(taxonomy, ic)
        self.annotations: Annotations | None = None
        self.combiner: Combiner | None = None
        self.universe: Universe = ConceptUniverse(taxonomy)
        self._combiner_params: dict[str, Any] = {}
        self._scorers = Memo()

    def over(
        self, annotations: object, combine: Strategy | None = None, **params: Any
    ) -> Similarity:
        """The same measure on entities, such as genes or words.

        ``combine`` is by default ``max`` for words, ``union`` for set measures, and else ``bma``.
        """
        if not isinstance(annotations, Annotations):
            annotations = read_annotations(annotations, self.taxonomy)
        default = annotations.default_combine or self.measure.combine or "bma"
        sets = copy(self)
        sets.combiner = registry.strategy(Combiner, combine or default)
        sets._combiner_params = sets.combiner.bind(params)
        sets.annotations = annotations.within(self.taxonomy)
        sets.universe, sets._scorers = EntityUniverse(sets.annotations), Memo()
        if sets.combiner.name == "union":  # Not every measure suits it; say so before any work.
            probe = [self.taxonomy.index.ids[self.taxonomy.numbers[0]]]
            sets(probe, probe)
        return sets

    def within(self, namespace: str | Sequence[str]) -> Similarity:
        """The same on fewer namespaces. Entities keep only their concepts in those."""
        narrowed = copy(self)
        narrowed.taxonomy = self.taxonomy.within(namespace)
        narrowed.taxonomy.require_same_source(self.taxonomy, "similarity")
        narrowed.universe, narrowed._scorers = ConceptUniverse(narrowed.taxonomy), Memo()
        if self.annotations is None:
            return narrowed
        return narrowed.over(self.annotations, self.combiner, **self._combiner_params)  # type: ignore[arg-type]

    @property
    def settings(self) -> dict[str, Any]:
        """All that decides a score."""
        settings = measure_settings(self.measure, self.params) | ic_settings(self.ic)
        settings |= {"source": self.taxonomy.source, "namespaces": list(self.taxonomy.namespaces)}
        if self.combiner:
            settings["annotations"] = describe(self.annotations)
            settings["combine"] = self.combiner.name
            settings["combine_parameters"] = describe(self._combiner_params)
        return settings

    def label(self, item: object) -> str:
        """The name of a concept or an entity, or for anything else the text itself."""
        chosen = self.universe.select([item], "nan")
        return self.universe.label(chosen.ids[0]) if chosen.ids[0] else chosen.names[0]

    def __repr__(self) -> str:
        over = (
            f" over {describe(self.annotations)} by {self.combiner.name}" if self.combiner else ""
        )
        return (
            f"<Similarity {self.measure.name}, IC {self.ic.provider}, {self.taxonomy.title}{over}>"
        )

    def scorer(self, dtype: Any = "float64") -> Scorer:
        """The engine behind the calls, which takes numbered items and not ids."""
        name = dtype if isinstance(dtype, str) else np.dtype(dtype).name
        if name not in ("float32", "float64"):
            raise unknown_name("dtype", name, ("float32", "float64"))
        chosen = np.dtype(name)

        def make() -> Scorer:
            across = self.measure.across_namespaces
            context = Context(self.taxonomy, self.ic, chosen, self.annotations, across)
            formula = Formula(context, self.measure, self.params)
            if self.combiner is None:
                return ConceptScorer(formula)
            return SetScorer(formula, self.combiner, self._combiner_params)

        return self._scorers.get(chosen, make)

    def _workers(self, count: int | None, scores: int) -> AbstractContextManager[Workers]:
        # A function of one pair holds the interpreter lock, and need not be safe in threads.
        return Workers.start(1 if self.measure.pairwise else count, scores)

    def __call__(self, a: object, b: object) -> float:
        """The score of one pair."""
        return float(self.pairs([a], [b], workers=1)[0])

    def pairs(
        self,
        left: Iterable[object],
        right: Iterable[object],
        *,
        workers: int | None = None,
        missing: str = "raise",
    ) -> Array:
        """The score of each left item against the right item in the same place.

        ``workers=None`` uses every core. ``missing="nan"`` scores unknown ids as NaN.
        """
        first, second = self._aligned(left, right, missing)
        with self._workers(workers, len(first)) as threads:
            return self.scorer().pairs(first, second, threads)

    def best_pairs(
        self, left: Iterable[object], right: Iterable[object], *, missing: str = "raise"
    ) -> tuple[list[str], list[str]]:
        """For each pair of entities its two most similar concepts, such as two words' senses."""
        if self.combiner is None:
            raise OntosimError("best_pairs compares sets of concepts. Call over() first.")
        first, second = self._aligned(left, right, missing)
        ids = self.taxonomy.index.ids
        found = Explainer(self.scorer().formula).best_pairs(first, second)
        one, other = ([ids[n] if n >= 0 else "" for n in side.tolist()] for side in found)
        return one, other

    def _aligned(self, left: Iterable[object], right: Iterable[object], missing: str) -> list[Any]:
        sides = as_list(left, "left"), as_list(right, "right")
        if len(sides[0]) != len(sides[1]):
            raise OntosimError(
                f"left has {len(sides[0]):,} items and right has {len(sides[1]):,}. pairs needs "
                "equally many; matrix scores all against all."
            )
        return _both(lambda side: self.universe.items(side, missing), sides)

    def _select(self, wanted: Iterable[object] | None, missing: str) -> Selection:
        if wanted is None:
            keep_missing(missing)
            return self.universe.everything
        return self.universe.select(as_list(wanted, "Rows, columns and items"), missing)

    def matrix(
        self,
        rows: Iterable[object] | None = None,
        columns: Iterable[object] | None = None,
        *,
        dtype: Any = "float64",
        workers: int | None = None,
        missing: str = "raise",
        out: PathLike | None = None,
        memory: int | str = "1GB",
        client: Any = None,
    ) -> Matrix:
        """All rows against all columns. Columns default to the rows, and rows to everything.

        ``out`` also saves the result. A ``.zarr`` store is written block by block, each within
        ``memory``, and resumes if interrupted. ``client`` is a Dask client to compute on.
        """
        to_store = out is not None and output_format(out, MATRIX_FORMATS) == ".zarr"
        sides = [rows] if columns is None else [rows, columns]
        selected = _both(lambda side: self._select(side, missing), sides)
        left, right, scorer = selected[0], selected[-1], self.scorer(dtype)
        names, shape = (list(left.names), list(right.names)), (len(left.names), len(right.names))
        side = blocks.block_side(scorer, left.items, right.items, memory, client)
        job = MatrixJob(scorer, left.items, right.items, side)
        with self._workers(workers, shape[0] * shape[1]) as threads:
            if out is not None and to_store:
                strategies = [each.function for each in (self.measure, self.combiner) if each]
                inputs = [strategies, self.params, self._combiner_params]
                return blocks.write_store(job, names, self.settings, inputs, out, threads, client)
            limits.require_memory(
                shape[0] * shape[1] * scorer.dtype.itemsize,
                f"A {shape[0]:,} x {shape[1]:,} matrix of {scorer.dtype}",
                "Write it to a .zarr store, use float32, or keep only the best with neighbors.",
            )
            values = np.empty(shape, scorer.dtype)
            if client is None:
                scorer.fill(left.items, right.items, values, threads)
            else:
                blocks.fill_on_cluster(job, values, threads, client)
        matrix = Matrix(values, *names, self.settings)
        if out is not None:
            matrix.save(out)
        return matrix

    def nearest(self, query: object, k: int = 10, *, workers: int | None = None) -> list[Match]:
        """The ``k`` best matches, apart from the query itself. Ties go by id.

        Over entities, the query may also be a list of concepts.
        """
        scorer, chosen = self.scorer(), self.universe.select([query], "raise")
        search = Search(require_count("k", k), None, scorer.distance)
        if not scorer.usable(chosen.items)[0]:
            raise OntosimError(f"The query {chosen.names[0]!r} has no concept to compare by.")
        candidates, (own,) = self.universe.everything, chosen.ids
        scores = np.empty((1, len(candidates.ids)))
        with self._workers(workers, scores.size) as threads:
            scorer.fill(chosen.items, candidates.items, scores, threads)
            if own in candidates.ids[(at := bisect_left(candidates.ids, own)) : at + 1]:
                scores[0, at] = np.nan
            hits = search.update(Hits.joined([]), scores, 0, threads)
        ids = [candidates.ids[column] for column in hits.columns]
        return list(map(Match, ids, map(self.universe.label, ids), hits.scores.tolist()))

    def neighbors(
        self,
        items: Iterable[object] | None = None,
        *,
        k: int | None = None,
        threshold: float | None = None,
        dtype: Any = "float64",
        workers: int | None = None,
        missing: str = "raise",
        memory: int | str = "1GB",
        client: Any = None,
    ) -> Edges:
        """Each item's best ``k`` among the others, or all that reach ``threshold``, or both.

        The matrix is never held whole. Ties go by id.
        """
        if k is None and threshold is None:
            raise OntosimError("neighbors needs k, a threshold, or both.")
        if threshold is not None and not (isinstance(threshold, Real) and threshold == threshold):
            raise OntosimError(f"threshold must be a number, not {threshold!r}.")
        scorer, chosen = self.scorer(dtype), self._select(items, missing)
        search = Search(k if k is None else require_count("k", k), threshold, scorer.distance)
        side = blocks.block_side(scorer, chosen.items, chosen.items, memory, client)
        settings = self.settings | describe({"k": k, "threshold": threshold})
        with self._workers(workers, len(chosen.ids) ** 2) as threads:
            return blocks.find_neighbors(scorer, chosen, search, side, settings, threads, client)

    def explain(self, a: object, b: object) -> Explanation | SetExplanation:
        """Why the pair gets its score: ancestors, IC and routes, or for sets the best matches."""
        (items, names, _), score = self.universe.select([a, b], "raise"), self(a, b)
        explainer = Explainer(self.scorer().formula)
        if self.combiner is None:
            return explainer.concepts(int(items[0]), int(items[1]), score, self.settings)
        matches = explainer.matches(names, *items.members)
        return SetExplanation(score, names[0], names[1], *matches, self.settings)


def _both(resolve: Callable[[Any], Any], sides: Iterable[Any]) -> list[Any]:
    """Resolve each side of a request, and name the unknown ids of all sides in one error."""
    resolved, problems = [], {}
    for side in sides:
        try:
            resolved.append(resolve(side))
        except UnknownIdError as error:
            problems.update(error.problems)
    if problems:
        raise UnknownIdError(problems)
    return resolved
