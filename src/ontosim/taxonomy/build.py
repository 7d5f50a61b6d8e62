"""Choosing a hierarchy from the facts: namespaces, cycles, tops and the order of nodes."""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import Any

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from ontosim.arrays import Array
from ontosim.arrays.bundle import Bundle
from ontosim.arrays.ragged import Ragged, offsets
from ontosim.errors import OntosimError, unknown_name
from ontosim.taxonomy.closure import close, levels, refuse_large_closure
from ontosim.taxonomy.facts import searchable

TOP = -1
"""The relation code of an edge from a root to the imaginary top."""


def build_index(
    facts: Bundle, relations: Sequence[str] | None, defaults: Sequence[str], is_a: Collection[str]
) -> Bundle:
    """The facts together with the arrays of the hierarchy over ``relations``."""
    names, source = facts.meta["all_relations"], facts.meta["source"]
    followed = _choose(names, relations, defaults, source)
    count = len(facts.arrays["namespace"])
    child = np.arange(count).repeat(facts.arrays["links.sizes"])
    parent, relation = facts.arrays["link_target"], facts.arrays["link_relation"]

    joining = np.isin(relation, [names.index(name) for name in names if name in is_a])
    namespaces, namespace = _join_namespaces(facts, child[joining], parent[joining])
    chosen = np.isin(relation, [names.index(name) for name in followed])
    inside = namespace[child] == namespace[parent]
    dropped = Counter(facts.meta["dropped"])
    for name in followed:
        dropped.update(dict(sorted(facts.meta["loose_edges"].get(name, {}).items())))
    dropped["edges between namespaces"] = int((chosen & ~inside).sum())
    keep = chosen & inside
    counts = np.bincount(relation[keep], minlength=len(names))

    arrays = _hierarchy(namespace, child[keep], parent[keep], relation[keep], source)
    meta = facts.meta | {
        "namespaces": namespaces,
        "relations": {name: int(counts[names.index(name)]) for name in followed},
        "is_a": [name for name in names if name in is_a],
        "dropped": dict(+dropped),
    }
    return Bundle(meta, facts.arrays | searchable(facts) | arrays | {"link_followed": keep})


def _choose(
    names: list[str], relations: Sequence[str] | None, defaults: Sequence[str], source: str
) -> list[str]:
    if relations is None:
        return [name for name in dict.fromkeys(defaults) if name in names]
    if not relations:
        raise OntosimError(f"Name at least one relation. {source} has: {', '.join(names)}.")
    spellings = {name.lower().replace("_", " "): name for name in names} | {n: n for n in names}
    chosen = set()
    for relation in relations:
        found = spellings.get(relation) or spellings.get(relation.lower().replace("_", " "))
        if found is None and relation != "all":
            raise unknown_name("relation", relation, names, f" in {source}")
        chosen.update([found] if found else names)
    return sorted(chosen)


def _graph(tails: Array, heads: Array, size: int) -> Any:
    return csr_array((np.ones(len(tails)), (tails, heads)), shape=(size, size))


def _join_namespaces(facts: Bundle, child: Array, parent: Array) -> tuple[list[list[str]], Array]:
    """Groups of declared namespaces that ``is_a`` edges join, and each concept's group."""
    declared, code = facts.meta["declared_namespaces"], facts.arrays["namespace"]
    graph = _graph(code[child], code[parent], len(declared))
    count, group = connected_components(graph, directed=False)
    groups: list[list[str]] = [[] for _ in range(count)]
    for name, number in zip(declared, group, strict=True):
        groups[number].append(name)
    return groups, group[code]


def _hierarchy(
    namespace: Array, child: Array, parent: Array, relation: Array, source: str
) -> dict[str, Array]:
    """Merge each cycle into one node, add tops, and number the nodes by depth."""
    count, node = connected_components(_graph(child, parent, len(namespace)), connection="strong")
    # SciPy's numbers depend on its traversal; numbering by first concept makes them stable.
    first = np.unique(node, return_index=True)[1]
    node = np.argsort(np.argsort(first))[node]
    first.sort()
    space = namespace[first]
    between = node[child] != node[parent]
    child, parent, relation = node[child[between]], node[parent[between]], relation[between]

    roots = np.flatnonzero(np.bincount(child, minlength=count) == 0)
    topped = np.flatnonzero(np.bincount(space[roots]) > 1)
    roots = roots[np.isin(space[roots], topped)]
    child = np.concatenate([child, roots])
    parent = np.concatenate([parent, count + np.searchsorted(topped, space[roots])])
    relation = np.concatenate([relation, np.full(len(roots), TOP)])
    space, first = (
        np.concatenate([space, topped]),
        np.concatenate([first, np.full(len(topped), -1)]),
    )
    count = len(space)

    refuse_large_closure(_graph(child, parent, count), source)
    depth = levels(Ragged.of_pairs(parent, child, count))
    order = np.argsort(depth, kind="stable")
    place = np.argsort(order).astype(np.int32)
    child, parent = place[child], place[parent]
    by_child = np.lexsort((relation, parent, child))
    parents = Ragged.of_pairs(child, parent, count)
    ancestors, steps = close(parents, depth[order], source)
    return {
        "node": place[node],
        "node_concept": first[order].astype(np.int32),
        "node_namespace": space[order].astype(np.int32),
        "node_depth": depth[order],
        "edges.bounds": offsets(np.bincount(child, minlength=count)),
        "edge_parent": parent[by_child],
        "edge_relation": relation[by_child].astype(np.int32),
        "parents.bounds": parents.bounds,
        "parents": parents.items,
        "ancestors.bounds": ancestors.bounds,
        "ancestors": ancestors.items,
        "steps": steps,
    }
