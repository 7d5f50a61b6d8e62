"""Tables that pair each concept with all its ancestors, as databases keep them."""

from collections import defaultdict

from ontosim.backends.edges import Triple, is_hierarchical
from ontosim.io.cells import heading
from ontosim.io.roles import find_headings
from ontosim.io.tables import Table

_STEPS = ["min levels of separation", "depth", "distance", "path length", "generations"]


def lists_ancestors(table: Table) -> bool:
    """Whether the heading of the parents calls them ancestors."""
    return heading(table.names[table.places["parent"]]).startswith("ancestor")


def direct_edges(table: Table, triples: list[Triple]) -> list[Triple]:
    """Without the links that two others imply, unless a row says that its link is one step.

    Read as edges, they would put every concept next to the root.
    """
    ancestors: dict[str, set[str]] = defaultdict(set)
    for child, ancestor, predicate in triples:
        if ancestor and ancestor != child and is_hierarchical(predicate):
            ancestors[child].add(ancestor)
    implied = {child: _implied(own, ancestors) for child, own in ancestors.items()}
    stated = _single_steps(table)
    return [
        (child, ancestor, predicate)
        for child, ancestor, predicate in triples
        if ancestor not in implied.get(child, ())
        or (child, ancestor) in stated
        or not is_hierarchical(predicate)
    ]


def _implied(own: set[str], ancestors: dict[str, set[str]]) -> set[str]:
    """Those of a concept's ancestors that a lower one lists too."""
    implied: set[str] = set()
    for ancestor in sorted(own, key=lambda id: (-len(ancestors.get(id, ())), id)):
        further = ancestors.get(ancestor, set())
        # One with as many ancestors as the concept may lie on a cycle with it.
        if ancestor not in implied and len(further) < len(own):
            implied |= further & own
    return implied


def _single_steps(table: Table) -> set[tuple[str, str]]:
    child, parent = table.places["child"], table.places["parent"]
    return {
        (row.cell(child), row.cell(parent))
        for place in find_headings(_STEPS, table.header)[:1]
        for row in table.rows
        if row.cell(place) == "1"
    }
