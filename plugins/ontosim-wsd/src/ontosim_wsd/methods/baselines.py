"""The two methods that ignore the context."""

import random
from collections.abc import Iterator

from ontosim_wsd.inventory import Passage
from ontosim_wsd.methods.base import Evidence, Method


class FirstSense(Method):
    """The sense that the wordnet lists first."""

    def weigh(self, passage: Passage) -> Iterator[Evidence]:
        for i in passage.targets:
            yield Evidence([1 / rank for rank, _ in enumerate(passage.senses[i], 1)])


class RandomSense(Method):
    """Any sense, drawn with the instance's id as the seed."""

    def weigh(self, passage: Passage) -> Iterator[Evidence]:
        for i in passage.targets:
            draw = random.Random(passage.tokens[i].id).random
            yield Evidence([draw() for _ in passage.senses[i]])
