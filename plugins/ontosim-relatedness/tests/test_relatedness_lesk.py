import random
from itertools import product

import numpy as np
import pytest
from pytest import approx

import ontosim
from ontosim import Concept, Edge, Similarity
from ontosim.testing import random_records, taxonomy_of
from ontosim_relatedness import blocks


def overlap(one, other):
    """Remove the longest shared phrase, the earliest among equals, until there is none."""
    one, other, score = list(one), list(other), 0

    def length(i, j):
        n = 0
        while one[i + n] is not None and one[i + n] == other[j + n]:
            n += 1
        return n

    while True:
        places = product(range(len(one)), range(len(other)))
        i, j = max(places, key=lambda at: length(*at), default=(None, None))
        if i is None or not (n := length(i, j)):
            return score
        one[i : i + n] = other[j : j + n] = [None] * n
        score += n * n


def plain_texts(taxonomy, id):
    def words(sentences):
        return [word for sentence in sentences for word in [*sentence.split(), None]]

    def defined(ids):
        return words(map(taxonomy.definition, sorted(ids)))

    def below(relation):
        return [other for other in taxonomy if id in taxonomy.related(other, relation)]

    return {
        "definition": defined([id]),
        "parents": defined(taxonomy.related(id, "is_a")),
        "children": defined(below("is_a")),
        "wholes": defined(taxonomy.related(id, "part_of")),
        "parts": defined(below("part_of")),
        "examples": words(taxonomy.examples(id)),
        "names": words([taxonomy.label(id), *taxonomy.synonyms(id)]),
    }


def plain_lesk(a, b, normalize):
    pairs = [*product(["definition", "parents", "children", "wholes", "parts"], repeat=2)]
    pairs += [*product(["definition", "examples", "names"], repeat=2)][1:-1]
    total = 0
    for x, y in pairs:
        if score := overlap(a[x], b[y]):
            sizes = sum(map(bool, a[x])) * sum(map(bool, b[y]))
            total += score / sizes if normalize else score
    return total


def repetitive(seed):
    """With three words, phrases tie, overlap and repeat all the time."""
    rng = random.Random(seed)

    def sentence():
        return " ".join(rng.choices("xyz", k=rng.randint(1, 8)))

    return taxonomy_of(
        record._replace(
            definition=sentence(),
            label=sentence(),
            examples=[sentence() for _ in range(rng.randint(0, 2))],
        )
        if isinstance(record, Concept)
        else record
        for record in random_records(seed, 8, namespaces=2)
    )


APART = [Concept("top"), Concept("under"), Edge("under", "top")]
"""A source needs an edge. This one touches no concept that a test compares."""


def two(one, other):
    return taxonomy_of([Concept("a", definition=one), Concept("b", definition=other), *APART])


@pytest.mark.parametrize(("seed", "normalize"), [(1, False), (2, False), (3, True), (4, True)])
def test_it_equals_a_plain_search(seed, normalize):
    taxonomy = repetitive(seed)
    texts = [plain_texts(taxonomy, id) for id in taxonomy]
    found = Similarity(taxonomy, "lesk", classic=True, normalize=normalize).matrix().values
    for i, j in zip(*np.triu_indices(len(texts)), strict=True):
        assert found[i, j] == found[j, i] == approx(plain_lesk(texts[i], texts[j], normalize))


def test_a_phrase_scores_its_length_squared():
    taxonomy = two("The bank of a river, or a slope.", "a slope on the bank of the lake")
    # "the bank of" and "a slope"
    assert Similarity(taxonomy, "lesk", classic=True)("a", "b") == 3**2 + 2**2


def test_by_default_words_are_dropped_and_stemmed_and_the_score_is_normalised():
    taxonomy = two("the banks of rivers", "a bank by a river or a lake")
    assert Similarity(taxonomy, "lesk")("a", "b") == approx(2**2 / (2 * 3))
    assert Similarity(taxonomy, "lesk", normalize=False)("a", "b") == 2**2
    assert Similarity(taxonomy, "lesk", stem=False)("a", "b") == 0
    assert Similarity(taxonomy, "lesk", stop_words=False)("a", "b") == approx(2 / (4 * 8))


def test_another_language_has_its_own_stop_words_and_stems(tmp_path):
    taxonomy = two("die Häuser der Stadt", "das Haus der Städte")
    (path := tmp_path / "stop.txt").write_text("der die\nDas\n")
    for stop_words in (path, ["der", "die", "das"]):
        lesk = Similarity(taxonomy, "lesk", stop_words=stop_words, stem="german", normalize=False)
        assert lesk("a", "b") == 2**2


def test_compare_weighs_both_orders_and_takes_any_relation():
    words = {"a": "red fox", "b": "blue jay", "c": "blue jay feather", "d": "red"}
    concepts = [Concept(id, definition=text) for id, text in words.items()]
    taxonomy = taxonomy_of([*concepts, Edge("a", "c", "eats"), Edge("b", "d")])

    def score(compare):
        return Similarity(taxonomy, "lesk", classic=True, compare=compare)("a", "b")

    assert score(["definition/eats"]) == score("definition/related") == 4
    assert score("definition/eats,parents/definition") == 4 + 1
    assert score({"definition/eats": 0.5, "definition/parents": 3}) == 0.5 * 4 + 3 * 1


def test_a_label_stands_in_for_a_missing_definition_and_an_id_does_not():
    concepts = [Concept("X:1", definition="dwarf star"), Concept("X:2", "dwarf star")]
    taxonomy = taxonomy_of([*concepts, Concept("X:3"), Concept("X:4"), *APART])
    lesk = Similarity(taxonomy, "lesk", classic=True, compare="definition/definition")
    assert lesk.pairs(["X:1", "X:3"], ["X:2", "X:4"]).tolist() == [4, 0]


def test_texts_of_stop_words_alone_share_nothing():
    lesk = Similarity(two("of the", "of the"), "lesk")
    assert lesk.matrix(["a", "b"]).values.tolist() == [[0, 0], [0, 0]]


def test_halving_crowded_blocks_changes_no_bit(monkeypatch):
    taxonomy = repetitive(5)
    lesk, ids = Similarity(taxonomy, "lesk"), list(taxonomy)
    whole = lesk.matrix().values
    monkeypatch.setattr(blocks, "MOST_MATCHES", 500)
    assert np.array_equal(lesk.matrix().values, whole)
    assert np.array_equal(lesk.pairs(ids, ids[::-1]), np.fliplr(whole).diagonal())


def test_a_pair_past_the_limit_is_named():
    with pytest.raises(ontosim.LimitError, match=r"'a' and 'b'.*limit.*compare"):
        Similarity(two("x " * 3000, "x " * 3000), "lesk")("a", "b")
