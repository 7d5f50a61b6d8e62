"""Measures in which an ancestor counts for less with every edge on the way up to it."""

from ontosim.arrays import Array
from ontosim.engine.concepts import EdgeWeight
from ontosim.engine.pairs import Pairs
from ontosim.plugins.decorators import measure, require_range


def _shared_part(p: Pairs, edge_weight: EdgeWeight) -> Array:
    shared_a, all_a = p.a.inherited(edge_weight)
    shared_b, all_b = p.b.inherited(edge_weight)
    return (shared_a + shared_b) / (all_a + all_b)


@measure(
    range=(0, 1),
    reference="Wang et al. 2007",
    symmetric=True,
    recommended="GO terms, as in GOSemSim",
)
def wang(p: Pairs, *, is_a: float = 0.8, part_of: float = 0.6, other: float = 0.6) -> Array:
    """The share of both concepts' semantic value that common ancestors hold.

    ``other`` weighs any further relation that is followed, such as ``regulates``.
    """
    require_range("is_a", is_a, 0, 1)
    require_range("part_of", part_of, 0, 1)
    require_range("other", other, 0, 1)
    return _shared_part(p, lambda weigh, parent: weigh(other, is_a=is_a, part_of=part_of))


@measure(range=(0, 1), reference="Zhao and Wang 2018", symmetric=True)
def gogo(p: Pairs, *, is_a: float = 0.4, part_of: float = 0.3, other: float = 0.3) -> Array:
    """``wang`` with edges that weigh more under a parent with few children."""
    for name, weight in (("is_a", is_a), ("part_of", part_of), ("other", other)):
        require_range(name, weight, 0, 0.99)
    most = max(is_a, part_of, other)
    return _shared_part(
        p,
        lambda weigh, parent: (
            weigh(other, is_a=is_a, part_of=part_of) + 1 / (most / (1 - most) + parent.children)
        ),
    )
