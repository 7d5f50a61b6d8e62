"""The abstract taxonomy."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np

from ontosim.arrays import Array
from ontosim.arrays.strings import fold
from ontosim.errors import OntosimError, unknown_name
from ontosim.io.markup import html_facts
from ontosim.io.source import Source
from ontosim.taxonomy.index import Index
from ontosim.taxonomy.lexicon import Lexicon
from ontosim.taxonomy.nodes import Nodes
from ontosim.taxonomy.records import Record, Sense
from ontosim.taxonomy.resolver import Resolver, as_list

_NICKNAMES = {
    "biological process": ("bp", "p"),
    "molecular function": ("mf", "f"),
    "cellular component": ("cc", "c"),
    "noun": ("n",),
    "verb": ("v",),
    "adjective": ("a", "adj"),
    "adverb": ("r", "adv"),
}


class Taxonomy(ABC):
    """An immutable hierarchy of concepts. Get one from ``ontosim.load``.

    A backend is a subclass that sets ``format`` and implements ``accepts`` and ``read``.
    Wherever a method takes a concept, it takes anything that ``resolve`` does.
    """

    format: ClassVar[str]
    """The backend's name, for ``load(format=...)``."""
    default_relations: ClassVar[Sequence[str]] = ("is_a", "part_of")
    is_a_relations: ClassVar[Sequence[str]] = ("is_a",)
    """The relations that mean subsumption."""

    index: Index
    nodes: Nodes
    _chosen: tuple[int, ...]

    @classmethod
    @abstractmethod
    def accepts(cls, source: Source) -> bool:
        """Whether the source looks like this backend's format."""

    @classmethod
    @abstractmethod
    def read(cls, source: Source) -> Iterable[Record]:
        """Yield the source's records. Keyword-only parameters become options of ``load``."""

    def spellings(self, text: str) -> Iterable[str]:
        """Other ways to write an id that this backend knows of."""
        return ()

    def base_forms(self, word: str, namespace: str) -> Iterable[str]:
        """What the word might be an inflected form of. These need not be words."""
        return ()

    def __init__(self, nodes: Nodes, index: Index, chosen: Sequence[int] | None = None) -> None:
        spaces = range(len(index.namespace_names)) if chosen is None else chosen
        vars(self).update(index=index, nodes=nodes, _chosen=tuple(spaces))

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("A taxonomy cannot be changed.")

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.nodes, self.index, self._chosen)

    # What it is

    @property
    def source(self) -> str:
        """The name of the file or of the embedded snapshot."""
        return str(self.index.meta["source"])

    @property
    def release(self) -> str:
        """The release that the source states, if any."""
        return str(self.index.meta["release"])

    @property
    def title(self) -> str:
        return f"{self.source} {self.release}".strip()

    @property
    def relations(self) -> tuple[str, ...]:
        """The relations that form the hierarchy."""
        return tuple(self.index.meta["relations"])

    @property
    def all_relations(self) -> tuple[str, ...]:
        """Every relation in the source."""
        return tuple(self.index.meta["all_relations"])

    @property
    def namespaces(self) -> tuple[str, ...]:
        return tuple(self.index.namespace_names[space] for space in self._chosen)

    @property
    def has_definitions(self) -> bool:
        return len(self.index.arrays["definitions.text"]) > len(self.index.ids)

    @property
    def fingerprint(self) -> str:
        """A hash of all that was loaded, to key what is derived from it."""
        return str(self.index.meta["fingerprint"])

    @property
    def roots(self) -> tuple[str, ...]:
        """The concepts with nothing above them."""
        nodes = self.nodes
        is_root = (nodes.ancestors == nodes.members)[nodes.of_concept]
        return self._ids(np.flatnonzero(is_root & self.inside))

    def info(self) -> dict[str, Any]:
        """Release, sizes, roots, relations, and all that loading dropped from the source."""
        sizes = np.bincount(self.index.namespace)[list(self._chosen)].tolist()
        return {
            "source": self.source,
            "format": self.format,
            "release": self.release,
            "concepts": len(self),
            "namespaces": dict(zip(self.namespaces, sizes, strict=True)),
            "roots": list(self.roots),
            "depth": int(self.nodes.depth[self.nodes.of_concept[self.inside]].max()),
            "cycles": int((self.nodes.members > 1).sum()),
            "relations": dict(self.index.meta["relations"]),
            "other relations": [r for r in self.all_relations if r not in self.relations],
            "dropped": dict(self.index.meta["dropped"]),
        }

    def __repr__(self) -> str:
        spaces = ", ".join(self.namespaces)
        return f"<{type(self).__name__} {self.title}: {len(self):,} concepts in {spaces}>"

    def _repr_html_(self) -> str:
        return html_facts(self.title, self.info())

    def require_same_source(self, other: Taxonomy, what: str, *, whole: bool = True) -> None:
        """Refuse something made for another source or relations, or for fewer namespaces."""
        covered = not whole or set(self.namespaces) <= set(other.namespaces)
        if self.fingerprint != other.fingerprint or not covered:
            mine, theirs = (
                f"{t.title} ({', '.join(t.relations + t.namespaces)})" for t in (self, other)
            )
            raise OntosimError(
                f"Cannot use the {what} of {theirs} with {mine}. Use one taxonomy for both."
            )

    # Which concepts it has

    def within(self, namespace: str | Sequence[str] | None) -> Self:
        """The same source with only these namespaces, or with all. No score changes."""
        if namespace is None:
            return type(self)(self.nodes, self.index)
        code = {}
        for number, group in enumerate(self.index.meta["namespaces"]):
            for name in map(fold, [*group, self.index.namespace_names[number]]):
                code.update(dict.fromkeys([name, *_NICKNAMES.get(name, ())], number))
        names = [namespace] if isinstance(namespace, str) else as_list(namespace, "namespace")
        for wanted in names or [""]:
            if not wanted or fold(str(wanted)) not in code:
                choices = self.index.namespace_names
                raise unknown_name("namespace", wanted, choices, f" in {self.title}")
        return type(self)(self.nodes, self.index, sorted({code[fold(str(n))] for n in names}))

    @cached_property
    def inside(self) -> Array:
        """For each concept of the source, whether it is in the chosen namespaces."""
        return np.isin(self.index.namespace, self._chosen)

    @cached_property
    def numbers(self) -> Array:
        """The numbers that the concepts have in the whole source, in order of id."""
        return np.flatnonzero(self.inside).astype(np.int32)

    @cached_property
    def resolver(self) -> Resolver:
        return Resolver(self.index, self.inside, self.title, self.spellings)

    def __len__(self) -> int:
        return len(self.numbers)

    def __iter__(self) -> Iterator[str]:
        return iter(self._ids(self.numbers))

    def __contains__(self, concept: object) -> bool:
        return self.resolver.number(concept) >= 0

    def number(self, concept: object) -> int:
        """The concept's place in ``within(None)``."""
        return int(self.resolver.numbers([concept])[0])

    def resolve(self, concept: object) -> str:
        """The id meant by an id, alias, IRI, replaced id, unique label, ``Term`` or ``Synset``."""
        return self.index.ids[self.number(concept)]

    def search(self, text: str, limit: int | None = None) -> list[str]:
        """The concepts with the text in their id, label or a synonym: exact matches first."""
        index, wanted = self.index, fold(text)
        rank: dict[int, tuple[bool, int, int]] = {}
        everyone = np.arange(len(index.ids))
        columns = [(index.labels, everyone), (index.synonyms.strings, index.synonyms.owners)]
        for kind, (names, owners) in enumerate([*columns, (index.ids, everyone)]):
            for name, owner in zip(names, owners.tolist(), strict=True):
                if self.inside[owner] and wanted in (folded := fold(name)):
                    score = (folded != wanted, kind, len(folded))
                    rank[owner] = min(score, rank.get(owner, score))
        return index.ids.take(sorted(rank, key=lambda owner: (rank[owner], owner))[:limit])

    def _ids(self, numbers: Array) -> tuple[str, ...]:
        return tuple(self.index.ids.take(numbers))

    # One concept

    def label(self, concept: object) -> str:
        """The concept's name, or its id if it has none."""
        return self.labels([self.number(concept)])[0]

    def labels(self, numbers: Array | list[int]) -> list[str]:
        """``label`` for many concepts, given by number."""
        both = zip(self.index.labels.take(numbers), self.index.ids.take(numbers), strict=True)
        return [label or id for label, id in both]

    def synonyms(self, concept: object) -> tuple[str, ...]:
        """The concept's names apart from its label."""
        return self.index.synonyms[self.number(concept)]

    def definition(self, concept: object) -> str:
        return self.index.definitions[self.number(concept)]

    def examples(self, concept: object) -> tuple[str, ...]:
        return self.index.examples[self.number(concept)]

    def namespace(self, concept: object) -> str:
        return str(self.index.namespace_names[self.index.namespace[self.number(concept)]])

    def category(self, concept: object) -> str:
        """A coarse class, such as WordNet's lexicographer file ``noun.animal``."""
        code = self.index.arrays["category"][self.number(concept)]
        return str(self.index.meta["categories"][code])

    def parents(self, concept: object) -> tuple[str, ...]:
        return self._ids(self.index.parents[self.number(concept)])

    def children(self, concept: object) -> tuple[str, ...]:
        return self._ids(self.index.children[self.number(concept)])

    def ancestors(self, concept: object, *, include_self: bool = False) -> tuple[str, ...]:
        number = self.number(concept)
        above = self.nodes.closure[self.nodes.of_concept[number]]
        return self._members(above, -1 if include_self else number)

    def descendants(self, concept: object, *, include_self: bool = False) -> tuple[str, ...]:
        number, closure = self.number(concept), self.nodes.closure
        places = np.flatnonzero(closure.items == self.nodes.of_concept[number])
        below = closure.bounds.searchsorted(places, "right") - 1
        return self._members(below, -1 if include_self else number)

    def _members(self, nodes: Array, without: int) -> tuple[str, ...]:
        numbers = np.sort(self.nodes.concepts.take(nodes).items)
        return self._ids(numbers[numbers != without])

    def related(self, concept: object, relation: str) -> tuple[str, ...]:
        """The concepts that any relation of the source leads to, in any namespace."""
        places = self.index.links.positions(np.array([self.number(concept)]))
        chosen = self.index.arrays["link_relation"][places] == self._relation_code(relation)
        return self._ids(self.index.links.items[places[chosen]])

    def links(self, relation: str) -> tuple[Array, Array]:
        """All edges of one relation in the source, as the numbers of their two ends."""
        chosen = self.index.arrays["link_relation"] == self._relation_code(relation)
        return self.index.links.owners[chosen], self.index.links.items[chosen]

    def _relation_code(self, relation: str) -> int:
        if relation not in self.all_relations:
            raise unknown_name("relation", relation, self.all_relations, f" in {self.title}")
        return self.all_relations.index(relation)

    # Words

    def senses(self, word: str, *, inflected: bool = True) -> list[Sense]:
        """The meanings of a word, commonest first within a namespace. Case does not count."""
        return self.lexicon.senses(word, inflected)

    @cached_property
    def lexicon(self) -> Lexicon:
        return Lexicon(self.index, self.inside, self._chosen, self.base_forms)
