"""OBO flat files and pronto ontologies."""

from __future__ import annotations

import io
import re
from collections.abc import Callable, Iterator
from typing import Any

from ontosim.backends.conventions import curie, is_instance, relation_name, release_of
from ontosim.backends.obo_text import reduce_obo
from ontosim.io.source import Source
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
        from pronto.utils.meta import typechecked

        document, meaning, records = reduce_obo(source)
        # Given a string, pronto would open it as a URL if it were no file.
        ontology = pronto.Ontology(io.BytesIO(document), import_depth=0, threads=1)
        with typechecked.disabled():  # Checking its own calls takes a third of pronto's time.
            for term in ontology.terms():
                records += _edges(term, meaning.__getitem__, lambda relation: meaning[relation.id])
        yield from records


def _in_memory(ontology: Any) -> Iterator[Record]:
    metadata = ontology.metadata
    prefixes = {prefix: str(space[0]) for prefix, space in metadata.idspaces.items()}
    yield Header(release_of(metadata.data_version or ""), prefixes)
    for term in ontology.terms():
        id, aliases = curie(term.id), sorted(map(curie, term.alternate_ids))
        if term.obsolete:
            heirs, others = (
                [*map(curie, terms.ids)] for terms in (term.replaced_by, term.consider)
            )
            yield Obsolete(id, heirs, others, aliases)
            continue
        yield Concept(
            id,
            label=term.name or "",
            namespace=term.namespace or metadata.default_namespace or "",
            synonyms=sorted(synonym.description for synonym in term.synonyms),
            definition=str(term.definition or ""),
            aliases=aliases,
        )
        yield from _edges(term, curie, _relation)


def _relation(relationship: Any) -> str:
    if any(xref.id == "BFO:0000050" for xref in relationship.xrefs):
        return "part_of"
    return relation_name(relationship.id, relationship.name or "")


def _edges(term: Any, id_of: Callable[[str], str], name_of: Callable[[Any], str]) -> Iterator[Edge]:
    id = id_of(term.id)
    for parent in term.superclasses(distance=1, with_self=False):
        yield Edge(id, id_of(parent.id))
    for relationship, targets in term.relationships.items():
        for target in targets.ids:
            yield Edge(id, id_of(target), name_of(relationship))
