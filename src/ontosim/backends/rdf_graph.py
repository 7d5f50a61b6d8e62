"""Concepts, edges and labels from the triples of an RDF graph."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from rdflib import OWL, RDF, RDFS, SKOS, BNode, Literal, URIRef

from ontosim.backends.conventions import curie, local_name, relation_name, release_of
from ontosim.taxonomy.records import Concept, Edge, Header, Obsolete, Record

_XL = "http://www.w3.org/2008/05/skos-xl#"
_OBO = "http://www.geneontology.org/formats/oboInOwl#"
_PURL = "http://purl.obolibrary.org/obo/"
_TERMS = "http://purl.org/dc/terms/"
_LABELS = (SKOS.prefLabel, f"{_XL}prefLabel", RDFS.label)
_SYNONYMS = (
    SKOS.altLabel,
    SKOS.hiddenLabel,
    f"{_XL}altLabel",
    f"{_XL}hiddenLabel",
    *(f"{_OBO}has{scope}Synonym" for scope in ("Exact", "Narrow", "Broad", "Related")),
)
_DEFINITIONS = (
    SKOS.definition,
    f"{_PURL}IAO_0000115",
    f"{_OBO}hasDefinition",
    SKOS.scopeNote,
    RDFS.comment,
)


class GraphReader:
    """Reads a graph once, into a table of predicate, subject and objects."""

    def __init__(self, graph: Any, language: str) -> None:
        self._language = str(language).lower()
        self._prefixes = {prefix: str(iri) for prefix, iri in graph.namespaces()}
        self._table: dict[str, dict[Any, list[Any]]] = defaultdict(lambda: defaultdict(list))
        for subject, predicate, value in graph.triples((None, None, None)):
            self._table[str(predicate)][subject].append(value)
        declared = (str(value).split() for value in self._anywhere("idspace"))
        self._idspaces = {words[0]: words[1] for words in declared if len(words) > 1}

    def _values(self, subject: Any, *predicates: str) -> list[Any]:
        return [v for p in predicates for v in self._table[str(p)].get(subject, ())]

    def _pairs(self, predicate: str) -> Iterator[tuple[Any, Any]]:
        return ((s, v) for s, values in self._table[str(predicate)].items() for v in values)

    def _named(self, name: str) -> list[str]:
        """The predicates with this local name: vocabularies each coin their own."""
        return [predicate for predicate in self._table if local_name(predicate) == name]

    def _anywhere(self, name: str) -> list[Any]:
        return sorted((v for p in self._named(name) for _, v in self._pairs(p)), key=str)

    def _typed(self, *kinds: Any) -> set[Any]:
        return {s for s, kind in self._pairs(RDF.type) if kind in kinds and isinstance(s, URIRef)}

    def _id(self, node: Any) -> str:
        id = curie(str(node), self._idspaces)
        stated = sorted(map(str, self._values(node, f"{_OBO}id"))) if id == str(node) else []
        return stated[0] if stated and ":" in stated[0] else id

    def _subclasses(self, top: Any) -> set[Any]:
        found, level = set(), {top}
        while level:
            found |= level
            level = {s for s, parent in self._pairs(RDFS.subClassOf) if parent in level} - found
        return found

    def records(self) -> Iterator[Record]:
        yield Header(self._release(), self._prefixes | self._idspaces)
        broader = [*self._pairs(SKOS.broader), *((c, p) for p, c in self._pairs(SKOS.narrower))]
        concepts, is_thesaurus = self._concepts(broader)
        obsolete = self._typed(OWL.DeprecatedClass) | {
            subject
            for predicate in self._named("deprecated")
            for subject, flag in self._pairs(predicate)
            if str(flag).lower() in ("true", "1") and isinstance(subject, URIRef)
        }
        obsolete |= self._subclasses(URIRef(f"{_OBO}ObsoleteClass")) & concepts
        namespace = next(map(str, self._anywhere("default-namespace")), "")
        for node in concepts | obsolete:
            aliases = self._ids(node, f"{_OBO}hasAlternativeId")
            if node in obsolete:
                replacing = (f"{_PURL}IAO_0100001", f"{_OBO}replacedBy", f"{_TERMS}isReplacedBy")
                heirs, others = self._ids(node, *replacing), self._ids(node, f"{_OBO}consider")
                yield Obsolete(self._id(node), heirs, others, aliases)
            else:
                yield self._concept(node, namespace, aliases)
        for child, parent, relation in self._edges(broader, concepts, is_thesaurus):
            yield Edge(self._id(child), self._id(parent), relation)

    def _concepts(self, broader: list[Any]) -> tuple[set[Any], bool]:
        """The concepts, and whether SKOS links them.

        A thesaurus may declare a few classes, and an ontology a few SKOS concepts. The larger part
        is what the file is about. If nothing is declared, whatever is linked counts.
        """
        skos = self._typed(*self._subclasses(SKOS.Concept))
        classes = self._typed(OWL.Class, RDFS.Class, OWL.DeprecatedClass) - {OWL.Thing, OWL.Nothing}
        below = list(self._pairs(RDFS.subClassOf))
        own = [node for node in classes if not node.startswith("http://www.w3.org/")]
        is_thesaurus = len(skos) + len(broader) > len(own) + len(below) * bool(own or not broader)
        declared = (skos or classes) if is_thesaurus else classes
        linked = (end for pair in (broader if is_thesaurus else below) for end in pair)
        named = {end for end in linked if isinstance(end, URIRef)} - {OWL.Thing}
        return declared or named, is_thesaurus

    def _ids(self, node: Any, *predicates: str) -> list[str]:
        return sorted(map(self._id, self._values(node, *predicates)))

    def _concept(self, node: Any, namespace: str, aliases: list[str]) -> Concept:
        labels = self._texts(node, *_LABELS)
        spaces = self._values(node, f"{_OBO}hasOBONamespace", f"{_PURL}namespace")
        id = self._id(node)
        return Concept(
            id,
            label=next(iter(labels), ""),
            namespace=min(map(str, spaces), default=namespace),
            synonyms=[*labels[1:], *self._texts(node, *_SYNONYMS, any_language=False)],
            definition=next(iter(self._texts(node, *_DEFINITIONS)), ""),
            aliases=aliases if id == curie(str(node), self._idspaces) else [*aliases, str(node)],
        )

    def _texts(self, node: Any, *predicates: str, any_language: bool = True) -> list[str]:
        """The texts in the wanted language or in none; failing those, the ones in one other."""
        ranked = []
        for order, predicate in enumerate(predicates):
            for value in self._values(node, predicate):
                behind = self._values(value, f"{_XL}literalForm", RDF.value)
                for text in [value] if isinstance(value, Literal) else behind:
                    tag = (getattr(text, "language", None) or "").lower()
                    choices = (self._language, self._language.partition("-")[0], "", "en")
                    rank = [c in (tag, tag.partition("-")[0]) for c in choices] + [True]
                    ranked.append((rank.index(True), tag, order, " ".join(text.split())))
        ranked.sort()
        wanted = [text for rank, *_, text in ranked if rank <= 2]
        if wanted or not any_language:
            return wanted
        return [text for _, tag, _, text in ranked if tag == ranked[0][1]]

    def _edges(
        self, broader: list[Any], concepts: set[Any], is_thesaurus: bool
    ) -> Iterator[tuple[Any, Any, str]]:
        """The other vocabulary's hierarchy gets a name that is not followed by default."""
        names = ("broader", "rdfs:subClassOf") if is_thesaurus else ("skos:broader", "is_a")
        for relation, pairs in ((names[0], broader), ("related", self._pairs(SKOS.related))):
            yield from ((child, parent, relation) for child, parent in pairs)
        for child, parent in self._pairs(RDFS.subClassOf):
            if child not in concepts or parent == OWL.Thing:
                continue
            if not isinstance(parent, BNode):
                yield child, parent, names[1]
                continue
            for on in self._values(parent, OWL.onProperty):
                for target in self._values(parent, OWL.someValuesFrom):
                    if isinstance(on, URIRef) and isinstance(target, URIRef):
                        yield child, target, self._relation(on)

    def _relation(self, node: Any) -> str:
        short = next(iter(self._texts(node, f"{_OBO}shorthand")), str(node))
        return relation_name(short, next(iter(self._texts(node, RDFS.label)), ""))

    def _release(self) -> str:
        owners = sorted(self._typed(OWL.Ontology, SKOS.ConceptScheme))
        for predicate in (OWL.versionInfo, OWL.versionIRI, f"{_TERMS}modified", f"{_TERMS}issued"):
            if found := [str(v) for owner in owners for v in self._values(owner, predicate)]:
                return release_of(max(found))[:80]
        return ""
