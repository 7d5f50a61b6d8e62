"""OBO flat files and pronto ontologies."""

from __future__ import annotations

import io
import re
import warnings
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any
from urllib.parse import unquote

from ontosim.backends.conventions import curie, is_instance, relation_name, release_of
from ontosim.backends.obo_text import reduce_obo
from ontosim.files.source import Source
from ontosim.taxonomy.base import Taxonomy
from ontosim.taxonomy.records import Concept, Edge, Header, Obsolete, Record


class OboTaxonomy(Taxonomy):
    """OBO 1.0 to 1.4, or a ``pronto.Ontology``."""

    format = "obo"

    @classmethod
    def accepts(cls, source: Source) -> bool:
        start = r"(?:\A|[\r\n])[ \t]*(?:format-version:|\[Term\][ \t]*[\r\n])"
        marked = re.search(start, source.head) and not source.head.lstrip().startswith(("<", "@"))
        return bool(marked) or is_instance(source, "pronto", "Ontology")

    @classmethod
    def read(cls, source: Source) -> Iterator[Record]:
        if is_instance(source, "pronto", "Ontology"):
            yield from _in_memory(source.value)
            return
        import pronto

        reduced = reduce_obo(source)
        yield reduced.header
        yield from reduced.others
        yield from reduced.texts
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            # Given a string, pronto would open it as a URL if it were no file.
            ontology = pronto.Ontology(io.BytesIO(reduced.document), import_depth=0, threads=1)
        original = cache(unquote)
        declared = {concept.id for concept in reduced.texts}
        for term in ontology.terms():
            if original(term.id) in declared:
                yield from _structure(term, original, lambda r: original(r.id).removeprefix("r:"))


def _in_memory(ontology: Any) -> Iterator[Record]:
    metadata = ontology.metadata
    prefixes = {prefix: str(space[0]) for prefix, space in metadata.idspaces.items()}
    yield Header(release_of(metadata.data_version or ""), prefixes)
    for term in ontology.terms():
        yield Concept(
            curie(term.id),
            label=term.name or "",
            namespace=term.namespace or metadata.default_namespace or "",
            synonyms=sorted(synonym.description for synonym in term.synonyms),
            definition=str(term.definition or ""),
        )
        yield from _structure(term, curie, _relation)


def _relation(relationship: Any) -> str:
    if any(xref.id == "BFO:0000050" for xref in relationship.xrefs):
        return "part_of"
    return relation_name(relationship.id, relationship.name or "")


def _structure(
    term: Any, id_of: Callable[[str], str], name_of: Callable[[Any], str]
) -> Iterator[Record]:
    id, aliases = id_of(term.id), sorted(map(id_of, term.alternate_ids))
    if term.obsolete:
        heirs, others = ([id_of(i) for i in ids.ids] for ids in (term.replaced_by, term.consider))
        yield Obsolete(id, heirs, others, aliases)
        return
    if aliases:
        yield Concept(id, aliases=aliases)
    for parent in term.superclasses(distance=1, with_self=False):
        yield Edge(id, id_of(parent.id))
    for relationship, targets in term.relationships.items():
        for target in targets.ids:
            yield Edge(id, id_of(target), name_of(relationship))
