"""Fit the default method's weights on SemCor, and print them for methods/blend.py.

    python tune.py DATA CONTEXTS [MODEL]

WordNet's sense counts and order come from SemCor, so here each file gets counts from the files of
other genres instead. No test set is read, nor the press files.
"""

import sys
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
from scipy import optimize, stats

import ontosim
import ontosim_wsd as wsd
from ontosim_wsd.inventory import Inventory, Passage
from ontosim_wsd.methods.base import Resources
from ontosim_wsd.methods.blend import CLUES, WEIGHTS, Blend


class Recounted(Inventory):
    """WordNet with other sense counts."""

    def __init__(self, wordnet, counts):
        super().__init__(wordnet)
        self.counts = counts

    def _senses(self, lemma, pos):
        return tuple(s._replace(frequency=self.counts[s.key]) for s in super()._senses(lemma, pos))


class Unordered(Blend):
    """The default method, blind to WordNet's order of senses."""

    def ranks(self, counts):
        return stats.rankdata(-counts)


def genre(id):
    """The letter of a Brown file's category. All fiction is one genre."""
    return "fiction" if id[3] in "klmnpr" else id[3]


def examples(documents, gold, contexts):
    """For each row of weights, its instances' clues and which of their senses are right."""
    wordnet, found = ontosim.load("wordnet"), defaultdict(list)
    for held_out in sorted({genre(document.id) for document in documents}):
        counts = Counter(key for id, keys in gold.items() if genre(id) != held_out for key in keys)
        method = Unordered(Resources(Recounted(wordnet, counts), contexts))
        for document in (d for d in documents if genre(d.id) == held_out):
            passage = Passage(document, method.inventory)
            for i, (clues, _) in zip(passage.targets, method.clues(passage), strict=True):
                token = passage.tokens[i]
                right = [sense.key in gold[token.id] for sense in passage.senses[i]]
                if any(right) and not token.is_name:
                    found[token.pos if token.pos in WEIGHTS else "modifier"].append((clues, right))
    return found


def fit(instances):
    """The weights that make the right senses likeliest, and the accuracy of some weights."""
    clues, right = (np.concatenate(column) for column in zip(*instances, strict=True))
    sizes = [len(senses) for _, senses in instances]
    starts = np.cumsum([0, *sizes[:-1]])

    def loss(weights):
        odds = np.exp(clues @ weights)
        total, won = np.add.reduceat(odds, starts), np.add.reduceat(odds * right, starts)
        slope = clues.T @ (odds / total.repeat(sizes) - odds * right / won.repeat(sizes))
        penalty = weights @ weights
        return (np.log(total / won).sum() + penalty) / len(sizes), (slope + 2 * weights) / len(
            sizes
        )

    def accuracy(weights):
        scores = clues @ weights
        best = scores == np.maximum.reduceat(scores, starts).repeat(sizes)
        return 100 * np.mean(np.add.reduceat(best & right, starts) / np.add.reduceat(best, starts))

    return optimize.minimize(loss, np.zeros(len(CLUES)), jac=True).x.round(2), accuracy


def main(data, database, model=None):
    gold = wsd.read_key(Path(data, "semcor/semcor-rest.gold.key.txt.xz"))
    documents = wsd.read(Path(data, "semcor/semcor-rest.data.xml.xz"))
    # Some files have only their verbs tagged.
    whole = [d for d in documents if any(t.id and t.pos == "noun" for s in d.sentences for t in s)]
    parsed = list(map(wsd.Parser(model).annotate, whole[::2]))
    with wsd.Contexts(database) as contexts:
        found = examples(parsed, gold, contexts)
    for name in WEIGHTS:
        weights, accuracy = fit(found[name])
        print(
            f'"{name}": {tuple(weights.tolist())},  # {len(found[name]):,} instances in '
            f"{len(parsed)} files: {accuracy(np.eye(len(CLUES))[0]):.1f} by frequency, "
            f"{accuracy(weights):.1f} by all clues"
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
