"""OBO Graphs JSON."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from ontosim.backends.conventions import curie, local_name, relation_name, release_of
from ontosim.backends.obo import OboTaxonomy
from ontosim.backends.syntax import read_json
from ontosim.errors import FileError
from ontosim.io.source import Source
from ontosim.taxonomy.records import Concept, Edge, Header, Obsolete, Record


class OboGraphTaxonomy(OboTaxonomy):
    """OBO Graphs JSON, with the ids and namespaces of the OBO form."""

    format = "obograph"

    @classmethod
    def accepts(cls, source: Source) -> bool:
        return source.head.lstrip().startswith("{") and bool(
            re.search(r'"graphs"\s*:', source.head)
        )

    @classmethod
    def read(cls, source: Source) -> Iterator[Record]:
        document = read_json(source)
        try:
            for graph in document["graphs"]:
                yield from _graph(graph)
        except (KeyError, TypeError, AttributeError) as error:
            raise FileError(
                f"{source.name} does not follow the OBO Graphs schema "
                f"({type(error).__name__}: {error})."
            ) from error


def _properties(meta: dict[str, Any]) -> dict[str, list[str]]:
    found = defaultdict(list)
    for entry in meta.get("basicPropertyValues") or ():
        found[local_name(entry.get("pred", ""))].append(str(entry.get("val", "")))
    return found


def _graph(graph: dict[str, Any]) -> Iterator[Record]:
    meta = graph.get("meta") or {}
    about = _properties(meta)
    yield Header(release_of(meta.get("version") or next(iter(about["versionInfo"]), "")))
    relations = {}
    nodes = graph.get("nodes") or ()
    untyped = None if any("type" in node for node in nodes) else "CLASS"
    for node in nodes:
        id, label, meta = curie(node["id"]), str(node.get("lbl") or ""), node.get("meta") or {}
        values = _properties(meta)
        aliases = values["hasAlternativeId"]
        kind = node.get("type", untyped)
        if kind == "PROPERTY":
            relations[id] = relation_name(next(iter(values["shorthand"]), id), label)
        elif kind == "CLASS" and meta.get("deprecated"):
            heirs, others = ([curie(v) for v in values[p]] for p in ("IAO_0100001", "consider"))
            yield Obsolete(id, heirs, others, aliases)
        elif kind == "CLASS":
            yield Concept(
                id,
                label,
                namespace=next(iter(values["hasOBONamespace"] + about["default-namespace"]), ""),
                synonyms=[str(synonym.get("val", "")) for synonym in meta.get("synonyms") or ()],
                definition=str((meta.get("definition") or {}).get("val", "")),
                aliases=aliases,
            )
    for edge in graph.get("edges") or ():
        child, relation, parent = (curie(edge[end]) for end in ("sub", "pred", "obj"))
        if child not in relations and relation not in ("subPropertyOf", "inverseOf", "type"):
            yield Edge(child, parent, relations.get(relation) or relation_name(relation))
