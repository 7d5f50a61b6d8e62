"""Child-parent edges, from Python or from a networkx graph, and what their relations mean."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Any

from ontosim.arrays.strings import is_several
from ontosim.backends.conventions import MATCHES, local_name, relation_name
from ontosim.errors import OntosimError
from ontosim.io.cells import heading
from ontosim.taxonomy.records import Concept, ConceptMapping, Edge, Record

Triple = tuple[str, str, str]
"""A child, its parent and their relation. Any may be empty."""

IS_A = ("is_a", "broader", "hypernym", "subClassOf", "rdfs:subClassOf", "P279", "P171")
"""The names of subsumption. The last two are Wikidata's subclass of and parent taxon."""

# Predicates by their letters and digits, without a prefix.
_UP = {heading(name): name for name in IS_A} | {"partof": "part_of", "p361": "part_of"}
_UP |= dict.fromkeys("childof hasparent subtypeof kindof subcategoryof".split(), "is_a")
_DOWN = {"narrower": "broader", "hyponym": "hypernym"}
_DOWN |= dict.fromkeys("superclassof hassubclass parentof haschild subsumes".split(), "is_a")
_MAPPINGS = {name.lower() for name in (*MATCHES, "equivalentClass")}
_LABELS = ("label", "preflabel")


def one_form(name: str) -> str:
    """The same text for names that look the same: in two Unicode forms, or with other spaces."""
    return name if name.isascii() else unicodedata.normalize("NFC", name).replace("\xa0", " ")


def whole_numbers(ids: list[str]) -> list[str]:
    """pandas saves a column of integers that has gaps as 1.0, 2.0."""
    if all(re.fullmatch(r"(-?\d+\.0)?", id) for id in ids):
        return [id.removesuffix(".0") for id in ids]
    return ids


@lru_cache(1024)
def _letters(predicate: str) -> str:
    return heading(local_name(predicate.strip("<>")).rpartition(":")[2])


@lru_cache(1024)
def relation_of(predicate: str) -> str:
    """The relation's name. Every spelling of one that leads up gets a name that is followed."""
    if not predicate or predicate in IS_A:
        return predicate or "is_a"
    letters = _letters(predicate)
    return _UP.get(letters) or _DOWN.get(letters) or relation_name(predicate.strip("<>"))


def is_hierarchical(predicate: str) -> bool:
    return relation_of(predicate) in (*IS_A, "part_of")


def edge_records(triples: Iterable[Triple], parent_first: bool) -> Iterator[Record]:
    """The edges, and a concept for each of their ends."""
    seen = {""}
    for first, second, predicate in triples:
        letters = _letters(predicate)
        if first and second and letters in _MAPPINGS:
            yield ConceptMapping(first, predicate.strip("<>"), second)
            continue
        if first and letters in _LABELS:
            yield Concept(first, second)
            continue
        for id in (first, second):
            if id not in seen:
                seen.add(id)
                yield Concept(id)
        if first and second:
            ends = (second, first) if parent_first != (letters in _DOWN) else (first, second)
            yield Edge(*ends, relation_of(predicate))


def python_triples(value: Iterable[object]) -> Iterator[Triple]:
    """From pairs, triples, or a mapping of each child to its parents."""

    def text(cell: object) -> str:
        return "" if cell is None or cell != cell else str(cell)

    if isinstance(value, Mapping):
        value = [
            (child, parent)
            for child, parents in value.items()
            for parent in [None, *(parents if is_several(parents) else [parents])]
        ]
    for edge in value:
        cells = [text(cell) for cell in edge] if is_several(edge) else []
        if len(cells) not in (2, 3):
            raise OntosimError(
                f"{edge!r} is no edge. Give (child, parent) or (child, parent, relation)."
            )
        yield cells[0], cells[1], "".join(cells[2:])


def networkx_records(graph: Any, parent_first: bool) -> Iterator[Record]:
    if not graph.is_directed():
        raise OntosimError(
            "An undirected graph does not say which end is the parent. Use a DiGraph."
        )
    for node, about in graph.nodes(data=True):
        label = about.get("label") or about.get("name") or ""
        yield Concept(str(node), str(label), str(about.get("namespace") or ""))
    edges = graph.edges(keys=True, data=True) if graph.is_multigraph() else graph.edges(data=True)
    triples = []
    for first, second, *keys, about in edges:
        # obonet keeps the relation in the key of a multigraph's edge.
        relation = about.get("relation") or "".join(key for key in keys if isinstance(key, str))
        triples.append((str(first), str(second), str(relation)))
    yield from edge_records(triples, parent_first)
