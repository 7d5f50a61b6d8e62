"""How often concepts occur: from count files, from a wordnet's tagged senses, or from text."""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np

from ontosim.arrays import Array
from ontosim.corpus.values import read_values
from ontosim.corpus.words import vocabulary
from ontosim.errors import FileError, OntosimError, some
from ontosim.io.progress import track
from ontosim.io.source import PathLike, Source
from ontosim.taxonomy.base import Taxonomy

_DAT_LINE = re.compile(r"(\d{1,8})([nvar])\s+(\d+\.?\d*(?:[eE][+-]?\d{1,2})?)(\s+ROOT)?")
_TOKEN = re.compile(r"\w+(?:['.-]\w+)*|[^\w\s]")


@dataclass(frozen=True, eq=False, repr=False)
class Counts:
    """Occurrences of concepts. ``counts[id]`` is the number at or under a concept."""

    taxonomy: Taxonomy
    below: Array
    """The same for each node."""
    name: str

    @classmethod
    def of(cls, taxonomy: Taxonomy, concepts: Array, counts: Array, name: str) -> Counts:
        """From concepts' own counts. Each is added to an ancestor once, by whatever routes."""
        if not counts[taxonomy.inside[concepts]].any():
            raise OntosimError(f"Nothing in {name} is a concept of {taxonomy!r}.")
        nodes = taxonomy.nodes
        own = np.bincount(nodes.of_concept[concepts], counts, len(nodes))
        return cls(taxonomy.within(None), nodes.sum_below(own / nodes.members.clip(1)), name)

    def __getitem__(self, concept: object) -> float:
        return float(self.below[self.taxonomy.nodes.of_concept[self.taxonomy.number(concept)]])

    def __repr__(self) -> str:
        return f"<Counts {self.name} on {self.taxonomy.title}>"


def read_counts(path: object, taxonomy: Taxonomy) -> Counts:
    """Read a WordNet-InfoContent ``.dat`` file, or a table or mapping of concept and own count."""
    source = Source(path)
    if re.match(r"\s*(wnver::|\d+[nv]\s+[\d.]+\s+ROOT)", source.head):
        return _read_info_content(source, taxonomy)
    given = source if source.path else path
    headings = ["count", "counts", "frequency", "freq", "n"]
    return Counts.of(taxonomy, *read_values(given, taxonomy, "count", headings), source.short_name)


def _read_info_content(source: Source, taxonomy: Taxonomy) -> Counts:
    """These files list byte offsets, with counts that are already added up."""
    index, nodes = taxonomy.index, taxonomy.nodes
    by_offset = dict(zip(index.aliases.strings, index.aliases.owners.tolist(), strict=True))
    below, totals, strangers = np.zeros(len(nodes)), np.zeros(len(index.namespace_names)), []
    for number, line in enumerate(source.text().split("\n"), 1):
        if not (line := line.strip()) or line.startswith("wnver::"):
            continue
        if not (match := _DAT_LINE.fullmatch(line)):
            raise source.error(number, f"expected an offset and a count, not {line[:40]!r}.")
        concept = by_offset.get(f"{int(match[1]):08d}-{match[2]}")
        if concept is None:
            strangers.append(match[1] + match[2])
            continue
        below[nodes.of_concept[concept]] = float(match[3])
        totals[index.namespace[concept]] += float(match[3]) if match[4] else 0
    if strangers:
        raise FileError(
            f"{source.name} was made for another WordNet than {taxonomy.title}: "
            f"{len(strangers):,} of its offsets name no synset ({some(strangers, 3)}). "
            "Load the WordNet that it was made for. The embedded one is Princeton's 3.0."
        )
    if not below.any():
        raise FileError(f"{source.name} holds no counts.")
    tops = nodes.depth == 0
    below[tops] = np.maximum(below[tops], totals[nodes.namespace[tops]])
    # No parent may count less than its child, even where the file's hierarchy differed by an edge.
    np.maximum.at(below, nodes.closure.items, below.repeat(nodes.closure.sizes))
    return Counts(taxonomy.within(None), below, source.short_name)


def sense_counts(taxonomy: Taxonomy) -> Counts:
    """The counts that a wordnet itself gives for its senses."""
    arrays = taxonomy.index.arrays
    if not arrays["sense_frequency"].any():
        raise OntosimError(
            f"Corpus IC needs annotations or counts, and {taxonomy.title} has none of its own. "
            'Use information_content(taxonomy, "corpus", corpus=...), '
            "or the option --annotations, --counts or --text."
        )
    return Counts.of(taxonomy, arrays["sense_concept"], arrays["sense_frequency"], "sense counts")


def count_words(
    text: PathLike | Iterable[str], taxonomy: Taxonomy, *, split: bool = True
) -> Counts:
    """Count the taxonomy's words in a text file, or in an iterable of sentences or documents.

    The longest phrase that is a name wins. With ``split``, an occurrence is shared equally among
    the word's senses in all namespaces; without, each sense gets it whole.
    """
    name = "the given text"
    if isinstance(text, str | os.PathLike):
        source = Source(text)
        name, text = source.short_name, re.split(r"\n\s*\n", source.text())
    whole = taxonomy.within(None)
    phrases = {tuple(_TOKEN.findall(word)): word for word in sorted(vocabulary(whole))}
    longest: dict[str, int] = {}
    for tokens in phrases:
        longest[tokens[0]] = max(longest.get(tokens[0], 1), len(tokens))

    singular = cache(lambda token: [token, *whole.base_forms(token, "noun")])

    def found(passage: str) -> Iterator[str]:
        tokens, at = _TOKEN.findall(passage.casefold()), 0
        while at < len(tokens):
            ends = range(min(at + longest.get(tokens[at], 1), len(tokens)) - 1, at, -1)
            spans = ((*tokens[at:end], last) for end in ends for last in singular(tokens[end]))
            span = next(filter(phrases.__contains__, spans), (tokens[at],))
            yield phrases.get(span, tokens[at])
            at += len(span)

    seen = Counter(word for passage in track(text, f"Reading {name}") for word in found(passage))
    own = np.zeros(len(whole))
    for word, count in sorted(seen.items()):
        if senses := whole.lexicon.concepts(word):
            own[senses] += count / len(senses) if split else count
    return Counts.of(taxonomy, np.arange(len(own)), own, name)
