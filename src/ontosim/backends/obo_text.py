"""Reducing an OBO file to what pronto needs to build its hierarchy.

pronto refuses a whole file over one bad xref, date, synonym or id, and spends most of its time on
such lines. So all but the links is set aside here, and pronto gets those under numbered names.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from ontosim.backends.conventions import curie, relation_name, release_of
from ontosim.io.source import Source
from ontosim.taxonomy.records import Concept, Edge, Header, Obsolete, Record, Skipped

# A line feed is found far more quickly than the start of a line.
_STANZA = re.compile(r"\n[ \t]*\[(\w+)\][ \t]*(?:!.*)?(?=\n)")
_TAG = re.compile(
    r"\n[ \t]*(?:(?:exact|narrow|broad|related)_(?=synonym))?"
    r"(id|name|namespace|def|synonym|alt_id|is_a|relationship|is_obsolete|replaced_by|consider"
    r"|use_term|xref(?=: *BFO:0000050)|default-namespace|data-version|date|idspace)"
    r"[ \t]*:[ \t]*(.*)"
)
_QUOTED = re.compile(r'"([^"\\]*(?:\\.[^"\\]*)*)"?')
_TRAILER = re.compile(r'\s!(?:\s.*)?$|\s\{[^{}]*="[^{}]*\}\s*(?:!.*)?$')
_WORD = re.compile(r"(?:[^\s!{\\]++|\\.)++")
_ESCAPES = {"n": " ", "t": " ", "W": " "}

Tags = dict[str, list[str]]


class Reduced(NamedTuple):
    """A document for pronto, the id or relation behind each name in it, and what was set aside."""

    document: bytes
    meanings: dict[str, str]
    records: list[Record]


def reduce_obo(source: Source) -> Reduced:
    text = f"\n{source.text()}\n"
    header, *stanzas = _STANZA.split(text)
    head = _tags(header)
    idspaces = dict(words[:2] for line in head["idspace"] if len(words := line.split()) > 1)
    version = next(iter(head["data-version"] or head["date"]), "")
    records: list[Record] = [Header(release_of(_plain(version)), idspaces)]
    by_kind: dict[str, list[str]] = defaultdict(list)
    for kind, body in zip(stanzas[::2], stanzas[1::2], strict=True):
        by_kind[kind.lower()].append(body)
    records.append(Skipped("instances", len(by_kind["instance"])))
    relations = dict(_relations(by_kind["typedef"]))

    links: dict[str, list[tuple[str, str]]] = defaultdict(list)
    unplaced = []
    for tags in map(_tags, by_kind["term"]):
        if not (ids := _ids(tags["id"])):
            records.append(Skipped("stanzas without an id"))
            continue
        if len(set(ids)) > 1:
            raise source.error(
                text.partition(f"id: {ids[1]}")[0].count("\n"),
                f"a second id, {ids[1]}, in the stanza of {ids[0]}. Is a [Term] line missing?",
            )
        records.append(record := _declaration(ids[0], tags))
        if isinstance(record, Concept):
            unplaced += [] if record.namespace else ids
            for relation, target in _links(tags, relations):
                if target == record.id:
                    records.append(Edge(target, target, relation))  # pronto would hide it.
                else:
                    links[record.id].append((relation, target))
    # These come last, so a stanza that gives a namespace wins over one of the same id without.
    namespace = next(iter(_ids(head["default-namespace"])), "")
    records += [Concept(id, namespace=namespace) for id in unplaced]
    return Reduced(*_document(links), records)


def _document(links: dict[str, list[tuple[str, str]]]) -> tuple[bytes, dict[str, str]]:
    """pronto wants every target and every relation declared, so all get a stanza."""
    pairs = [pair for own in links.values() for pair in own]
    term = {id: f"t{n}" for n, id in enumerate(dict.fromkeys([*links, *(t for _, t in pairs)]))}
    kind = {name: f"r{n}" for n, name in enumerate({relation for relation, _ in pairs} - {"is_a"})}
    tag = {"is_a": "is_a:"} | {name: f"relationship: {code}" for name, code in kind.items()}
    lines = ["format-version: 1.4"]
    for id, code in term.items():
        lines.append(f"[Term]\nid: {code}")
        lines += [f"{tag[relation]} {term[target]}" for relation, target in links.get(id, ())]
    lines += [f"[Typedef]\nid: {code}" for code in kind.values()]
    meanings = {code: name for table in (term, kind) for name, code in table.items()}
    return "\n".join([*lines, ""]).encode(), meanings


def _tags(body: str) -> Tags:
    tags: Tags = defaultdict(list)
    for tag, value in _TAG.findall(body):
        tags[tag].append(value)
    return tags


def _unescape(text: str) -> str:
    return re.sub(r"\\(.)", lambda m: _ESCAPES.get(m[1], m[1]), text) if "\\" in text else text


def _plain(value: str) -> str:
    return _unescape(_TRAILER.sub("", value) if "!" in value or "{" in value else value).strip()


def _quotation(value: str) -> str:
    match = _QUOTED.match(value)
    return _unescape(match[1]).strip() if match else _plain(value)


def _ids(values: list[str] | tuple[()]) -> list[str]:
    words = [_unescape(match[0]) for value in values if (match := _WORD.match(value))]
    return [curie(word) if word.startswith("http") else word for word in words]


def _declaration(id: str, tags: Tags) -> Concept | Obsolete:
    aliases = _ids(tags["alt_id"]) if "alt_id" in tags else []
    if "is_obsolete" in tags and tags["is_obsolete"][-1].lower().startswith("true"):
        others = _ids(tags["consider"] + tags["use_term"])
        return Obsolete(id, _ids(tags["replaced_by"]), others, aliases)
    return Concept(
        id,
        label=_plain(tags["name"][0]) if "name" in tags else "",
        namespace=_plain(tags["namespace"][0]) if "namespace" in tags else "",
        synonyms=[_quotation(value) for value in tags.get("synonym", ())],
        definition=_quotation(tags["def"][0]) if "def" in tags else "",
        aliases=sorted(aliases),
    )


def _relations(bodies: list[str]) -> Iterator[tuple[str, str]]:
    for tags in map(_tags, bodies):
        for id in _ids(tags["id"]):
            label = _plain(tags["name"][0]) if "name" in tags else ""
            yield id, "part_of" if "xref" in tags else relation_name(id, label)


def _links(tags: Tags, relations: dict[str, str]) -> Iterator[tuple[str, str]]:
    for target in _ids(tags.get("is_a", ())):
        yield "is_a", target
    for value in tags.get("relationship", ()):
        if len(words := _ids(value.split(None, 1))) == 2:
            if words[0] not in relations:
                relations[words[0]] = relation_name(words[0])
            yield relations[words[0]], words[1]
