"""P-values from random queries and from random sets of entities."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from ontosim.arrays import Array
from ontosim.arrays.ragged import Ragged, slices
from ontosim.bulk.jobs import BLOCK_SIDE, MatrixJob
from ontosim.corpus.annotations import Annotations
from ontosim.engine.sets import Sets
from ontosim.engine.workers import Workers, require_count
from ontosim.errors import OntosimError, some, unknown_name
from ontosim.io.progress import note, track
from ontosim.plugins.decorators import require_range
from ontosim.similarity.calls import Similarity
from ontosim.taxonomy.resolver import as_list, text_of

_TIE = 1e-9
"""A random score this near to the observed one counts as reaching it."""
_SMALLEST_BIN = 50
_POOL = 4000
"""Random sets are drawn from about this many entities besides those of the sets themselves."""


class SignificantMatch(NamedTuple):
    """A match, the chance that a random query scores as well, and that chance corrected."""

    id: str
    label: str
    score: float
    p_value: float
    adjusted_p_value: float


class Coherence(NamedTuple):
    """A set's mean score over its pairs, beside that of matched random sets."""

    name: str
    size: int
    score: float
    expected: float
    p_value: float
    adjusted_p_value: float


def adjust(p_values: Array, correction: str) -> Array:
    """Correct for multiple tests by ``"bh"`` (Benjamini-Hochberg) or ``"bonferroni"``."""
    if correction not in ("bh", "bonferroni"):
        raise unknown_name("correction", correction, ("bh", "bonferroni"))
    if correction == "bonferroni" or not len(p_values):
        return np.minimum(p_values * len(p_values), 1)
    from scipy.stats import false_discovery_control

    return false_discovery_control(p_values)


def _generator(seed: int, samples: int, correction: str) -> np.random.Generator:
    require_range("seed", seed, 0)
    require_count("samples", samples)
    adjust(np.zeros(0), correction)
    return np.random.default_rng(seed)


def _draw(rng: np.random.Generator, pool: Array, size: int, samples: int) -> Array:
    """``samples`` rows of ``size`` distinct items, by Floyd's algorithm."""
    drawn = np.empty((samples, size), np.int64)
    for column, top in enumerate(range(len(pool) - size, len(pool))):
        pick = rng.integers(top + 1, size=samples)
        drawn[:, column] = np.where((drawn[:, :column] == pick[:, None]).any(axis=1), top, pick)
    return pool[drawn]


def significance(
    similarity: Similarity,
    query: object,
    k: int | None = 10,
    *,
    samples: int = 10_000,
    seed: int = 0,
    correction: str = "bh",
    workers: int | None = None,
) -> list[SignificantMatch]:
    """The matches of ``nearest`` with p-values. ``k=None`` gives all.

    A match's p-value is the share of random queries that score as well against it. They have as
    many concepts as the query, drawn evenly from those that annotate any entity. The correction
    counts every candidate, however few are returned.
    """
    rng, scorer = _generator(seed, samples, correction), similarity.scorer()
    candidates = similarity.universe.everything
    matches = similarity.nearest(query, len(candidates.ids), workers=workers)
    asked = similarity.universe.items([query], "raise")
    if isinstance(asked, Sets):
        if asked.weights:
            raise OntosimError("Random queries have no weights. Give the query as a plain list.")
        pool = np.union1d(candidates.items.members.items, asked.members.items)
        drawn = np.sort(_draw(rng, pool, len(asked.members.items), samples), axis=1)
        bounds = np.arange(samples + 1) * drawn.shape[1]
        queries: Sets | Array = Sets(asked.nodes, Ragged(bounds, drawn.ravel()))
    else:
        queries = rng.choice(candidates.items, samples)
    place = {id: at for at, id in enumerate(candidates.ids)}
    columns = np.array([place[match.id] for match in matches], np.int64)
    observed = np.zeros(len(place))
    observed[columns] = [match.score for match in matches]

    job = MatrixJob(scorer, queries, candidates.items, 2 * BLOCK_SIDE)
    reached = np.zeros(len(place))
    with Workers.start(1 if similarity.measure.pairwise else workers, samples * len(place)) as run:
        for task in job.tasks:
            reached[task[1]] += _reaching(job.run(task, run), observed[task[1]], scorer.distance)
    p_values = (reached[columns] + 1) / (samples + 1)
    both = zip(matches, p_values.tolist(), adjust(p_values, correction).tolist(), strict=True)
    found = [SignificantMatch(*match, p, adjusted) for match, p, adjusted in both]
    return found if k is None else found[: require_count("k", k)]


