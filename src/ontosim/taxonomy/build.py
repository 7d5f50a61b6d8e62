"""Choosing a hierarchy from the facts: namespaces, cycles, tops and the order of nodes."""

import hashlib
import json
import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from ontosim.arrays import Array
from ontosim.arrays.bundle import Bundle
from ontosim.arrays.ragged import Ragged, offsets
from ontosim.errors import FileError, OntosimError
from ontosim.taxonomy.closure import close, levels, refuse_tangle
from ontosim.taxonomy.index import searchable
from ontosim.taxonomy.links import FROM_OBSOLETE, STATED, children_of, choose_relations
from ontosim.taxonomy.mappings import UNKNOWN_END, alone_error, clashing

TOP = -1
"""The relation code of an edge from a root to the imaginary top."""
_SAMPLED_PAIRS = 2000


def build_index(
    facts: Bundle, relations: Sequence[str] | None, defaults: Sequence[str], is_a: Collection[str]
) -> Bundle:
    """The facts, or those of an index, with the arrays of the hierarchy over ``relations``."""
    names, source, mapped = (facts.meta[key] for key in ("all_relations", "source", "mapped"))
    followed = choose_relations(facts, relations, defaults)
    if awaited := [name for name in followed if name in facts.meta["awaited"]]:
        raise OntosimError(f"Following {awaited[0]} adds concepts. Name it when you load {source}.")
    is_a = [name for name in names if name in is_a or (name in mapped and name in followed)]
    child, parent = children_of(facts), facts.arrays["link_target"]
    relation, rank = facts.arrays["link_relation"], facts.arrays["link_rank"]

    def of_relations(chosen: Collection[str]) -> Array:
        return np.isin(relation, [names.index(name) for name in chosen])

    chosen, joining = of_relations(followed), of_relations(is_a)
    namespaces, namespace = _join_namespaces(facts, child[joining], parent[joining])
    crossing = chosen & (namespace[child] != namespace[parent])
    keep, clash = chosen & ~crossing, np.zeros(len(child), bool)
    if (rank[keep] != STATED).any():
        cycle_of = partial(_cycle_of, count=len(namespace))
        vocabularies = facts.arrays["vocabularies"]
        clash[keep] = clashing(child[keep], parent[keep], rank[keep], vocabularies, cycle_of)
        keep &= ~clash

    def statements(links: Array) -> dict[str, int]:
        """How many of the links each relation has. A mapping that holds both ways counts once."""
        counts = np.bincount(relation[links], minlength=len(names)).tolist()
        return {n: c // 2 if mapped.get(n) else c for n, c in zip(names, counts, strict=True)}

    loose, used, unused = facts.meta["loose_edges"], statements(keep), statements(~chosen)
    dropped: Counter[str] = Counter()
    for name in followed:
        dropped.update(loose[name])
    dropped["edges between namespaces"] = int(crossing.sum())
    dropped["mappings that would merge concepts of one source"] = sum(statements(clash).values())
    meta = facts.meta | {
        "namespaces": namespaces,
        "defaults": list(defaults),
        "relations": {name: used[name] for name in followed},
        "unused": {n: unused[n] + sum(loose[n].values()) for n in names if n not in followed},
        "equivalences": [name for name in followed if mapped.get(name)],
        "is_a": is_a,
        "dropped_links": dict(+dropped),
    }
    if len(namespace) > 1 and not (rank[keep] == STATED).any():
        raise alone_error(source) if keep.any() and not _has_edges(facts) else _flat_error(meta)

    hierarchy = _hierarchy(namespace, child[keep], parent[keep], relation[keep], source)
    arrays = searchable(facts).arrays | hierarchy | {"link_followed": keep}
    meta["cycles"] = int((np.bincount(hierarchy["node"]) > 1).sum())
    meta["notes"] = [*_dropped_note(meta), *_member_note(meta, hierarchy)]
    digest = hashlib.sha256(json.dumps([names, is_a]).encode())
    for array in arrays.values():
        digest.update(array.data)
    return Bundle(meta | {"fingerprint": digest.hexdigest()[:32]}, arrays)


def _dropped_note(meta: dict[str, Any]) -> Iterator[str]:
    """It is normal that obsolete concepts have edges, and that a lone source maps to others."""
    joined = any(meta["relations"].get(name) for name in meta["mapped"])
    expected = [FROM_OBSOLETE] if joined else [FROM_OBSOLETE, UNKNOWN_END]
    lost = [
        f"{number:,} {what}"
        for what, number in (Counter(meta["dropped"]) + Counter(meta["dropped_links"])).items()
        if re.search("edges|mappings|loops", what) and what not in expected
    ]
    if lost:
        yield f"{meta['source']}: dropped {', '.join(lost)}"


def _member_note(meta: dict[str, Any], hierarchy: dict[str, Array]) -> Iterator[str]:
    """Offer a thesaurus's collections if most pairs of concepts share no ancestor."""
    if "member" not in meta["unused"]:
        return
    ancestors = Ragged(hierarchy["ancestors.bounds"], hierarchy["ancestors"])
    random = np.random.default_rng(0)
    pairs = random.choice(hierarchy["node"], (_SAMPLED_PAIRS, 2))
    is_concept = hierarchy["node_concept"] >= 0
    shared = (np.intersect1d(ancestors[a], ancestors[b], assume_unique=True) for a, b in pairs)
    if np.mean([is_concept[common].any() for common in shared]) < 0.5:
        relations = json.dumps(
            [*(n for n in meta["relations"] if n not in meta["mapped"]), "member"]
        )
        yield (
            f"Most pairs of concepts in {meta['source']} share no ancestor. To make its "
            f"collections part of the hierarchy, load it with relations={relations}"
        )


def _has_edges(facts: Bundle) -> bool:
    return bool((facts.arrays["link_rank"] == STATED).any())


def _flat_error(meta: dict[str, Any]) -> FileError:
    """Without an edge, every pair of concepts would score the same."""
    others = [name for name in meta["unused"] if name not in meta["mapped"]]
    if dropped := ", ".join(f"{n:,} {why}" for why, n in meta["dropped_links"].items()):
        way_out = f"Dropped: {dropped}. Load it together with the files that it refers to."
    elif others:
        way_out = f"Name the relations that form the hierarchy. It has: {', '.join(others)}."
    else:
        way_out = "If another file holds its hierarchy, load both together."
    return FileError(f"{meta['source']} has no hierarchy: no edges link its concepts. {way_out}")


def _graph(tails: Array, heads: Array, size: int) -> csr_array:
    return csr_array((np.ones(len(tails)), (tails, heads)), shape=(size, size))


def _cycle_of(child: Array, parent: Array, count: int) -> Array:
    """A number for each concept, which it shares with all that lie on a cycle with it."""
    numbers: Array = connected_components(_graph(child, parent, count), connection="strong")[1]
    return numbers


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
    node = _cycle_of(child, parent, len(namespace))
    # SciPy's numbers depend on its traversal; numbering by first concept makes them stable.
    first = np.unique(node, return_index=True)[1]
    node = np.argsort(np.argsort(first))[node]
    first.sort()
    count, space = len(first), namespace[first]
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

    refuse_tangle(_graph(child, parent, count), source)
    depth = levels(Ragged.of_pairs(parent, child, count), source)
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
