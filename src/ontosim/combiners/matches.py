"""Combiners over the best match that each concept finds in the other set."""

from ontosim.arrays import Array
from ontosim.engine.sets import SetPairs
from ontosim.plugins.decorators import combiner


@combiner(reference="Schlicker et al. 2006", symmetric=True)
def bma(s: SetPairs) -> Array:
    """The mean of the two directions' mean best match."""
    return (s.a.mean + s.b.mean) / 2


@combiner(reference="Wang et al. 2007", symmetric=True)
def bma_pooled(s: SetPairs) -> Array:
    """The mean of all best matches, so that the larger set weighs more."""
    return (s.a.sum + s.b.sum) / (s.a.size + s.b.size)


@combiner(reference="Schlicker et al. 2006", symmetric=True)
def rcmax(s: SetPairs) -> Array:
    """The better of the two directions' mean best match."""
    return s.better(s.a.mean, s.b.mean)


@combiner("max", reference="Sevilla et al. 2005", symmetric=True)
def best_pair(s: SetPairs) -> Array:
    """The score of the best pair of concepts."""
    return s.a.best


@combiner(reference="Lord et al. 2003", symmetric=True)
def mean(s: SetPairs) -> Array:
    """The mean over all pairs of concepts."""
    return s.mean


@combiner(reference="Köhler et al. 2009")
def directed(s: SetPairs) -> Array:
    """The mean best match of the first set, the query."""
    return s.a.mean


@combiner(reference="Lerman and Shakhnovich 2007", symmetric=True)
def hausdorff(s: SetPairs) -> Array:
    """The worst of all best matches."""
    return s.worse(s.a.worst, s.b.worst)


@combiner(
    reference="Pesquita et al. 2007", needs=("a measure of sums over ancestors",), symmetric=True
)
def union(s: SetPairs) -> Array:
    """The measure itself, on the unions of each set's ancestors."""
    return s.union
