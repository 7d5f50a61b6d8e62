"""Groups of terms, and what became of every row of the user's table."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ontosim.analysis.clustering import Clustering
from ontosim.analysis.term_tables import Terms
from ontosim.errors import import_extra
from ontosim.io.markup import html_table
from ontosim.results.matrix import Matrix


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
class Grouping:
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

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {len(self.matrix):,} terms in {len(self.groups):,} groups>"

    def _repr_html_(self) -> str:
        rows = [(g.number, *g.representative[:3], len(g.members)) for g in self.groups]
        header = ("group", "representative", "label", "p-value", "terms")
        return html_table(repr(self).strip("<>"), header, rows)
