"""Scoring measures against pairs that people rated."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from ontosim import data
from ontosim.analysis.agreement import Estimate, pearson, roc_auc, spearman
from ontosim.arrays import Array
from ontosim.backends.wordnet import NAMESPACES
from ontosim.corpus.annotations import Annotations
from ontosim.corpus.reading import read_annotations
from ontosim.corpus.requests import read_pairs
from ontosim.corpus.words import words_among
from ontosim.errors import OntosimError, import_extra, some
from ontosim.ic.computing import content_for, require_taxonomy
from ontosim.io.headers import Column
from ontosim.io.markup import html_table
from ontosim.io.progress import track
from ontosim.io.source import Source
from ontosim.plugins.decorators import require_range
from ontosim.similarity.calls import Similarity, Strategy
from ontosim.similarity.choosing import ConceptChooser, EntityChooser
from ontosim.taxonomy.base import Taxonomy
from ontosim.taxonomy.content import InformationContent
from ontosim.taxonomy.resolver import text_of

MEASURES = ("resnik", "lin", "jiang_conrath", "path", "leacock_chodorow", "wu_palmer")
_RATING = "rating, score, similarity, sim, human, human mean, gold, simlex999, label, interaction"


class Ratings(NamedTuple):
    """Rated pairs. ``namespaces`` has each pair's part of speech, or an empty string."""

    name: str
    left: list[str]
    right: list[str]
    values: Array
    namespaces: list[str]


@dataclass(frozen=True, eq=False)
class Result:
    """How one measure with one IC agrees with the ratings. A distance correlates negatively."""

    measure: str
    ic: str
    pearson: Estimate
    spearman: Estimate
    auc: Estimate | None
    """The area under the ROC curve, if the ratings have just two values."""
    scores: Array = field(repr=False)
    unscored: tuple[tuple[str, str], ...]
    settings: dict[str, Any] = field(repr=False)

    @property
    def scored(self) -> int:
        return len(self.scores) - len(self.unscored)

    @property
    def coverage(self) -> float:
        return self.scored / len(self.scores)


@dataclass(frozen=True, eq=False, repr=False)
class Evaluation(Sequence[Result]):
    """A ``Result`` for each measure and IC. Index it by place, or by the measure's name."""

    ratings: Ratings
    results: list[Result]

    def __len__(self) -> int:
        return len(self.results)

    def __getitem__(self, key: Any) -> Any:
        if not isinstance(key, str):
            return self.results[key]
        return {result.measure: result for result in reversed(self.results)}[key]

    def columns(self, *, brief: bool = False) -> dict[str, list[Any]]:
        """The results as a table. If ``brief``, an estimate and its interval share a cell."""
        table: dict[str, list[Any]] = {n: [getattr(r, n) for r in self] for n in ("measure", "ic")}
        for name in ("pearson", "spearman", *["auc"] * (self.results[0].auc is not None)):
            estimates = [getattr(result, name) for result in self]
            if brief:
                table[name] = list(map(str, estimates))
            else:
                names = (name, f"{name}_low", f"{name}_high")
                table |= zip(names, map(list, zip(*estimates, strict=True)), strict=True)
        return table | {name: [getattr(r, name) for r in self] for name in ("scored", "coverage")}

    def to_pandas(self) -> Any:
        return import_extra("pandas", "pandas").DataFrame(self.columns())

    def __repr__(self) -> str:
        table = self.columns(brief=True)
        return "\n".join(
            "\t".join(map(str, row)) for row in [table, *zip(*table.values(), strict=True)]
        )

    def _repr_html_(self) -> str:
        table = self.columns(brief=True)
        return html_table(self.ratings.name, list(table), zip(*table.values(), strict=True))


