"""``Tagger``: one interface to every method."""

import os
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

import ontosim
from ontosim import OntosimError, Sense
from ontosim_wsd.database import Contexts, Selector
from ontosim_wsd.inventory import Inventory, Passage
from ontosim_wsd.methods import METHODS
from ontosim_wsd.methods.base import Evidence, Method, Resources
from ontosim_wsd.reading import files
from ontosim_wsd.reading.files import File
from ontosim_wsd.reading.parser import NoParserError, Parser
from ontosim_wsd.text import Document, Token


class Tag(NamedTuple):
    """The sense chosen for a token, and why."""

    token: Token
    sense: Sense
    fell_back: bool
    """Whether nothing told the word's senses apart, so that the first was taken."""
    support: dict[Sense, float]
    """For every sense of the word, on the method's own scale. Empty if there is only one."""
    selectors: tuple[Selector, ...]


class Tagger:
    """Chooses a wordnet sense for each word.

    Args:
        method: A name in ``METHODS``.
        wordnet: A taxonomy or its source. By default the embedded WordNet, or ``nltk:wordnet``
            for a method that needs glosses.
        contexts: A database from ``build``, or its path.
        measure: For ``selectors`` and ``adapted_lesk``, any registered measure.
        ic: A provider's name or an ``InformationContent``. By default from the sense counts.
        corpus: For ``yarowsky``, files of untagged text to learn from.
        model: The spaCy model for text that has no parse.
    """

    def __init__(
        self,
        method: str = "default",
        *,
        wordnet: ontosim.Taxonomy | File | None = None,
        contexts: Contexts | File | None = None,
        measure: str | None = None,
        ic: str | ontosim.InformationContent | None = None,
        corpus: File | Iterable[File] | None = None,
        model: str | None = None,
    ) -> None:
        self.method = method.lower().replace("-", "_")
        if self.method not in METHODS:
            raise OntosimError(f"Unknown method {method!r}. Choose from: {', '.join(METHODS)}.")
        kind = METHODS[self.method]
        self._check_options(kind, contexts, {"measure": measure, "ic": ic, "corpus": corpus})
        if not (contexts is None or isinstance(contexts, Contexts)):
            contexts = Contexts(contexts)
        self._inventory = Inventory(self._load(wordnet, "glosses" in kind.needs))
        self.wordnet = self._inventory.wordnet
        self._needs_parse = contexts is not None and "contexts" in kind.options
        self._model = model
        self.settings = {
            "method": self.method,
            "wordnet": self.wordnet.title,
            "contexts": contexts.path.name if contexts and self._needs_parse else None,
            "measure": measure,
            "ic": ic.provider if isinstance(ic, ontosim.InformationContent) else ic,
            "ontosim": ontosim.__version__,
        }
        """What the tags depend on. None stands for the method's default."""
        paths = [corpus] if isinstance(corpus, str | os.PathLike) else corpus
        untagged = None if paths is None else (each for path in paths for each in self.read(path))
        self._method = kind(Resources(self._inventory, contexts, measure, ic, untagged))

    def _check_options(
        self, kind: type[Method], contexts: object, given: dict[str, object]
    ) -> None:
        if contexts is None and "contexts" in kind.needs:
            raise OntosimError(
                f"{self.method} needs a contexts database. Make one with 'ontosim wsd build', "
                "and name it with --contexts."
            )
        for name, value in given.items():
            if value is not None and name not in kind.options:
                users = ", ".join(other for other in METHODS if name in METHODS[other].options)
                raise OntosimError(f"The method {self.method} takes no {name}. These do: {users}.")

    def _load(self, source: ontosim.Taxonomy | File | None, glosses: bool) -> ontosim.Taxonomy:
        advice = (
            f"{self.method} needs glosses, which the embedded WordNet lacks. Fetch the whole with "
            "'ontosim download wordnet', and name it with --wordnet."
        )
        if source is None and glosses:
            try:
                return ontosim.load("nltk:wordnet")
            except OntosimError as error:
                raise OntosimError(advice) from error
        if not isinstance(source, ontosim.Taxonomy):
            source = ontosim.load(source or "wordnet")
        if glosses and not source.has_definitions:
            raise OntosimError(advice)
        return source

    def _parser(self, raw_text: bool) -> Parser | None:
        """The parser if it is needed, or if it is at hand and the text has no parts of speech."""
        return self._loaded_parser if raw_text or self._needs_parse else None

    @cached_property
    def _loaded_parser(self) -> Parser | None:
        try:
            return Parser(self._model)
        except NoParserError as error:
            if self._needs_parse or self._model:
                raise
            ontosim.note(f"Parts of speech are guessed, which a parser would do better. {error}")
            return None

    def read(
        self, path: File | ontosim.Source, *, parses: File | None = None
    ) -> Iterator[Document]:
        """Stream the documents of a file, parsed if this tagger has a use for that."""
        return files.documents(ontosim.Source.of(path), parses, self._parser, self._inventory)

    def tag(self, text: str | Document | Iterable[Document]) -> list[Tag]:
        """Tag raw text or documents. A word that the wordnet lacks gets no tag."""
        if isinstance(text, str):
            paragraphs = files.paragraphs_of(iter(text.splitlines()))
            text = files.from_text(paragraphs, self._parser(True), self._inventory)
        documents = [text] if isinstance(text, Document) else text
        return [tag for each in ontosim.track(documents, "Tagging") for tag in self._tags(each)]

    def _tags(self, document: Document) -> Iterator[Tag]:
        if not document.parsed and (parser := self._parser(False)):
            document = parser.annotate(document)
        passage = Passage(document, self._inventory)
        evidence = dict(zip(passage.targets, self._method.weigh(passage), strict=True))
        wanted = [i for i, token in enumerate(passage.tokens) if token.id]
        for i in wanted:
            yield _tag(passage.tokens[i], passage.senses[i], evidence.get(i))
        if lost := sum(bool(t.id) for words in document.sentences for t in words) - len(wanted):
            ontosim.note(f"Instances of {document.id} that {self.wordnet.title} lacks: {lost:,}.")


def _tag(token: Token, senses: tuple[Sense, ...], evidence: Evidence | None) -> Tag:
    if evidence is None:
        return Tag(token, senses[0], False, {}, ())
    support = dict(zip(senses, map(float, evidence.support), strict=True))
    best, undecided = max(senses, key=support.__getitem__), len(set(support.values())) == 1
    return Tag(token, best, undecided, support, tuple(evidence.selectors))
