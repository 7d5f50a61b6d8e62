"""Shortening a list of terms to groups of similar ones, each with a representative."""

from __future__ import annotations

from pathlib import Path

import numpy as np

from ontosim.analysis.clustering import cluster
from ontosim.analysis.grouping import Group, Grouping, Member
from ontosim.analysis.term_tables import read_terms
from ontosim.errors import OntosimError
from ontosim.io.output import atomic_text
from ontosim.io.source import PathLike
from ontosim.pictures.report import render
from ontosim.results.columns import save_columns
from ontosim.similarity.calls import Similarity
from ontosim.taxonomy.base import Taxonomy
from ontosim.taxonomy.resolver import SUGGESTED

PAGES = (".html", ".htm")


class Reduction(Grouping):
    """The result of ``reduce``."""

    def save(self, path: PathLike) -> None:
        """Write a self-contained HTML page, or the table as TSV, CSV, NPZ or Parquet."""
        if Path(path).suffix.lower() not in PAGES:
            return save_columns(path, self.columns(), self.settings)
        page = render(self)
        with atomic_text(path) as file:
            file.write(page)


def reduce(
    similarity: Similarity | Taxonomy,
    terms: object,
    *,
    threshold: float | None = None,
    k: int | None = None,
    method: str = "average",
    p_column: str | None = None,
) -> Reduction:
    """Group similar terms, and let the one with the least p-value, or else the most IC, lead each.

    Args:
        similarity: Of concepts. A taxonomy stands for Lin on Seco's IC.
        terms: A file or DataFrame from an enrichment tool, a mapping of term to p-value, or a list.
        threshold: With ``k`` and ``method``, as for ``cluster``.
        p_column: The heading of the p-values, if the wrong column is found.
    """
    similarity = similarity if isinstance(similarity, Similarity) else Similarity(similarity)
    if similarity.annotations is not None:
        raise OntosimError("reduce groups concepts. Give it a similarity without over().")
    taxonomy = similarity.taxonomy
    given = read_terms(terms, taxonomy, p_column)
    rows: dict[str, list[int]] = {}
    unknown: dict[int, str] = {}
    for row, number in enumerate(taxonomy.resolver.numbers(given.terms, "nan")):
        if number >= 0:
            rows.setdefault(taxonomy.index.ids[number], []).append(row)
        else:
            suggest = len(unknown) < SUGGESTED
            unknown[row] = taxonomy.resolver.problem(given.terms[row], suggest=suggest)
    if not rows:
        raise OntosimError(
            f"There is no term to reduce. {next(iter(unknown.values()), '')}".strip()
        )

    least = {
        id: float(np.fmin.reduce([given.p_values[at] for at in own])) for id, own in rows.items()
    }
    ids = sorted(rows, key=lambda id: (np.nan_to_num(least[id], nan=2), -similarity.ic[id], id))
    matrix = similarity.matrix(ids)
    clustering = cluster(matrix, k=k, threshold=threshold, method=method)
    places: dict[tuple[int, str], list[int]] = {}
    for at, (id, label) in enumerate(zip(ids, clustering.labels.tolist(), strict=True)):
        places.setdefault((label, taxonomy.namespace(id)), []).append(at)

    def member(at: int, first: int) -> Member:
        id, score = ids[at], float(matrix.values[at, first])
        return Member(id, taxonomy.label(id), least[id], score, tuple(rows[id]))

    groups = [
        Group(number, namespace, tuple(member(at, own[0]) for at in own))
        for number, ((_, namespace), own) in enumerate(places.items(), 1)
    ]
    return Reduction(groups, unknown, matrix, clustering, given)
