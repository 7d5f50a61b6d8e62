"""Working out explanations."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from ontosim.arrays import Array
from ontosim.arrays.ragged import firsts
from ontosim.engine.scorer import ConceptScorer, Formula
from ontosim.engine.sets import Sets
from ontosim.engine.workers import Workers
from ontosim.results.explanation import BestMatch, Explanation, Term


class Explainer:
    def __init__(self, formula: Formula) -> None:
        self._formula, self._taxonomy = formula, formula.context.taxonomy
        self._nodes, self._ic = self._taxonomy.nodes, formula.context.ic.by_node

    def _term(self, concept: int) -> Term:
        id, ic = self._taxonomy.index.ids[concept], self._ic[self._nodes.of_concept[concept]]
        return Term(id, self._taxonomy.labels([concept])[0], float(ic))

    def _node_term(self, node: int) -> Term | None:
        concepts = self._nodes.concepts[node]
        return self._term(concepts[0]) if len(concepts) else None

    def _steps(self, node: int) -> dict[int, int]:
        """The fewest edges from a node up to each of its ancestors."""
        places = self._nodes.closure.positions(np.array([node]))
        ancestors, steps = self._nodes.closure.items[places], self._nodes.steps[places]
        return dict(zip(ancestors.tolist(), steps.tolist(), strict=True))

    def _role(self, a: int, b: int) -> str:
        """Which ancestor matters follows from what the formula reads."""
        used = self._formula.members_used(a, b)
        if "shared_depth" in used:
            return "deepest"
        return "nearest" if "distance" in used and "shared_ic" not in used else "most informative"

    def _common(self, a: int, b: int) -> dict[int, int]:
        """Each common ancestor, and the edges up to it from both concepts."""
        one, other = (self._steps(self._nodes.of_concept[concept]) for concept in (a, b))
        return {node: steps + other[node] for node, steps in one.items() if node in other}

    def _deciding(self, common: dict[int, int], role: str) -> int | None:
        def merit(node: int) -> tuple[float, ...]:
            ic, depth, near = self._ic[node], self._nodes.depth[node], -common[node]
            first = {"deepest": (depth, near), "nearest": (near,)}.get(role, ())
            return (*first, ic, depth, near, -node)

        return max(common, key=merit, default=None)

    def _route(self, concept: int, goal: int | None) -> tuple[Term, ...]:
        node, route = int(self._nodes.of_concept[concept]), [self._term(concept)]
        while goal is not None and node != goal:
            parents = self._nodes.parents[node].tolist()
            node = min(parents, key=lambda parent: self._steps(parent).get(goal, math.inf))
            route += filter(None, [self._node_term(node)])
        return tuple(route)

    def _edges(self, a: int, b: int) -> tuple[tuple[Term, Term, str], ...]:
        index, nodes = self._taxonomy.index, self._nodes
        above = nodes.concepts.take(nodes.with_ancestors(nodes.of_concept[[a, b]])).items
        terms = {concept: self._term(concept) for concept in above.tolist()}
        places = index.links.positions(above)
        children = above.repeat(index.links.sizes[above])
        relations = self._taxonomy.all_relations
        return tuple(
            (
                terms[child],
                terms[index.links.items[at]],
                relations[index.arrays["link_relation"][at]],
            )
            for child, at in zip(children, places, strict=True)
            if index.arrays["link_followed"][at]
        )

    def concepts(self, a: int, b: int, score: float, settings: dict[str, Any]) -> Explanation:
        common, role = self._common(a, b), self._role(a, b)
        deciding = self._deciding(common, role)
        shared = [self._term(concept) for node in common for concept in self._nodes.concepts[node]]
        return Explanation(
            score,
            self._term(a),
            self._term(b),
            ancestor=None if deciding is None else self._node_term(deciding),
            role=role,
            route_a=self._route(a, deciding),
            route_b=self._route(b, deciding),
            distance=min(common.values(), default=math.inf),
            common=tuple(sorted(shared, key=lambda term: (-term.ic, term.id))),
            edges=self._edges(a, b),
            settings=settings,
        )

    def best_pairs(self, left: Sets, right: Sets) -> Array:
        """Two rows: the concepts of each pair of sets that score best, or -1."""
        scorer, owners = ConceptScorer(self._formula), left.members.owners
        partners = right.members.take(owners)
        concepts = np.array([left.members.items.repeat(partners.sizes), partners.items])
        scores, pair = (
            scorer.pairs(concepts[0], concepts[1], Workers()),
            owners.repeat(partners.sizes),
        )
        order = np.lexsort((scores if scorer.distance else -scores, pair))
        best, found = order[firsts(pair[order])], np.full((2, len(left)), -1)
        found[:, pair[best]] = concepts[:, best]
        return found

    def matches(
        self, names: list[str], first: Array, second: Array
    ) -> tuple[tuple[BestMatch, ...], tuple[BestMatch, ...]]:
        """Each set's best matches in the other, best first."""
        if not (len(first) and len(second)):
            return (), ()
        scorer = ConceptScorer(self._formula)
        left, right = first.repeat(len(second)), np.tile(second, len(first))
        scores = scorer.pairs(left, right, Workers()).reshape(len(first), len(second))
        role, sign = self._role(first[0], second[0]), 1 if scorer.distance else -1

        def side(name: str, own: Array, other: Array, table: Array) -> tuple[BestMatch, ...]:
            found = []
            for concept, row in zip(own, table, strict=True):
                best = int((sign * row).argmin())
                node = self._deciding(self._common(concept, other[best]), role)
                ancestor = None if node is None else self._node_term(node)
                terms = self._term(concept), self._term(other[best])
                found.append(BestMatch(name, *terms, float(row[best]), ancestor))
            return tuple(sorted(found, key=lambda match: sign * match.score))

        return side(names[0], first, second, scores), side(names[1], second, first, scores.T)
