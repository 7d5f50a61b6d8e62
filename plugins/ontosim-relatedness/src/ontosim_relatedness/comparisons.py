"""Which text of one concept is compared with which of the other, and with what weight."""

from __future__ import annotations

import math
from collections.abc import Collection, Mapping
from itertools import combinations_with_replacement
from numbers import Real
from typing import NamedTuple, Self, TypeAlias

import numpy as np

from ontosim import Array, OntosimError, Taxonomy
from ontosim_relatedness.glosses import TEXTS
from ontosim_relatedness.relations import ROLES

Compare: TypeAlias = str | Collection[str] | Mapping[str, float]

EXTENDED = (
    *map("/".join, combinations_with_replacement(("definition", *ROLES), 2)),
    *("examples/examples", "examples/definition", "examples/names", "definition/names"),
)
"""Every two texts of definitions, and a few more with examples and names."""
LIKE_WITH_LIKE = tuple(f"{text}/{text}" for text in ("definition", "examples", *ROLES))


class Comparisons(NamedTuple):
    """The texts in use, and a symmetric table of the weight of each against each."""

    texts: list[str]
    weights: Array

    @classmethod
    def of(cls, compare: Compare, taxonomy: Taxonomy) -> Self:
        """From the parameter ``compare``."""
        weighted = _weighted(compare)
        pairs = {_two_texts(pair, taxonomy): weight for pair, weight in weighted.items()}
        texts = sorted({text for pair in pairs for text in pair})
        weights = np.zeros((len(texts), len(texts)))
        for pair, weight in pairs.items():
            one, other = map(texts.index, pair)
            weights[one, other] = weights[other, one] = weight
        return cls(texts, weights)


def _weighted(compare: Compare) -> Mapping[str, float]:
    listed = compare.replace(",", " ").split() if isinstance(compare, str) else compare
    if not isinstance(listed, Collection) or not len(listed):
        raise OntosimError(
            f"compare cannot be {compare!r}. Name pairs of texts, such as 'definition/parents'."
        )
    weighted = listed if isinstance(listed, Mapping) else dict.fromkeys(map(str, listed), 1.0)
    for pair, weight in weighted.items():
        if not (isinstance(weight, Real) and 0 < float(weight) < math.inf):
            raise OntosimError(
                f"The weight of {pair} in compare is {weight!r}. Give a number above 0."
            )
    return weighted


def _two_texts(pair: str, taxonomy: Taxonomy) -> tuple[str, str]:
    one, _, other = str(pair).partition("/")
    choices = dict.fromkeys([*TEXTS, *taxonomy.all_relations])
    if one not in choices or other not in choices:
        raise OntosimError(
            f"{pair!r} in compare is no pair of texts of {taxonomy.title}. "
            f"Join two of these with a slash: {', '.join(choices)}."
        )
    return one, other
