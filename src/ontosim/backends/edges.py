"""Child-parent edges: from a table, from Python, or from a networkx graph."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from ontosim.arrays.strings import fold, is_several
from ontosim.backends.conventions import is_instance, relation_name
from ontosim.errors import OntosimError
from ontosim.io.headers import Column, looks_like_id
from ontosim.io.source import Source
from ontosim.io.tables import Table, read_table
from ontosim.taxonomy.base import Taxonomy
from ontosim.taxonomy.records import Concept, Edge, Record

_CHILD = "child, child id, child term, subclass, subject, narrower, hyponym, source, from, id, term"
_CHILD += ", term id, concept, concept id, node, code, category, name"
_PARENT = "parent, parent id, parent term, parents, superclass, object, broader, hypernym, target"
_PARENT += ", to, is a, parent code, parent category, parent name, parent concept"
_COLUMNS = [
    Column("child", _CHILD.split(", ")),
    Column("parent", _PARENT.split(", ")),
    Column("relation", ["relation", "relationship", "predicate", "edge type"], optional=True),
    Column("label", ["label", "name", "child label", "child name", "term name"], optional=True),
    Column("definition", ["definition", "description"], optional=True),
    Column("namespace", ["namespace"], optional=True),
]
_NO_PARENT = ("", "NA", "N/A", "NULL", "None", "NaN", "nan", "null", "-")


class EdgeTaxonomy(Taxonomy):
    """A CSV or TSV table of child and parent, pairs or a mapping in Python, or a networkx graph."""

    format = "table"
    default_relations = ("is_a", "part_of", "broader", "hypernym", "subClassOf", "rdfs:subClassOf")
    is_a_relations = ("is_a", *default_relations[2:])

    @classmethod
    def accepts(cls, source: Source) -> bool:
        if source.path is None:
            return isinstance(source.value, Iterable) and not isinstance(source.value, bytes)
        head = source.head.lstrip()
        if not head or head.startswith(("<", "{", "[", "!gaf", "!gpa")):
            return False
        lines = [line for line in head.splitlines()[:50] if line.strip()]
        split = sum(bool(re.search("[\t;,]", line)) for line in lines) * 2 > len(lines)
        return source.suffix in (".csv", ".tsv", ".tab") or (
            split and source.suffix in ("", ".txt")
        )

    @classmethod
    def read(cls, source: Source, *, parent_first: bool = False) -> Iterator[Record]:
        """``parent_first`` is for edges that point down, and that no header names."""
        if source.path is not None:
            yield from _table(read_table(source, _COLUMNS), parent_first)
        elif is_instance(source, "networkx", "Graph"):
            yield from _networkx(source.value, parent_first)
        else:
            yield from _edges(_python(source.value), parent_first)


def _edges(rows: Iterable[tuple[str, str, str]], parent_first: bool) -> Iterator[Record]:
    seen = set()
    for first, second, relation in rows:
        for id in (first, second):
            if id and id not in seen:
                seen.add(id)
                yield Concept(id)
        if first and second:
            ends = (second, first) if parent_first else (first, second)
            yield Edge(*ends, "is_a" if relation in ("", "is_a") else relation_name(relation))


def _python(value: Any) -> Iterator[tuple[str, str, str]]:
    def text(cell: object) -> str:
        return "" if cell is None or cell != cell else str(cell)

    if hasattr(value, "itertuples"):
        named = [name for name in ("child", "parent", "relation") if name in value.columns]
        value = (value[named] if len(named) > 1 else value).itertuples(index=False)
    elif isinstance(value, Mapping):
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


def _networkx(graph: Any, parent_first: bool) -> Iterator[Record]:
    if not graph.is_directed():
        raise OntosimError(
            "An undirected graph does not say which end is the parent. Use a DiGraph."
        )
    for node, about in graph.nodes(data=True):
        label = about.get("label") or about.get("name") or ""
        yield Concept(str(node), str(label), str(about.get("namespace") or ""))
    edges = graph.edges(keys=True, data=True) if graph.is_multigraph() else graph.edges(data=True)
    # obonet keeps the relation in the key of a multigraph's edge.
    rows = [
        (
            str(a),
            str(b),
            str(about.get("relation") or "".join(k for k in key if isinstance(k, str))),
        )
        for a, b, *key, about in edges
    ]
    yield from _edges(rows, parent_first)


def _table(table: Table, parent_first: bool) -> Iterator[Record]:
    if not table.header and any(len(row.cells) > 2 for row in table.rows):
        table = _place_relation(table)
    children = [_tidy(id) for id in table.cells("child")]
    declared = set(children)
    parents = [
        _tidy(id) if id in declared or id not in _NO_PARENT else ""
        for id in table.cells("parent", optional=True)
    ]
    if not any(parents):
        raise table.error(0, "expected a child and its parent, separated by a comma or a tab.")
    # A parent that is spelt like no child, but for letter case, is that child or that other parent.
    spelling = {fold(id): id for id in reversed(children + parents)}
    parents = [id if id in declared else spelling[fold(id)] for id in parents]
    if not table.header:
        _refuse_unknown_header(table, children, parents)
    columns = (table.cells(role, optional=True) for role in ("label", "namespace", "definition"))
    for child, label, namespace, definition in zip(children, *columns, strict=True):
        if label or namespace or definition:
            yield Concept(child, label, namespace, definition=definition)
    relations = [name.lower() for name in table.cells("relation", optional=True)]
    relations = [name.replace("subclassof", "subClassOf") for name in relations]
    yield from _edges(zip(children, parents, relations, strict=True), parent_first)


def _tidy(id: str) -> str:
    """``go:0006915`` and ``GO_0006915`` are one concept."""
    match = re.fullmatch(r"([A-Za-z]+)[:_](\d{7})", id)
    return f"{match[1].upper()}:{match[2]}" if match else id


def _place_relation(table: Table) -> Table:
    """With no header, a third column is the relation: either in the middle or at the end."""
    for middle in (2, 1):
        names = {relation_name(row.cell(middle).lower()) for row in table.rows}
        if names & {"is_a", "part_of", "broader", "hypernym"}:
            table.places.update(child=0, parent=3 - middle, relation=middle)
            return table
    raise table.error(0, "more than two columns. Add a header that names child and parent.")


def _refuse_unknown_header(table: Table, children: list[str], parents: list[str]) -> None:
    """A first row that nothing else touches, in an otherwise connected table, may be a header."""
    uses = Counter(children + parents)
    alone = [
        uses[c] == 1 and (not p or uses[p] == 1) for c, p in zip(children, parents, strict=True)
    ]
    stands_out = alone[0] and parents[0] and len(alone) > 3 and sum(alone) == 1
    if stands_out and not looks_like_id(children[0]):
        raise table.error(
            0,
            f"is {table.rows[0].text!r} a header or an edge? "
            "Start the table with the header child,parent.",
        )
