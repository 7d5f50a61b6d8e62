"""Reducing an OBO file to what pronto needs to build its hierarchy.

pronto refuses a whole file over one bad xref, date or synonym, and spends most of its time on such
lines. So free text is set aside here, and pronto gets only ids and links, in plain ASCII.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from urllib.parse import quote

from ontosim.backends.conventions import curie, relation_name, release_of
from ontosim.files.source import Source
from ontosim.taxonomy.records import Concept, Edge, Header, Record, Skipped

_STANZA = re.compile(r"^[ \t]*\[(\w+)\][ \t]*(?:!.*)?$", re.MULTILINE)
_TAG = re.compile(
    r"^[ \t]*(id|name|namespace|def|\w*synonym|alt_id|is_a|relationship|is_obsolete|replaced_by"
    r"|consider|use_term|xref(?=: *BFO:0000050)|default-namespace|data-version|date|idspace)"
    r"[ \t]*:[ \t]*(.*)",
    re.MULTILINE,
)
_QUOTED = re.compile(r'"([^"\\]*(?:\\.[^"\\]*)*)"?')
_TRAILER = re.compile(r'\s!(?:\s.*)?$|\s\{[^{}]*="[^{}]*\}\s*(?:!.*)?$')
_WORD = re.compile(r"(?:\\.|[^\s!{\\])+")
_ESCAPES = {"n": " ", "t": " ", "W": " "}

Tags = dict[str, list[str]]


@dataclass
class Reduced:
    """A document for pronto, and what was set aside. Ids in the document are URL-quoted."""

    document: bytes
    header: Header
    texts: list[Concept] = field(default_factory=list)
    others: list[Record] = field(default_factory=list)


def reduce_obo(source: Source) -> Reduced:
    header, *stanzas = _STANZA.split(source.text())
    head = _tags(header)
    idspaces = dict(words[:2] for line in head["idspace"] if len(words := line.split()) > 1)
    version = next(iter(head["data-version"] or head["date"]), "")
    reduced = Reduced(b"", Header(release_of(_plain(version)), idspaces))
    namespace = next(iter(_ids(head["default-namespace"])), "")
    by_kind: dict[str, list[str]] = defaultdict(list)
    for kind, body in zip(stanzas[::2], stanzas[1::2], strict=True):
        by_kind[kind.lower()].append(body)
    relations = dict(_relations(by_kind["typedef"]))
    quoted = cache(lambda id: quote(id, safe=""))

    lines: dict[str, list[str]] = {}
    targets, used = set(), set()
    for body in by_kind["term"]:
        tags = _tags(body)
        ids = _ids(tags["id"])
        if len(set(ids)) > 1:
            raise source.error(
                source.text().partition(f" {ids[1]}")[0].count("\n") + 1,
                f"a second id, {ids[1]}, in the stanza of {ids[0]}. Is a [Term] line missing?",
            )
        if not ids:
            reduced.others.append(Skipped("stanzas without an id"))
            continue
        reduced.texts.append(_texts(ids[0], tags))
        own = lines.setdefault(ids[0], [])
        for relation, target in _links(tags, relations):
            targets.add(target)
            if target == ids[0]:
                reduced.others.append(Edge(target, target, relation))  # pronto would hide it.
            elif relation == "is_a":
                own.append(f"is_a: {quoted(target)}")
            else:
                used.add(relation)
                own.append(f"relationship: {quoted(f'r:{relation}')} {quoted(target)}")
        for tag in ("alt_id", "replaced_by", "consider", "use_term"):
            for target in _ids(tags.get(tag, ())):
                own.append(f"{tag.replace('use_term', 'consider')}: {quoted(target)}")
                if tag != "alt_id":
                    targets.add(target)
        if any(value.lower().startswith("true") for value in tags.get("is_obsolete", ())):
            own.append("is_obsolete: true")

    # A stanza that gives a namespace wins over one of the same id that gives none.
    placed = {concept.id for concept in reduced.texts if concept.namespace}
    reduced.texts += [Concept(id, namespace=namespace) for id in lines if id not in placed]
    reduced.others.append(Skipped("instances", len(by_kind["instance"])))
    document = ["format-version: 1.4"]
    for id in [*lines, *sorted(targets - lines.keys())]:  # pronto wants every target declared.
        document += ["[Term]", f"id: {quoted(id)}", *dict.fromkeys(lines.get(id, ()))]
    document += [f"[Typedef]\nid: {quoted(f'r:{relation}')}" for relation in sorted(used)]
    reduced.document = "\n".join([*document, ""]).encode("ascii")
    return reduced


def _tags(body: str) -> Tags:
    tags: Tags = defaultdict(list)
    for tag, value in _TAG.findall(body):
        tags["synonym" if tag.endswith("synonym") else tag].append(value)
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


def _texts(id: str, tags: Tags) -> Concept:
    return Concept(
        id,
        label=_plain(tags["name"][0]) if "name" in tags else "",
        namespace=_plain(tags["namespace"][0]) if "namespace" in tags else "",
        synonyms=[_quotation(value) for value in tags.get("synonym", ())],
        definition=_quotation(tags["def"][0]) if "def" in tags else "",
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
