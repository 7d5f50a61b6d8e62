"""Shortening a list of terms to groups of similar ones, each with a representative."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ontosim.analysis.clustering import Clustering, cluster
from ontosim.analysis.enrichment import Terms, read_terms
from ontosim.errors import OntosimError, import_extra
from ontosim.files.output import atomic_text
from ontosim.files.source import PathLike
from ontosim.markup import html_table
from ontosim.results.columns import save_columns
from ontosim.results.matrix import Matrix
from ontosim.similarity import Similarity
from ontosim.taxonomy.base import Taxonomy
from ontosim.taxonomy.resolver import SUGGESTED

PAGES = (".html", ".htm")


class Member(NamedTuple):
    """A term of a group, and its score against the group's representative."""

    id: str
    label: str
    p_value: float
    score: float
    rows: tuple[int, ...]
    """The rows of the input that name it, counted from 0."""


class Group(NamedTuple):
    """Similar terms, with the representative first."""

    number: int
    namespace: str
    members: tuple[Member, ...]

    @property
    def representative(self) -> Member:
        return self.members[0]


@dataclass(frozen=True, eq=False, repr=False)
class Reduction:
    """Groups in order of their representatives, and the rows that name no usable term."""

    groups: list[Group]
    unknown: dict[int, str]
    """Why each such row, counted from 0, could not be used."""
    matrix: Matrix
    clustering: Clustering
    terms: Terms = field(repr=False)

    @property
    def representatives(self) -> list[str]:
        return [group.representative.id for group in self.groups]

    @property
    def settings(self) -> dict[str, Any]:
        return self.clustering.settings

    def columns(self) -> dict[str, list[Any]]:
        """Every row of the input with all its cells, after what became of it."""
        names = ["group", "id", "label", "representative", "representative_label", "score", "note"]
        rows: list[list[Any]] = []
        for number, _, (first, *others) in self.groups:
            for member in (first, *others):
                for row in member.rows:
                    note = (
                        "duplicate"
                        if row != member.rows[0]
                        else "representative" * (member is first)
                    )
                    found = [number, *member[:2], *first[:2], member.score, note]
                    rows.append(found + self.terms.cells[row])
        for row, reason in self.unknown.items():
            rows.append(
                [0, self.terms.terms[row], "", "", "", math.nan, reason, *self.terms.cells[row]]
            )
        for name in self.terms.header:
            while name in names:
                name = f"input {name}"
            names.append(name)
        return dict(zip(names, map(list, zip(*rows, strict=True)), strict=True))

    def to_pandas(self) -> Any:
        return import_extra("pandas", "pandas").DataFrame(self.columns())

    def save(self, path: PathLike) -> None:
        """Write a self-contained HTML page, or the table as TSV, CSV, NPZ or Parquet."""
        if Path(path).suffix.lower() not in PAGES:
            return save_columns(path, self.columns(), self.settings)
        from ontosim.analysis.report import render

        page = render(self)
        with atomic_text(path) as file:
            file.write(page)

    def __repr__(self) -> str:
        return f"<Reduction: {len(self.matrix):,} terms in {len(self.groups):,} groups>"

    def _repr_html_(self) -> str:
        rows = [(g.number, *g.representative[:3], len(g.members)) for g in self.groups]
        header = ("group", "representative", "label", "p-value", "terms")
        return html_table(repr(self).strip("<>"), header, rows)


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
