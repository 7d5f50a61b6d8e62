"""What a backend yields. Records may come in any order, and an id may be declared twice."""

from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple, TypeAlias


class Concept(NamedTuple):
    """A live concept. ``aliases`` are other ids for it; ``category`` is a coarse class."""

    id: str
    label: str = ""
    namespace: str = ""
    synonyms: Sequence[str] = ()
    definition: str = ""
    aliases: Sequence[str] = ()
    examples: Sequence[str] = ()
    category: str = ""


class Edge(NamedTuple):
    """A link of any relation. Which relations form the hierarchy is chosen when loading."""

    child: str
    parent: str
    relation: str = "is_a"


class Obsolete(NamedTuple):
    """An id that is no longer a concept."""

    id: str
    replaced_by: Sequence[str] = ()
    consider: Sequence[str] = ()
    aliases: Sequence[str] = ()


class Sense(NamedTuple):
    """One meaning of a word, and how often a tagged corpus has it. Yield the commonest first."""

    word: str
    concept: str
    key: str = ""
    frequency: int = 0


class Inflection(NamedTuple):
    """An irregular form of a word in one namespace, such as geese of goose."""

    form: str
    word: str
    namespace: str


class Header(NamedTuple):
    """Facts about the source. ``prefixes`` maps the prefix of a CURIE to the start of an IRI."""

    release: str = ""
    prefixes: Mapping[str, str] = MappingProxyType({})


class Skipped(NamedTuple):
    """Something that the backend left out, to be shown in the taxonomy's report."""

    reason: str
    number: int = 1


Record: TypeAlias = Concept | Edge | Obsolete | Sense | Inflection | Header | Skipped
