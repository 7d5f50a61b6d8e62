"""What a method is given, and what it gives back."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import ClassVar, NamedTuple

import numpy as np

import ontosim
from ontosim import Array, Sense
from ontosim_wsd.database import Contexts, Selector
from ontosim_wsd.inventory import Inventory, Passage
from ontosim_wsd.text import Document
from ontosim_wsd.trained import Trained


@dataclass(frozen=True)
class Resources:
    """All that a method may draw on, apart from the text."""

    inventory: Inventory
    contexts: Contexts | None = None
    measure: str | None = None
    ic: str | ontosim.InformationContent | None = None
    corpus: Iterable[Document] | None = None
    trained: Trained | None = None

    def similarity(self, measure: str, ic: str | ontosim.InformationContent) -> ontosim.Similarity:
        """The method's own measure and IC, unless others were chosen."""
        chosen = ic if self.ic is None else self.ic
        return ontosim.Similarity(self.inventory.wordnet, self.measure or measure, ic=chosen)


class Example(NamedTuple):
    """A token of a tagged corpus, and for each of its senses whether that is right."""

    passage: Passage
    i: int
    right: Array

    @property
    def senses(self) -> list[Sense]:
        """The right senses."""
        return list(compress(self.passage.senses[self.i], self.right.tolist()))


class Evidence(NamedTuple):
    """The support for each sense of a token. Where all are equal, there is no evidence."""

    support: Array | Sequence[float]
    selectors: Sequence[Selector] = ()


class Method(ABC):
    """A way to choose among senses. The first line of a subclass's docstring describes it."""

    needs: ClassVar[tuple[str, ...]] = ()
    """What it cannot do without: glosses, parse, contexts, trained."""
    options: ClassVar[tuple[str, ...]] = ()
    """The fields of ``Resources`` that change its result."""

    def __init__(self, resources: Resources) -> None:
        self.inventory = resources.inventory
        self.wordnet = resources.inventory.wordnet

    @abstractmethod
    def weigh(self, passage: Passage) -> Iterable[Evidence]:
        """The evidence for each of the passage's targets, in order."""


def closeness(similarity: ontosim.Similarity, rows: list[str], columns: list[str]) -> Array:
    """A matrix in which more is closer, even if the measure is a distance. No score is 0."""
    values = similarity.matrix(rows, columns, workers=1).values
    return np.nan_to_num(1 / (1 + values) if similarity.measure.distance else values)
