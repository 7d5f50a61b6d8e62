"""The hypergeometric test, and corrections for many tests."""

import math

import numpy as np

from ontosim.arrays import Array
from ontosim.arrays.ragged import Ragged, offsets, spans
from ontosim.errors import unknown_name

CORRECTIONS = ("bh", "bonferroni")


def require_correction(correction: str) -> None:
    if correction not in CORRECTIONS:
        raise unknown_name("correction", correction, CORRECTIONS)


def adjust(p_values: Array, correction: str) -> Array:
    """Correct for multiple tests by ``"bh"`` (Benjamini-Hochberg) or ``"bonferroni"``."""
    count = len(p_values)
    if correction == "bonferroni":
        return np.minimum(p_values * count, 1)
    largest_first = np.argsort(p_values)[::-1]
    scaled = p_values[largest_first] * (count / np.arange(count, 0, -1))
    adjusted = np.empty(count)
    adjusted[largest_first] = np.minimum.accumulate(scaled)
    return adjusted


def hypergeometric_tail(hits: Array, marked: Array, drawn: int, total: int) -> Array:
    """The chance of ``hits`` or more when ``drawn`` of ``total`` items are taken at random.

    Each test has its own number of ``marked`` items. Importing and calling SciPy's
    ``hypergeom.sf`` would take several times as long as all the rest of an enrichment.
    """
    log_factorial = np.fromiter(map(math.lgamma, range(1, total + 2)), float)

    def log_choose(n: Array | int, k: Array | int) -> Array:
        return log_factorial[n] - log_factorial[k] - log_factorial[np.subtract(n, k)]

    uncertain = hits > np.maximum(drawn + marked - total, 0)
    lengths = np.where(uncertain, np.minimum(marked, drawn) - hits + 1, 0)
    outcomes = Ragged(offsets(lengths), spans(hits, lengths))
    good = marked.repeat(lengths)
    ways = log_choose(good, outcomes.items) + log_choose(total - good, drawn - outcomes.items)
    tails = outcomes.sums(np.exp(ways - log_choose(total, drawn)))
    return np.where(uncertain, np.minimum(tails, 1), 1.0)
