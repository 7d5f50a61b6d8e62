"""From the words of a sentence to tokens: multiwords are joined, and content words get an id."""

from collections.abc import Iterable, Iterator

from ontosim_wsd.inventory import Inventory
from ontosim_wsd.reading.dependencies import LocalContexts, Parse
from ontosim_wsd.text import PARTS_OF_SPEECH, Document, Token

_LONGEST = 4


def document(id: str, parses: Iterable[Parse], inventory: Inventory, *, parsed: bool) -> Document:
    """A document in which every word that has senses is to be tagged."""
    sentences = [
        list(_tokens(f"{id}.s{number:03}", parse, inventory)) for number, parse in enumerate(parses)
    ]
    return Document(id, sentences, parsed)


def _tokens(sentence: str, parse: Parse, inventory: Inventory) -> Iterator[Token]:
    contexts, start, tagged = LocalContexts(parse), 0, 0
    while start < len(parse.forms):
        end, lemma, pos = _longest_entry(parse, start, inventory)
        token = Token(" ".join(parse.forms[start:end]), lemma, pos)
        if pos:
            id = f"{sentence}.t{tagged:03}"
            token = token._replace(id=id, contexts=contexts.of(range(start, end)))
            tagged += 1
        yield token
        start = end


def _longest_entry(parse: Parse, start: int, inventory: Inventory) -> tuple[int, str, str]:
    """The end, lemma and part of speech of the wordnet's longest entry that starts here."""
    for end in range(min(start + _LONGEST, len(parse.forms)), start, -1):
        head = _head(parse, range(start, end))
        if head is None or not (pos := PARTS_OF_SPEECH.get(parse.tags[head], "")):
            continue
        forms = [form.lower() for form in parse.forms[start:end]]
        based = [*forms[: head - start], parse.lemmas[head], *forms[head - start + 1 :]]
        for words in (based, forms):
            if senses := inventory.senses(" ".join(words).replace(" - ", "-"), pos):
                return end, senses[0].word, pos
    return start + 1, parse.lemmas[start], ""


def _head(parse: Parse, span: range) -> int | None:
    """The head of a span that could be a multiword: a phrase with no determiner before it."""
    if len(span) > 1 and parse.tags[span[0]] not in PARTS_OF_SPEECH:
        return None
    heads = [word for word in span if parse.heads[word] not in span]
    # "Went to Paris" holds no "go to": a preposition belongs with its object.
    if len(heads) != 1 or (len(span) > 1 and parse.labels[span[-1]] in ("prep", "agent")):
        return None
    return heads[0]
