"""Fit the default method's weights on SemCor, and print them for methods/blend.py.

    python tune.py DATA CONTEXTS

WordNet's sense counts and order come from SemCor. So here each file gets its counts, and its
trained model, from the files of other genres instead. No test set is read, nor the press files.
"""

import sys
from collections import Counter
from pathlib import Path

import numpy as np
from scipy import optimize, stats

import ontosim_wsd as wsd
from ontosim_wsd.inventory import Inventory, Passage
from ontosim_wsd.methods.base import Resources
from ontosim_wsd.methods.blend import Blend, weight_column
from ontosim_wsd.training import find_examples, learn

GENRES = ("abcdh", "efg", "j", "klmnpr")
"""Brown's categories in four groups: public affairs, general prose, science, and fiction."""
TRAINED_CLUES = ("company", "spread", "syntax")


class Recounted(Inventory):
    """WordNet with other sense counts, and blind to its own order of senses."""

    def __init__(self, counts):
        super().__init__()
        self.counts, self.priors = counts, {}

    def _senses(self, lemma, pos):
        return tuple(s._replace(frequency=self.counts[s.key]) for s in super()._senses(lemma, pos))

    def prior(self, senses):
        if senses not in self.priors:
            counts = np.array([sense.frequency for sense in senses])
            self.priors[senses] = counts + 2 / stats.rankdata(-counts)
        return self.priors[senses]


def without(genres, documents, gold):
    """An inventory and a trained model that know nothing of some genres."""
    rest = {id: keys for id, keys in gold.items() if id[3] not in genres}
    inventory = Recounted(Counter(key for keys in rest.values() for key in keys))
    examples = find_examples((d for d in documents if d.id[3] not in genres), rest, inventory)
    return inventory, learn(examples, inventory)


def instances(documents, gold, resources):
    """Each instance's column of weights, its clues, and which of its senses are right."""
    method = Blend(resources)
    for document in documents:
        passage = Passage(document, resources.inventory)
        for i, (clues, _) in zip(passage.targets, method.clues(passage), strict=True):
            token = passage.tokens[i]
            right = [sense.key in gold[token.id] for sense in passage.senses[i]]
            if any(right) and not token.is_name:
                yield weight_column(token.pos), clues, right


def fit(found, names):
    """The weights of some clues that make the right senses likeliest, and their accuracy."""
    table = np.column_stack([np.concatenate([clues[n] for _, clues, _ in found]) for n in names])
    right = np.concatenate([right for *_, right in found])
    sizes = [len(right) for *_, right in found]
    starts = np.cumsum([0, *sizes[:-1]])

    def loss(weights):
        odds = np.exp(table @ weights)
        total, won = np.add.reduceat(odds, starts), np.add.reduceat(odds * right, starts)
        slope = table.T @ (odds / total.repeat(sizes) - odds * right / won.repeat(sizes))
        penalised = np.log(total / won).sum() + weights @ weights
        return penalised / len(found), (slope + 2 * weights) / len(found)

    weights = optimize.minimize(loss, np.zeros(len(names)), jac=True).x.round(2) + 0.0
    scores = table @ weights
    best = scores == np.maximum.reduceat(scores, starts).repeat(sizes)
    accuracy = np.mean(np.add.reduceat(best & right, starts) / np.add.reduceat(best, starts))
    return weights.tolist(), f"{100 * accuracy:.1f}"


def report(found):
    by_column = [[each for each in found if each[0] == column] for column in range(3)]
    print("# instances:", *map(len, by_column))
    every = list(found[0][1])
    untrained = [name for name in every if name not in TRAINED_CLUES]
    for title, names in [("ALONE", every[:1]), ("WEIGHTS", untrained), ("TRAINED_WEIGHTS", every)]:
        weights, accuracies = zip(*(fit(each, names) for each in by_column), strict=True)
        print(f"{title} = {{  # accuracy:", *accuracies)
        for name, *row in zip(names, *weights, strict=True):
            print(f'    "{name}": {tuple(row)},')
        print("}")


def main(data, database):
    gold = wsd.read_key(Path(data, "semcor/semcor-rest.gold.key.txt.xz"))
    documents = wsd.read(Path(data, "semcor/semcor-rest.data.xml.xz"), parser=wsd.Parser())
    # Some files have only their verbs tagged.
    whole = [d for d in documents if any(t.id and t.pos == "noun" for s in d.sentences for t in s)]
    found = []
    with wsd.Contexts(database) as contexts:
        for genres in GENRES:
            inventory, trained = without(genres, documents, gold)
            held_out = [document for document in whole[::2] if document.id[3] in genres]
            found += instances(held_out, gold, Resources(inventory, contexts, trained=trained))
    report(found)


if __name__ == "__main__":
    main(*sys.argv[1:])
