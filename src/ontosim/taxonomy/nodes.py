"""The shape of the hierarchy for IC providers, in the order of ``list(taxonomy)``."""

from ontosim.arrays import Array
from ontosim.taxonomy.graph import Graph


class Nodes(Graph):
    def to_graph(self, values: Array) -> Array:
        return values

    def from_graph(self, values: Array) -> Array:
        return values
