"""The measures, and the hook that offers them.

Every run of ontosim imports this module, so each measure imports its machinery when it is used.
"""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import ontosim
from ontosim import Array, Pairs

if TYPE_CHECKING:
    from ontosim_relatedness.comparisons import Compare
    from ontosim_relatedness.wording import StopWords


@ontosim.measure(
    range=(0, math.inf),
    reference="Banerjee and Pedersen 2003",
    needs=("definitions",),
    symmetric=True,
    across_namespaces=True,
)
def lesk(
    p: Pairs,
    *,
    classic: bool = False,
    stop_words: StopWords | None = None,
    stem: bool | str | None = None,
    normalize: bool | None = None,
    compare: Compare | None = None,
) -> Array:
    """The squared lengths of the phrases shared by the definitions at and around two concepts.

    ``stop_words``, ``stem`` and ``normalize`` are on unless set, or with ``classic`` off.
    """
    from ontosim_relatedness.blocks import in_blocks
    from ontosim_relatedness.overlap import Overlap

    settings = [not classic if given is None else given for given in (stop_words, stem, normalize)]
    return in_blocks(p, p.cached(Overlap, *settings, compare))


@ontosim.hookimpl
def ontosim_measures() -> list[object]:
    return [lesk]
