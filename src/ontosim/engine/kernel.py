"""The two operations over common ancestors from which every block member is made."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Protocol

from ontosim.arrays import Array
from ontosim.engine.ancestry import Ancestry, Credit


@dataclass(frozen=True, eq=False)
class Contest:
    """Asks for the largest ``weights[t]`` over the common ancestors t of a pair.

    With ``by_steps``, each edge on the way up from either concept takes 1 off.
    A pair with no common ancestor gets ``floor``, or a little less.
    """

    weights: Array
    floor: float
    by_steps: bool = False

    def offers(self, items: Ancestry, places: Array, steps: Array) -> Array:
        """The weights at some places of ``items.ancestors``, less the edges up to them."""
        weights = self.weights[items.ancestors[places]]
        return weights - steps[items.positions[places]] if self.by_steps else weights


class Kernel(Protocol):
    """Some pairs of a left and a right item: a list of them, or a tile of a matrix."""

    left: Ancestry
    right: Ancestry
    shape: tuple[int, ...]

    def spread(self, values: Array, on_left: bool) -> Array:
        """Shape one value per item of a side so that it broadcasts over the pairs."""

    def same(self) -> tuple[Array, ...]:
        """The indices of the pairs of a node with itself."""

    def best(self, contest: Contest) -> Array: ...

    def total(self, credit: Credit, on_left: bool) -> Array:
        """Add up one side's credit over the common ancestors, in order of node."""
