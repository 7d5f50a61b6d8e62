"""Measures of how far two sets of ancestors overlap. All but ``batet`` also work with ``union``."""

import math

import numpy as np

from ontosim.arrays import Array
from ontosim.engine.concepts import Concepts, Weight
from ontosim.engine.pairs import Pairs
from ontosim.plugins.decorators import measure, require_range

IC = ("IC",)


def _sums(p: Pairs, weight: Weight) -> tuple[Array, Array, Array]:
    return p.shared_sum(weight), p.a.sum(weight), p.b.sum(weight)


@measure(range=(0, 1), reference="Jaccard 1901", symmetric=True)
def jaccard(p: Pairs) -> Array:
    """Common ancestors over the ancestors of either concept."""
    return p.shared_count / (p.a.count + p.b.count - p.shared_count)


@measure(range=(0, 1), reference="Gentleman 2005", symmetric=True, combine="union")
def sim_ui(p: Pairs) -> Array:
    """``jaccard``, under the name that it has for sets of concepts."""
    return jaccard(p)


@measure(range=(0, 1), reference="Dice 1945", symmetric=True, combine="union")
def dice(p: Pairs) -> Array:
    """Common ancestors over the mean number of ancestors."""
    return 2 * p.shared_count / (p.a.count + p.b.count)


@measure(range=(0, math.inf), reference="Mistry and Pavlidis 2008", symmetric=True, combine="union")
def term_overlap(p: Pairs) -> Array:
    """The number of common ancestors."""
    return p.shared_count


@measure(range=(0, 1), reference="Mistry and Pavlidis 2008", symmetric=True, combine="union")
def overlap(p: Pairs) -> Array:
    """Common ancestors over the smaller number of ancestors."""
    return p.shared_count / np.minimum(p.a.count, p.b.count)


@measure(range=(0, 1), reference="Tversky 1977", combine="union")
def tversky(p: Pairs, *, k: float = 0.5) -> Array:
    """Tversky's ratio on ancestors. Those of the first concept alone weigh ``k``."""
    require_range("k", k, 0, 1)
    i = p.shared_count
    return i / (i + (k * (p.a.count - i) + (1 - k) * (p.b.count - i)))


@measure(range=(0, 1), reference="Batet, Sánchez and Valls 2010", symmetric=True)
def batet(p: Pairs) -> Array:
    """Minus the logarithm of the share of ancestors that differ, over that of the size."""
    return p.when_same(1, p.divide(np.log(1 / (1 - jaccard(p))), np.log(p.a.namespace_size)))


@measure(range=(0, math.inf), reference="Sánchez et al. 2012", distance=True, symmetric=True)
def sanchez_distance(p: Pairs) -> Array:
    """The binary logarithm of one plus the share of ancestors that differ: at most 1 if related."""
    return np.log2(2 - jaccard(p))


@measure(range=(0, math.inf), reference="Smedley et al. 2013", needs=IC, symmetric=True)
def phenodigm(p: Pairs) -> Array:
    """The geometric mean of ``resnik`` and ``jaccard``."""
    return np.sqrt(p.shared_ic * jaccard(p))


@measure(range=(0, 1), reference="Pesquita et al. 2007", needs=IC, symmetric=True, combine="union")
def sim_gic(p: Pairs) -> Array:
    """The IC of the common ancestors over that of the ancestors of either concept."""
    shared, a, b = _sums(p, lambda c: c.ic)
    return p.divide(shared, a + b - shared)


@measure(
    range=(0, 1), reference="Mazandu and Mulder 2013", needs=IC, symmetric=True, combine="union"
)
def sim_dic(p: Pairs) -> Array:
    """``dice`` with each ancestor weighed by its IC."""
    shared, a, b = _sums(p, lambda c: c.ic)
    return p.divide(2 * shared, a + b)


@measure(
    range=(0, 1), reference="Mazandu and Mulder 2013", needs=IC, symmetric=True, combine="union"
)
def sim_uic(p: Pairs) -> Array:
    """The IC of the common ancestors over the larger of the two concepts' totals."""
    shared, a, b = _sums(p, lambda c: c.ic)
    return p.divide(shared, np.maximum(a, b))


@measure(range=(0, 1), reference="Chabalier et al. 2007", needs=IC, symmetric=True, combine="union")
def cosine_ic(p: Pairs) -> Array:
    """The cosine of two vectors that hold the IC of each ancestor."""
    shared, a, b = _sums(p, lambda c: c.ic**2)
    return p.divide(shared, np.sqrt(a * b))


def _knowledge(c: Concepts) -> Array:
    return 1 / (1 + np.exp(-1 / c.ic))


@measure(range=(0, 1), reference="Song et al. 2014", needs=IC, symmetric=True)
def aic(p: Pairs) -> Array:
    """``dice`` with weights that fall from 1 to one half as an ancestor's IC grows."""
    shared, a, b = _sums(p, _knowledge)
    return 2 * shared / (a + b)
