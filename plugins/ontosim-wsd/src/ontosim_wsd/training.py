"""``build``: from corpus files to a contexts database."""

import os
from collections.abc import Iterable, Iterator
from itertools import chain

import ontosim
from ontosim_wsd.database import Summary, write_database
from ontosim_wsd.reading import conllu
from ontosim_wsd.reading.dependencies import Parse
from ontosim_wsd.reading.files import File, is_xml, raw_documents
from ontosim_wsd.reading.parser import Parser


def build(corpus: File | Iterable[File], path: File, *, model: str | None = None) -> Summary:
    """Write the contexts database of one or more files: CoNLL-U, JSON lines or plain text.

    Text that is not parsed goes through the spaCy ``model``. If anything fails, a database that
    is at ``path`` stays as it was.
    """
    files = [corpus] if isinstance(corpus, str | os.PathLike) else corpus
    sources = [ontosim.Source(file) for file in files]
    for source in sources:
        if not source.is_file or is_xml(source):
            raise ontosim.FileError(
                f"{source.name} is no corpus. Name files of CoNLL-U, JSON lines or plain text."
            )
    # A missing model should show now, and not after the parsed files have been read.
    parser = None if all(map(conllu.is_conllu, sources)) else Parser(model)
    return write_database(chain.from_iterable(_parses(s, parser) for s in sources), path)


def _parses(source: ontosim.Source, parser: Parser | None) -> Iterator[Parse]:
    if parser is None or conllu.is_conllu(source):
        parses: Iterable[Parse] = (block.parse for block in conllu.read_blocks(source))
    else:
        parses = parser.parse(chain.from_iterable(raw_documents(source)))
    return ontosim.track(parses, f"Reading {source.short_name}")
