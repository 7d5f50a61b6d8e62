import random
import re
from collections import defaultdict

import pytest

from ontosim import Concept, Edge, Similarity, load
from ontosim.testing import random_records, taxonomy_of


def worth(walk):
    if walk in ("", "H"):
        return 16
    if len(walk) == 1 or not re.fullmatch("U*H*D*|D+H+", walk):
        return 0
    turns = len(set(walk)) - 1
    return 8 - len(walk) - (0 if re.fullmatch("D+H|H+D", walk) else turns)


def plain_scores(records, start):
    """Try every walk of up to five links."""
    steps = defaultdict(set)
    for child, parent, relation in (record for record in records if isinstance(record, Edge)):
        there, back = "HH" if relation == "related" else "UD"
        steps[child].add((there, parent))
        steps[parent].add((back, child))
    best, walks = defaultdict(int), {("", start)}
    for _ in range(6):
        for walk, end in walks:
            best[end] = max(best[end], worth(walk))
        walks = {(walk + way, to) for walk, end in walks for way, to in steps[end]}
    return best


@pytest.mark.parametrize("seed", range(4))
def test_it_equals_trying_every_walk(seed):
    found = random_records(seed, 20, roots=6, cycles=seed % 2, namespaces=2)
    records = [r._replace(label="") if isinstance(r, Concept) else r for r in found]
    rng, ids = random.Random(seed), sorted(r.id for r in records if isinstance(r, Concept))
    records += [Edge(*rng.sample(ids, 2), "related") for _ in range(8)]
    expected = [[row[b] for b in ids] for row in (plain_scores(records, a) for a in ids)]
    assert Similarity(taxonomy_of(records), "hirst_st_onge").matrix().values.tolist() == expected


@pytest.mark.parametrize(
    ("a", "b", "score"),
    [
        ("car.n.01", "car.n.01", 16),
        ("hot.a.01", "cold.a.01", 16),  # Antonyms.
        ("hot.a.01", "temperature.n.01", 16),  # An attribute, across parts of speech.
        ("school.n.01", "private_school.n.01", 16),  # A compound, one link away.
        ("dog.n.01", "wolf.n.01", 8 - 2 - 1),
        ("dog.n.01", "carnivore.n.01", 8 - 2),
        ("dog.n.01", "canine.n.02", 8 - 3 - 1),  # A detour, as one link is no walk.
        ("dog.n.01", "noon.n.01", 0),
    ],
)
def test_worked_walks_in_the_embedded_wordnet(wordnet, a, b, score):
    assert Similarity(wordnet, "hirst_st_onge")(a, b) == score


def test_single_links_count_when_asked_for(wordnet):
    measure, ids = (
        Similarity(wordnet, "hirst_st_onge", single_links=True),
        ["dog.n.01", "canine.n.02"],
    )
    assert measure.matrix(ids).values.tolist() == [[16, 8 - 1], [8 - 1, 16]]


def test_an_id_within_another_is_no_compound():
    taxonomy = taxonomy_of([Concept("T1"), Concept("T12"), Edge("T12", "T1")])
    assert Similarity(taxonomy, "hirst_st_onge", single_links=True)("T12", "T1") == 8 - 1


def test_regulation_runs_across_the_gene_ontology(go):
    measure = Similarity(go, "hirst_st_onge")
    assert measure("apoptotic process", "regulation of apoptotic process") == 16
    assert measure("apoptotic process", "cell death") == 8 - 2


def test_a_random_walk_of_one_step():
    pets = load({"cat": "pet", "dog": "pet"})
    sim = Similarity(pets, "random_walk", steps=1)
    # Each animal's walk visits itself and pet once. That from pet visits each animal half the time.
    assert sim("cat", "dog") == 1 / 2
    assert sim("cat", "pet") == pytest.approx((1 + 0.5**0.5) / 2, abs=1e-4)