def _reaching(scores: Array, observed: Array | float, distance: bool) -> Array:
    return np.sum(scores <= observed + _TIE if distance else scores >= observed - _TIE, axis=0)


def coherence(
    similarity: Similarity,
    sets: Iterable[object] | Mapping[str, Iterable[object]],
    *,
    samples: int = 1000,
    seed: int = 0,
    correction: str = "bh",
    workers: int | None = None,
) -> list[Coherence]:
    """Whether the entities of a set are more alike than chance. Give one list, or lists by name.

    A random set has, for each member, an entity with about as many concepts, because well-studied
    genes resemble each other for that reason alone. Entities with no concept are left out.
    """
    rng, annotations = _generator(seed, samples, correction), similarity.annotations
    if annotations is None:
        raise OntosimError("Coherence is of entities, such as genes. Give their annotations.")
    named = sets if isinstance(sets, Mapping) else {"set": sets}
    everything = similarity.universe.everything
    members = _members(named, annotations, everything.ids)
    bins = _bins(everything.items.members.sizes)

    # The members stay in the pool, so under the null they are exchangeable with the others.
    own = np.unique(np.concatenate([np.zeros(0, np.int64), *members.values()]))
    others = np.setdiff1d(np.flatnonzero(np.isin(bins, bins[own])), own)
    pool = np.union1d(own, rng.permutation(others)[: max(_POOL, 4 * len(own))])
    ids = [everything.ids[at] for at in pool]
    scores = similarity.matrix(ids, dtype="float32", workers=workers).values
    np.fill_diagonal(scores, 0)

    rows = []
    for name, places in track(members.items(), "Drawing random sets", len(members)):
        wanted = zip(*np.unique(bins[places], return_counts=True), strict=True)
        drawn = np.hstack(
            [_draw(rng, np.flatnonzero(bins[pool] == b), n, samples) for b, n in wanted]
        )
        score, *chance = _mean_scores(scores, np.vstack([pool.searchsorted(places), drawn]))
        reached = _reaching(np.array(chance), score, similarity.measure.distance)
        rows.append(
            (name, len(places), score, float(np.mean(chance)), (int(reached) + 1) / (samples + 1))
        )
    adjusted = adjust(np.array([row[-1] for row in rows]), correction).tolist()
    return [Coherence(*row, value) for row, value in zip(rows, adjusted, strict=True)]


def _members(
    sets: Mapping[str, Iterable[object]], annotations: Annotations, ids: list[str]
) -> dict[str, Array]:
    """Each set's distinct annotated entities, as places in ``ids``."""
    texts = {name: [*map(text_of, as_list(own, f"The set {name}"))] for name, own in sets.items()}
    if unknown := {text: None for own in texts.values() for text in own if text not in annotations}:
        raise annotations.error(unknown)
    if empty := {text: None for own in texts.values() for text in own if not annotations[text]}:
        note("Left out, having no concept: %s", some(empty, 20))
    place = {id: at for at, id in enumerate(ids)}
    members = {
        name: np.unique([place[annotations.resolve(text)] for text in own if text not in empty])
        for name, own in texts.items()
    }
    small = [name for name, places in members.items() if len(places) < 2]
    if len(small) == len(members):
        raise OntosimError("Coherence needs a set with at least two annotated entities.")
    if small:
        note("Not tested, having fewer than two annotated entities: %s", some(small, 20))
    return {name: places for name, places in members.items() if len(places) > 1}


def _bins(sizes: Array) -> Array:
    """A bin for each number of concepts. Rare numbers share one with their neighbours."""
    values, counts = np.unique(sizes, return_counts=True)
    label, held, labels = 0, 0, []
    for count in counts[::-1]:
        if held >= _SMALLEST_BIN:
            label, held = label + 1, 0
        labels.append(label)
        held += count
    return np.array(labels[::-1])[values.searchsorted(sizes)]


def _mean_scores(scores: Array, sets: Array) -> list[float]:
    size, means = sets.shape[1], []
    for part in slices(len(sets), max(2**22 // size**2, 1)):
        cells = scores[sets[part, :, None], sets[part, None, :]]
        means += (cells.sum(axis=(1, 2), dtype=float) / (size * (size - 1))).tolist()
    return means
