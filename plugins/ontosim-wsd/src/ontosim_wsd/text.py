"""Text as the methods see it: tokens in sentences in documents."""

import os
from collections.abc import Sequence
from typing import NamedTuple

File = str | os.PathLike[str]

PARTS_OF_SPEECH = {
    "NOUN": "noun",
    "PROPN": "noun",
    "VERB": "verb",
    "ADJ": "adjective",
    "ADV": "adverb",
}
"""WordNet's namespace for each universal tag that has one."""


class Token(NamedTuple):
    """A word or a multiword. Those with an ``id`` are tagged, and the rest are their context."""

    form: str
    lemma: str
    pos: str = ""
    """noun, verb, adjective or adverb; empty for any other word."""
    id: str = ""
    contexts: tuple[str, ...] = ()
    """Its local contexts, such as ``prep-for:apply:head``."""
    is_name: bool = False
    """Whether it is to be tagged as a person, a group or a location."""


class Document(NamedTuple):
    """Sentences on one subject. No evidence passes from one document to another."""

    id: str
    sentences: Sequence[Sequence[Token]]
    parsed: bool = False
    """Whether its tokens have their local contexts, so that it needs no parser."""


class Context(NamedTuple):
    """The three parts of a local context."""

    relation: str
    word: str
    side: str
    """What that other word is in the relation: ``head`` or ``mod``."""


def split_context(context: str) -> Context:
    """Take ``prep-for:apply:head`` apart. The word may hold colons itself."""
    relation, _, rest = context.partition(":")
    word, _, side = rest.rpartition(":")
    return Context(relation, word, side)
