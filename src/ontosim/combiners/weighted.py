"""Best matches of concepts that have weights and may be negated."""

import numpy as np

from ontosim.arrays import Array
from ontosim.engine.sets import SetPair, SetPairs
from ontosim.errors import OntosimError
from ontosim.plugins.decorators import combiner


@combiner(reference="semsimian 0.3", symmetric=True)
def bma_weighted(s: SetPairs) -> Array:
    """``bma`` with weighted means, and at least 0. A negative weight negates its concept.

    Two negated concepts match if one is above the other. A concept at or under a negated one
    counts against the pair. The best match is the one farthest from 0.
    """
    if not s.weighted:
        return (s.a.mean + s.b.mean).clip(0) / 2
    if s.distance:
        raise OntosimError("bma_weighted needs a similarity, such as resnik, not a distance.")
    return s.each(_signed)


def _signed(pair: SetPair) -> float:
    not_a, not_b = pair.a_weights[:, None] < 0, pair.b_weights[None, :] < 0
    sign = np.select(
        [not_a & not_b, not_a, not_b],
        [pair.a_under_b | pair.b_under_a, -1.0 * pair.b_under_a, -1.0 * pair.a_under_b],
        1.0,
    )
    scores, means = sign * pair.scores, []
    for axis, weights in ((1, pair.a_weights), (0, pair.b_weights)):
        high, low = scores.max(axis), scores.min(axis)
        # A running sum adds in the engine's order, so sets without weights get the bits of bma.
        total = (np.where(-low > high, low, high) * np.abs(weights)).cumsum()[-1]
        means.append(total / np.abs(weights).sum())
    return max(float(means[0] + means[1]) / 2, 0.0)
