"""WN-LMF, the XML format of the Global WordNet Association."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from ontosim.arrays.strings import fold
from ontosim.backends.syntax import scan_xml
from ontosim.backends.wordnet import WordNetTaxonomy
from ontosim.corpus.words import PARTS_OF_SPEECH
from ontosim.io.source import Source
from ontosim.taxonomy.records import Concept, Edge, Header, Inflection, Record, Sense

_RELATIONS = {
    **{f"holo_{kind}": f"{kind}_holonym" for kind in ("member", "part", "substance")},
    **{f"mero_{kind}": f"{kind}_meronym" for kind in ("member", "part", "substance")},
    "domain_topic": "topic_domain",
    "domain_region": "region_domain",
    "exemplifies": "usage_domain",
    "entails": "entailment",
    "causes": "cause",
    "also": "also_see",
    "similar": "similar_to",
}
_INVERTED = {"hyponym": "hypernym", "instance_hyponym": "instance_hypernym"}
_KEY_ESCAPES = {
    "ap": "'",
    "sl": "/",
    "ex": "!",
    "cm": ",",
    "cl": ":",
    "pl": "+",
    "lb": "(",
    "rb": ")",
}


class LmfTaxonomy(WordNetTaxonomy):
    """A wordnet in WN-LMF. Synsets get NLTK-style names, and their own ids are aliases."""

    format = "lmf"

    @classmethod
    def accepts(cls, source: Source) -> bool:
        return "<LexicalResource" in source.head[:4000]

    @classmethod
    def read(cls, source: Source) -> Iterator[Record]:
        lexicon = _Lexicon()
        scan_xml(source, source.bytes(), lexicon.start, lexicon.end)
        yield from lexicon.records()


@dataclass
class _Word:
    entry: str = ""
    word: str = ""
    pos: str = ""
    id: str = ""
    synset: str = ""
    frequency: int = 0


@dataclass
class _Synset:
    attributes: dict[str, str] = field(default_factory=dict)
    texts: dict[str, list[str]] = field(default_factory=lambda: {"Definition": [], "Example": []})


class _Lexicon:
    """Collects the elements as they stream by."""

    def __init__(self) -> None:
        self.others: list[Record] = []
        self.senses: list[_Word] = []
        self.synsets: dict[str, _Synset] = {}
        self.links: list[tuple[str, str, str]] = []
        self._entry, self._synset, self._owner = _Word(), _Synset(), ""

    def start(self, name: str, attributes: dict[str, str]) -> None:
        """A missing attribute raises ``KeyError``, which ``scan_xml`` reports with its line."""
        entry = self._entry
        if name == "Lexicon":
            self.others.append(Header(attributes.get("version", "")))
        elif name == "LexicalEntry":
            self._entry, self._synset = _Word(attributes["id"]), _Synset()
        elif name == "Lemma":
            entry.word, entry.pos = attributes["writtenForm"], attributes["partOfSpeech"]
        elif name == "Form":
            namespace = PARTS_OF_SPEECH.get(entry.pos, entry.pos)
            self.others.append(Inflection(attributes["writtenForm"], entry.word, namespace))
        elif name == "Sense":
            self._owner = attributes["id"]
            self.senses.append(
                _Word(entry.entry, entry.word, entry.pos, self._owner, attributes["synset"])
            )
        elif name == "Synset":
            self._owner = attributes["id"]
            self._synset = self.synsets[self._owner] = _Synset(attributes)
        elif name in ("SynsetRelation", "SenseRelation"):
            self.links.append((self._owner, attributes["target"], attributes["relType"]))

    def end(self, name: str, text: str) -> None:
        if name in self._synset.texts:
            self._synset.texts[name].append(text.strip())
        elif name == "Count":
            self.senses[-1].frequency += int(text) % 2**31

    def records(self) -> Iterator[Record]:
        yield from self.others
        senses = [sense for sense in self.senses if sense.synset in self.synsets]
        senses.sort(key=lambda sense: sense.word != sense.word.lower())
        members, meanings = defaultdict(list), defaultdict(list)
        pos = {id: s.attributes.get("partOfSpeech", "") for id, s in self.synsets.items()}
        for sense in senses:
            pos[sense.synset] = pos[sense.synset] or sense.pos
            members[sense.synset].append(sense)
            meanings[fold(sense.word), pos[sense.synset].replace("s", "a")].append(sense.synset)
        names = {}
        for id, synset in self.synsets.items():
            order = {m: at for at, m in enumerate(synset.attributes.get("members", "").split())}
            members[id].sort(key=lambda s: order.get(s.entry, order.get(s.id, len(order))))
            label, *others = [sense.word for sense in members[id]] or [""]
            rivals = dict.fromkeys(meanings[fold(label), pos[id].replace("s", "a")])
            rivals = dict.fromkeys(r for r in rivals if pos[id] != "s" or pos[r] == "s")
            number = list(rivals).index(id) + 1 if id in rivals else 0
            names[id] = f"{fold(label).replace(' ', '_')}.{pos[id]}.{number:02d}" if number else id
            yield Concept(
                names[id],
                label,
                PARTS_OF_SPEECH.get(pos[id], pos[id]),
                synonyms=others,
                definition="; ".join(synset.texts["Definition"]),
                aliases=[
                    id,
                    *_offset(id),
                    *re.findall(r"^i\d+$", synset.attributes.get("ili", "")),
                ],
                examples=synset.texts["Example"],
                category=synset.attributes.get("lexfile", ""),
            )
        for sense in senses:
            yield Sense(sense.word, names[sense.synset], _sense_key(sense.id), sense.frequency)
        names |= {sense.id: names[sense.synset] for sense in senses}
        for child, parent, relation in self.links:
            if relation in _INVERTED:
                child, parent, relation = parent, child, _INVERTED[relation]
            relation = _RELATIONS.get(relation, relation)
            yield Edge(names.get(child, child), names.get(parent, parent), relation)


def _offset(id: str) -> list[str]:
    match = re.search(r"(\d{8})-([nvasr])$", id)
    return [f"{match[1]}-{match[2].replace('s', 'a')}"] if match else []


def _sense_key(id: str) -> str:
    """Open English WordNet writes ``car%1:06:00::`` as ``oewn-car__1.06.00..``."""
    word, mark, rest = id.partition("-")[2].rpartition("__")
    word = re.sub(r"-(\w\w)-", lambda match: _KEY_ESCAPES.get(match[1], match[0]), word)
    return f"{word}%{rest.replace('.', ':').replace('-sp-', '_')}" if mark else ""