def evaluate(
    taxonomy: Taxonomy,
    ratings: object = "mc30",
    measures: Strategy | Similarity | Sequence[Strategy | Similarity] = MEASURES,
    *,
    ic: Strategy | InformationContent | Sequence[Strategy | InformationContent] = "seco",
    annotations: object = None,
    combine: Strategy | None = None,
    confidence: float = 0.95,
    **params: Any,
) -> Evaluation:
    """Compare measures with ratings.

    Args:
        taxonomy: From ``ontosim.load``.
        ratings: ``"mc30"``, a table of two ids and a rating, or such triples. The ids are words,
            concepts or entities. In a wordnet, a column ``pos`` restricts each pair's senses.
        measures: Names, functions, or ready ``Similarity`` objects.
        ic: One or several. Each measure is scored with each.
        annotations: The entities, if the pairs are of entities.
        combine: As for ``Similarity.over``.
        confidence: Of the intervals.
        params: Parameters for the measures.
    """
    require_range("confidence", confidence, 0.01, 0.9999)
    if annotations is not None and not isinstance(annotations, Annotations):
        annotations = read_annotations(annotations, taxonomy)
    similarities = list(_similarities(require_taxonomy(taxonomy), measures, ic, params))
    if not similarities:
        raise OntosimError("Name at least one measure and one IC to evaluate.")
    rated = _read(ratings, taxonomy, annotations or similarities[0].annotations)
    results = [
        _judge(similarity, rated, annotations, combine, confidence)
        for similarity in track(similarities, "Evaluating", len(similarities))
    ]
    return Evaluation(rated, results)


def _similarities(
    taxonomy: Taxonomy, measures: Any, ics: Any, params: dict[str, Any]
) -> Iterator[Similarity]:
    measures, ics = (x if isinstance(x, list | tuple) else [x] for x in (measures, ics))
    contents = [content_for(taxonomy, ic) for ic in ics]
    for measure in measures:
        if isinstance(measure, Similarity):
            yield measure
        else:
            yield from (Similarity(taxonomy, measure, ic=ic, **params) for ic in contents)


def _read(given: Any, taxonomy: Taxonomy, annotations: Annotations | None) -> Ratings:
    source = Source(data.RATINGS.get(given.lower(), given) if isinstance(given, str) else given)
    if source.path is None:
        try:
            rows = given.itertuples(index=False) if hasattr(given, "itertuples") else given
            triples = [(text_of(a), text_of(b), float(rating)) for a, b, rating, *_ in rows]
            left, right, values = map(list, zip(*triples, strict=True))
        except (TypeError, ValueError) as error:
            raise OntosimError(
                "Ratings must be a file, or triples of two ids and a number."
            ) from error
        return Ratings("ratings", left, right, np.array(values), [""] * len(left))
    chooser = EntityChooser(annotations) if annotations else ConceptChooser(taxonomy.within(None))
    table = read_pairs(
        source,
        chooser.knows,
        Column("rating", _RATING.split(", "), numeric=True),
        Column("pos", ["pos", "part of speech"], optional=True),
    )
    known = taxonomy.within(None).namespaces
    parts = [NAMESPACES.get(pos.lower(), pos.lower()) for pos in table.cells("pos", optional=True)]
    return Ratings(
        source.short_name,
        table.cells("first id"),
        table.cells("second id"),
        np.array(table.numbers("rating", optional=True)),
        [part if part in known else "" for part in parts],
    )


def _judge(
    similarity: Similarity, rated: Ratings, annotations: Any, combine: Any, confidence: float
) -> Result:
    scores, taxonomy = np.full(len(rated.left), np.nan), similarity.taxonomy
    settings = similarity.settings
    for namespace in sorted({*rated.namespaces} & {"", *taxonomy.namespaces}):
        places = [at for at, own in enumerate(rated.namespaces) if own == namespace]
        left, right = ([side[at] for at in places] for side in (rated.left, rated.right))
        chosen = similarity.within(namespace) if namespace else similarity
        if chosen.annotations is None:
            entities = annotations or words_among(chosen.taxonomy, left + right)
            chosen = chosen.over(entities, combine) if entities else chosen
        scores[places] = chosen.pairs(left, right, missing="nan")
        settings = chosen.settings | {"namespaces": settings["namespaces"]}
    good = np.isfinite(scores) & np.isfinite(rated.values)
    unscored = tuple((rated.left[at], rated.right[at]) for at in np.flatnonzero(~good))
    if not good.any():
        raise OntosimError(
            f"No pair of {rated.name} can be scored on {taxonomy!r}: "
            f"{some(map('-'.join, unscored), 3)}. Pairs of entities need their annotations."
        )
    x, y, auc = scores[good], rated.values[good], None
    if len(levels := np.unique(rated.values[np.isfinite(rated.values)])) == 2:
        auc = roc_auc(-x if similarity.measure.distance else x, y == levels[1], confidence)
    estimates = pearson(x, y, confidence), spearman(x, y, confidence), auc
    return Result(
        similarity.measure.name, similarity.ic.provider, *estimates, scores, unscored, settings
    )
