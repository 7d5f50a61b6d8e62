"""Why two concepts, or two sets of concepts, get their score."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ontosim.io.markup import html_facts, html_table, plain
from ontosim.io.output import printable


class Term(NamedTuple):
    """A concept as an explanation shows it."""

    id: str
    label: str
    ic: float

    def __str__(self) -> str:
        return self.id if self.label == self.id else f"{self.id} {self.label}"


class BestMatch(NamedTuple):
    """A concept of the entity ``of``, its best match in the other, and their common ancestor."""

    of: str
    term: Term
    match: Term
    score: float
    ancestor: Term | None


def _plain_data(value: Any) -> Any:
    if hasattr(value, "_asdict"):
        value = value._asdict()
    if isinstance(value, dict):
        return {key: _plain_data(item) for key, item in value.items()}
    return [_plain_data(item) for item in value] if isinstance(value, list | tuple) else value


def _as_text(facts: Mapping[str, object], table: Iterable[Sequence[object]] = ()) -> str:
    """Lines that are safe on a terminal, whatever the labels hold."""
    lines = [f"{name}: {plain(value)}" for name, value in facts.items()]
    lines += [" | ".join(map(plain, row)) for row in table]
    return "\n".join(map(printable, lines))


@dataclass(frozen=True)
class Explanation:
    """Two concepts, the common ancestor that the measure looks at, and the routes up to it."""

    score: float
    a: Term
    b: Term
    ancestor: Term | None
    """None if they share only an imaginary top, or lie in different namespaces."""
    role: str
    """What makes that ancestor the one: it is the most informative, deepest or nearest."""
    route_a: tuple[Term, ...]
    route_b: tuple[Term, ...]
    distance: float
    common: tuple[Term, ...]
    """All common ancestors, the most informative first."""
    edges: tuple[tuple[Term, Term, str], ...] = field(repr=False)
    """Child, parent and relation of every edge above either concept."""
    settings: dict[str, Any] = field(repr=False)

    def facts(self) -> dict[str, object]:
        def show(term: Term) -> str:
            return f"{term} (IC {term.ic:.4g})"

        return {
            "score": self.score,
            "a": show(self.a),
            "b": show(self.b),
            f"{self.role} common ancestor": show(self.ancestor) if self.ancestor else "none",
            "route from a": " > ".join(term.label for term in self.route_a),
            "route from b": " > ".join(term.label for term in self.route_b),
            "common ancestors": len(self.common),
            "shortest path": self.distance,
            "settings": brief(self.settings),
        }

    def to_dict(self) -> dict[str, Any]:
        return _plain_data({key: value for key, value in vars(self).items() if key != "edges"})

    def __str__(self) -> str:
        return _as_text(self.facts())

    def _repr_html_(self) -> str:
        return html_facts(f"{self.a.label} and {self.b.label}", self.facts())


@dataclass(frozen=True)
class SetExplanation:
    """Two entities, and the best match that each of their concepts finds in the other."""

    score: float
    a: str
    b: str
    matches_a: tuple[BestMatch, ...]
    matches_b: tuple[BestMatch, ...]
    settings: dict[str, Any] = field(repr=False)

    HEADER = ("of", "term", "best match", "score", "common ancestor")

    @property
    def matches(self) -> tuple[BestMatch, ...]:
        return self.matches_a + self.matches_b

    @property
    def best(self) -> BestMatch | None:
        """The best pair of concepts: for two words, the senses that decide."""
        return self.matches_a[0] if self.matches_a else None

    def facts(self) -> dict[str, object]:
        return {"score": self.score, "a": self.a, "b": self.b, "settings": brief(self.settings)}

    def rows(self) -> list[tuple[object, ...]]:
        return [
            (m.of, str(m.term), str(m.match), m.score, str(m.ancestor or "none"))
            for m in self.matches
        ]

    def to_dict(self) -> dict[str, Any]:
        return _plain_data(vars(self))

    def __str__(self) -> str:
        return _as_text(self.facts(), [self.HEADER, *self.rows()])

    def _repr_html_(self) -> str:
        facts = html_facts(f"{self.a} and {self.b}", self.facts())
        return facts + html_table("Best matches", self.HEADER, self.rows())


def brief(settings: dict[str, Any]) -> str:
    """The settings in one line."""
    skipped = ("distance", "upper_bound")
    return "; ".join(
        f"{name} {plain(value)}"
        for name, value in settings.items()
        if value and name not in skipped
    )
