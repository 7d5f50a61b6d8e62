"""From text to numbered words."""

from __future__ import annotations

import os
import re
import unicodedata
from array import array
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from typing import Self, TypeAlias

import numpy as np

from ontosim import STOP_WORDS, OntosimError, Source
from ontosim_relatedness.lists import Lists

_HEDGES = """especially usually typically often sometimes generally commonly chiefly mainly mostly
    various certain etc e g eg ie used"""
ENGLISH = STOP_WORDS | set(_HEDGES.split())
"""Function words, and the hedges of a dictionary."""
StopWords: TypeAlias = bool | str | os.PathLike[str] | Collection[str]

BARRIER = -1
"""Ends each sentence, so that no phrase runs on into the next."""

_WORD = re.compile(r"[^\W_]+")


def _split(text: str) -> list[str]:
    return _WORD.findall(unicodedata.normalize("NFC", text).lower())


@dataclass(frozen=True)
class Wording:
    """Which words are dropped, and the language, if any, in which the others are stemmed."""

    stop_words: frozenset[str]
    language: str

    @classmethod
    def of(cls, stop_words: StopWords, stem: bool | str) -> Self:
        """From the parameters of a measure."""
        language = "english" if stem is True else stem or ""
        return cls(_stop_list(stop_words), str(language).lower())

    @property
    def key(self) -> list[object]:
        """All that decides the words, for the disk cache."""
        return [_WORD.pattern, sorted(self.stop_words), self.language]

    def encode(
        self, texts: Iterable[Iterable[str]], known: Iterable[str] = ()
    ) -> tuple[Lists, list[str]]:
        """The words of each text, which is given as sentences, and the vocabulary.

        The vocabulary starts with the ``known`` stems, so these keep their numbers.
        """
        stem, vocabulary = self._stemmer(), {word: at for at, word in enumerate(known)}
        numbers: dict[str, int] = {}
        words, bounds = array("i"), [0]
        for sentences in texts:
            for sentence in sentences:
                for word in _split(sentence):
                    if word in self.stop_words:
                        continue
                    if word not in numbers:
                        numbers[word] = vocabulary.setdefault(stem(word), len(vocabulary))
                    words.append(numbers[word])
                words.append(BARRIER)
            bounds.append(len(words))
        return Lists(np.array(bounds), np.array(words, np.int32)), list(vocabulary)

    def _stemmer(self) -> Callable[[str], str]:
        if not self.language:
            return str
        from nltk.stem import SnowballStemmer  # Takes a second, which a cached run is spared.

        if self.language not in SnowballStemmer.languages:
            raise OntosimError(
                f"stem cannot be {self.language!r}: there is no stemmer for it. "
                f"Give false, or one of: {', '.join(SnowballStemmer.languages)}."
            )
        return SnowballStemmer(self.language).stem


def _stop_list(given: StopWords) -> frozenset[str]:
    if isinstance(given, bool):
        return ENGLISH if given else frozenset()
    if isinstance(given, str | os.PathLike):
        return ENGLISH if given == "english" else frozenset(_split(Source(given).text()))
    if not (isinstance(given, Collection) and all(isinstance(word, str) for word in given)):
        raise OntosimError(
            f"stop_words cannot be {given!r}. Give 'english', false, a list of words or a file."
        )
    return frozenset(_split(" ".join(given)))
