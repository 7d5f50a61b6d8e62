import random

import numpy as np
import pytest
from pytest import approx
from scipy import stats

import ontosim
from ontosim import OntosimError, Similarity
from ontosim.testing import random_records, taxonomy_of


@pytest.fixture(scope="module")
def world():
    """Entities with very different numbers of concepts."""
    taxonomy, rng = taxonomy_of(random_records(7, 150, roots=1, cycles=0)), random.Random(0)
    sets = {f"e{n}": rng.sample(list(taxonomy), rng.choice([2, 3, 20])) for n in range(240)}
    return Similarity(taxonomy, "resnik").over(sets), sets


def assert_uniform(p_values):
    assert stats.kstest(p_values, "uniform").pvalue > 0.01


def test_search_p_values_are_uniform_under_the_null(world):
    (similarity, sets), rng = world, random.Random(1)
    pool = sorted({id for ids in sets.values() for id in ids})
    p_values = []
    for seed in range(150):
        found = ontosim.significance(similarity, rng.sample(pool, 4), None, samples=200, seed=seed)
        p_values.append(next(match.p_value for match in found if match.id == f"e{seed}"))
    assert_uniform(p_values)


def test_a_true_match_stands_out_and_a_seed_repeats(world):
    similarity, sets = world
    name = next(name for name, ids in sets.items() if len(ids) == 3)
    found = ontosim.significance(similarity, sets[name], None, samples=999)
    assert (found[0].id, found[0].p_value) == (name, 1 / 1000)
    assert found[:10] == ontosim.significance(similarity, sets[name], samples=999, workers=1)
    adjusted = stats.false_discovery_control([match.p_value for match in found])
    assert [match.adjusted_p_value for match in found] == approx(adjusted)


def test_coherence_is_uniform_even_for_sets_of_well_studied_entities(world):
    (similarity, sets), rng = world, random.Random(2)
    studied = [name for name, ids in sets.items() if len(ids) == 20]
    found = ontosim.coherence(
        similarity, {n: rng.sample(studied, 5) for n in range(200)}, samples=300
    )
    assert_uniform([result.p_value for result in found])


def test_a_real_pathway_is_coherent(yeast, run, write):
    genes, similarity = (
        ["CLN1", "CLN2", "CLN3", "CLB1", "CLB2", "CDC28"],
        Similarity(yeast.taxonomy).over(yeast),
    )
    (result,) = ontosim.coherence(similarity, genes, correction="bonferroni")
    assert result.score == approx(
        np.asarray(similarity.matrix(genes))[np.triu_indices(6, 1)].mean()
    )
    assert result.p_value == result.adjusted_p_value == 1 / 1001
    out = run("coherence", "go", write("g.txt", "\n".join(genes)), "-a", "yeast", "-n", "BP")[1]
    assert out.endswith(f"\t{result.p_value}\n")
    with pytest.raises(OntosimError, match="at least two"):
        ontosim.coherence(similarity, ["CLN1", "cln1"])


@pytest.mark.parametrize("seeds", [1, 3])
@pytest.mark.parametrize("studied", [False, True])
def test_random_genes_reach_a_p_value_as_often_as_it_says(yeast, seeds, studied):
    genes, rng = Similarity(yeast.taxonomy).over(yeast), random.Random(3)
    by_size = sorted(yeast, key=lambda gene: len(yeast[gene]))
    candidates, p_values = rng.sample(by_size, 150), []
    for _ in range(30):
        query = rng.sample(by_size[-300:] if studied else by_size, seeds)
        found = ontosim.significance(genes, query, None, candidates=candidates, samples=199)
        p_values += [match.p_value for match in found]
    assert np.mean(np.array(p_values) <= 0.01) < 0.02
    assert 0.06 < np.mean(np.array(p_values) <= 0.1) < 0.14


def test_an_entity_is_ranked_among_all_its_peers_but_the_candidate(world):
    similarity, sets = world
    query, *peers = [name for name, ids in sets.items() if len(ids) == 20]
    scores = similarity.matrix([query, *peers], list(sets))
    for match in ontosim.significance(similarity, query, 30):
        others = [scores[peer, match.id] for peer in peers if peer != match.id]
        reached = sum(score >= match.score - 1e-9 for score in others)
        assert match.p_value == (reached + 1) / (len(others) + 1)


def test_seeds_are_no_candidates_and_the_correction_counts_the_rest(world):
    similarity, candidates = world[0], ["e1", "e2", "e3", "e4", "e4", "?"]
    options = {"candidates": candidates, "correction": "bonferroni", "samples": 99}
    found = ontosim.significance(similarity, ["e0", "e1", "!"], None, missing="drop", **options)
    assert sorted(match.id for match in found) == ["e2", "e3", "e4"]
    assert all(match.adjusted_p_value == min(3 * match.p_value, 1) for match in found)
    with pytest.raises(ontosim.UnknownIdError):
        ontosim.significance(similarity, "e0", **options)


def test_matches_of_a_concept_are_those_of_nearest(animals):
    similarity = Similarity(animals)
    found = ontosim.significance(similarity, "dog", 3, samples=50)
    assert [match[:3] for match in found] == similarity.nearest("dog", 3)


def test_coherence_drops_unknown_entities_on_request(world):
    with pytest.raises(ontosim.UnknownIdError):
        ontosim.coherence(world[0], ["e0", "e1", "?"])
    assert ontosim.coherence(world[0], ["e0", "e1", "?"], missing="drop")[0].size == 2


def test_a_list_of_words_is_compared_with_random_lists(wordnet):
    adverbs = wordnet.within("adverb")
    words = Similarity(adverbs).over(ontosim.words(adverbs))
    query, candidates = ["quickly", "rapidly"], ["speedily", "alas"]
    near, far = ontosim.significance(words, query, None, candidates=candidates, samples=99)
    assert near.score == approx(words(query, "speedily"))
    assert near.p_value < 0.05 < far.p_value
