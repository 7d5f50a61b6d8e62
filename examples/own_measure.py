"""Write a measure, check it, and see how well it agrees with people."""

import numpy as np

import ontosim
from ontosim.testing import check_measure


@ontosim.measure(range=(0, 1), symmetric=True)
def ic_cosine(p):
    """Shared information over the geometric mean of the two concepts' information."""
    return p.when_same(1, p.divide(p.shared_ic, np.sqrt(p.a.ic * p.b.ic)))


check_measure(ic_cosine)
for result in ontosim.evaluate(ontosim.load("wordnet"), "mc30", [ic_cosine, "lin", "path"]):
    print(f"{result.measure:10} Pearson {result.pearson}")
