"""Telling what a file holds, and reading it as sentences or as documents."""

import json
import os
from collections.abc import Callable, Iterator
from functools import partial
from itertools import groupby

import ontosim
from ontosim_wsd.inventory import Inventory
from ontosim_wsd.reading import conllu, raganato, words
from ontosim_wsd.reading.dependencies import Parse
from ontosim_wsd.reading.guessing import guess
from ontosim_wsd.reading.parser import Parser
from ontosim_wsd.text import Document

File = str | os.PathLike[str]


def read(
    path: File,
    *,
    parses: File | None = None,
    parser: Parser | None = None,
    wordnet: ontosim.Taxonomy | None = None,
) -> list[Document]:
    """The documents of a file of Raganato XML, CoNLL-U, JSON lines or plain text.

    Args:
        parses: For XML, CoNLL-U with ``Instance=ID`` on the head word of each instance.
        parser: For what has no parse. Without one, parts of speech in raw text are guessed.
        wordnet: Whose entries are the words of raw text and CoNLL-U. By default the embedded one.
    """
    inventory = Inventory(ontosim.load("wordnet") if wordnet is None else wordnet)
    return list(documents(ontosim.Source(path), parses, lambda _: parser, inventory))


def documents(
    source: ontosim.Source,
    parses: File | None,
    parser: Callable[[bool], Parser | None],
    inventory: Inventory,
) -> Iterator[Document]:
    """Like ``read``. ``parser`` is asked only for unparsed text, and told whether that is raw."""
    if is_xml(source):
        found = raganato.read_xml(source)
        if parses is not None:
            yield from raganato.with_parses(found, ontosim.Source(parses))
        else:
            yield from map(chosen.annotate, found) if (chosen := parser(False)) else found
    elif parses is not None:
        raise ontosim.FileError(f"Parses go with an XML file, and {source.name} is none.")
    elif conllu.is_conllu(source):
        for number, sentences in enumerate(_parsed_documents(source)):
            yield words.document(f"d{number:03}", sentences, inventory, parsed=True)
    else:
        chosen = parser(True)
        for number, paragraphs in enumerate(raw_documents(source)):
            yield from_text(paragraphs, chosen, inventory, f"d{number:03}")


def from_text(
    paragraphs: Iterator[str], parser: Parser | None, inventory: Inventory, id: str = "d000"
) -> Document:
    analyse = parser.parse if parser else partial(guess, inventory=inventory)
    return words.document(id, analyse(paragraphs), inventory, parsed=parser is not None)


def is_xml(source: ontosim.Source) -> bool:
    return source.suffix == ".xml" or source.head.lstrip().startswith(("<?xml", "<corpus"))


def _parsed_documents(source: ontosim.Source) -> Iterator[list[Parse]]:
    sentences: list[Parse] = []
    for block in conllu.read_blocks(source):
        if block.new_document is not None and sentences:
            yield sentences
            sentences = []
        sentences.append(block.parse)
    yield sentences


def raw_documents(source: ontosim.Source) -> Iterator[Iterator[str]]:
    """Each document's paragraphs. A plain text file is one document, and a JSON line is one."""
    if source.suffix != ".jsonl":
        yield paragraphs_of(source.lines())
        return
    for number, line in enumerate(source.lines(), 1):
        if line.strip():
            yield iter(_json_paragraphs(source, number, line))


def paragraphs_of(lines: Iterator[str]) -> Iterator[str]:
    """Wrapped lines are joined, up to a blank line or one that ends a sentence."""
    for has_text, block in groupby(map(str.strip, lines), bool):
        held = []
        for line in block if has_text else ():
            held.append(line)
            if line.rstrip("\"')\u201d").endswith((".", "!", "?")) or len(held) == 100:
                yield " ".join(held)
                held = []
        if held:
            yield " ".join(held)


def _json_paragraphs(source: ontosim.Source, number: int, line: str) -> list[str]:
    try:
        record = json.loads(line)
    except (ValueError, RecursionError) as error:
        raise source.error(number, f"this is not JSON ({error}). Mend or remove it.") from error
    match record:
        case {"paragraphs": [*paragraphs]} if all(isinstance(each, str) for each in paragraphs):
            return paragraphs
        case {"text": str(text)}:
            return list(paragraphs_of(iter(text.splitlines())))
    raise source.error(number, 'expected an object with "text", or with a list "paragraphs".')
