"""Worked arithmetic for the strategies that the plain version leaves out, and their pairings."""

from math import log, sqrt

import numpy as np
import pytest
from pytest import approx

import ontosim
from ontosim import OntosimError, Similarity, information_content
from ontosim.testing import (
    check_combiner,
    check_ic_provider,
    check_measure,
    sample_taxonomies,
)

IC = {"animal": 0, "mammal": 1, "flier": 2, "dog": 3, "cat": 4, "bat": 5, "owl": 8}


def built_in(kind):
    offered = ontosim.available(kind).items()
    return [name for name, s in offered if s.function.__module__.startswith("ontosim.")]


@pytest.fixture
def table(animals):
    return information_content(animals, "table", values=IC)


@pytest.mark.parametrize("name", built_in("measure"))
def test_measures_pass_the_checks(name):
    taxonomies = sample_taxonomies()[2:]
    for taxonomy in taxonomies:
        vectors = dict(zip(taxonomy, np.random.default_rng(0).normal(size=(99, 5)), strict=False))
        check_measure(name, [taxonomy], **({"vectors": vectors} if "embedding" in name else {}))


@pytest.mark.parametrize("name", built_in("combiner"))
def test_combiners_pass_the_checks(name):
    check_combiner(name)


@pytest.mark.parametrize("name", built_in("IC provider"))
def test_providers_pass_the_checks_and_keep_every_measure_in_range(name):
    for taxonomy in sample_taxonomies():
        params = {"values": dict(information_content(taxonomy).items())} if name == "table" else {}
        check_ic_provider(name, [taxonomy], **params)
        if name == "corpus":
            params = {"corpus": dict(zip(taxonomy, range(99), strict=False))}
        ic = information_content(taxonomy, name, **params)
        for measure in map(ontosim.available("measure").get, built_in("measure")):
            if "IC" in measure.needs:
                scores = Similarity(taxonomy, measure.name, ic=ic).matrix().values
                assert measure.range[0] - 1e-9 <= scores.min(), measure.name
                assert scores.max() <= measure.range[1] + 1e-9, measure.name


def test_relevance_gets_a_probability_from_an_ic_between_0_and_1(animals):
    lin = Similarity(animals, "lin")("dog", "cat")
    assert Similarity(animals, "relevance")("dog", "cat") == approx(lin * (1 - 4 / 7))


def test_sim_ic_does_not_depend_on_the_scale_of_the_ic(animals):
    for provider in ("seco", "descendants"):
        similarity = Similarity(animals, "sim_ic", ic=provider)
        assert similarity("dog", "dog") == approx(1 - 1 / (1 + log(7)))


@pytest.mark.parametrize("provider", sorted({*built_in("IC provider")} - {"table", "corpus"}))
def test_the_most_specific_concept_nearly_reaches_the_top_against_itself(go, provider):
    go = go.within("CC")
    ic = information_content(go, provider)
    specific = max(ic, key=dict(ic.items()).get)
    # xgrasm averages over all ancestors, so by its definition it stays well below 1.
    for measure in map(ontosim.available("measure").get, {*built_in("measure")} - {"xgrasm"}):
        if "IC" in measure.needs and measure.range[1] == 1:
            assert Similarity(go, measure.name, ic=ic)(specific, specific) > 0.85, measure.name


def test_parameters(animals, table):
    tversky = Similarity(animals, "tversky_ic", ic=table, alpha=1, beta=0)
    assert (tversky("dog", "cat"), tversky("cat", "dog")) == approx((1 / 3, 1 / 4))
    assert Similarity(animals, "tversky", k=1)("dog", "bat") == approx(2 / 3)
    assert Similarity(animals, "wang", is_a=0.5)("dog", "cat") == approx(0.75 / 1.75)
    assert information_content(animals, "zhou", k=0)["mammal"] == approx(log(2) / log(3))


def test_tcss(animals, table):
    # Only the root, mammal (4 of 7) and flier (3 of 7) are general enough to head a cluster.
    clustered = Similarity(animals, "tcss", ic=table, cutoff=0.4)
    assert clustered("dog", "cat") == approx(IC["mammal"] / IC["bat"])
    assert clustered("bat", "owl") == approx(IC["flier"] / IC["owl"])
    assert clustered("bat", "bat") == 1
    assert Similarity(animals, "tcss", ic=table, cutoff=0.1)("dog", "cat") == approx(1 / 8)


def test_item_measures(animals):
    sets = {"p": ["dog"], "q": ["bat"], "r": ["owl"], "s": ["cat"], "t": ["animal"]}
    pets = ontosim.read_annotations(sets, animals)
    assert Similarity(animals, "item_jaccard", annotations=pets)("mammal", "flier") == approx(1 / 4)
    observed, expected = 2 / 5, 3 / 5 * 2 / 5 + 2 / 5 * 3 / 5
    kappa = Similarity(
        animals, "item_kappa", ic=information_content(animals, "corpus", corpus=pets)
    )
    assert kappa("mammal", "flier") == approx((observed - expected) / (1 - expected))
    with pytest.raises(OntosimError, match="needs annotations"):
        Similarity(animals, "item_kappa")("dog", "cat")


def test_embedding_cosine(animals, write):
    for vectors in ({"dog": [1, 0], "cat": [2, 2]}, write("v.txt", "dog\t1\t0\ncat\t2\t2\n")):
        cosine = Similarity(animals, "embedding_cosine", vectors=vectors)
        assert cosine("dog", "cat") == approx(1 / sqrt(2))
        with pytest.raises(OntosimError, match="no vector for owl"):
            cosine("dog", "owl")


def test_bma_weighted(animals, table):
    sets = {
        "pets": ["dog", "owl"],
        "mostly dog": {"dog": 3, "owl": 1},
        "no fly": {"cat": 1, "flier": -1},
    }
    resnik = Similarity(animals, "resnik", ic=table)
    weighted = resnik.over(sets, "bma_weighted")
    assert weighted("pets", ["cat"]) == resnik.over(sets)("pets", ["cat"]) == ((1 + 0) / 2 + 1) / 2
    assert weighted("mostly dog", ["dog"]) == ((3 * 3 + 1 * 0) / 4 + 3) / 2
    assert weighted("no fly", ["cat", "bat"]) == ((4 - 2) / 2 + (4 - 2) / 2) / 2
    assert weighted("no fly", {"cat": 1, "owl": -1}) == ((4 + 2) / 2 + (4 + 2) / 2) / 2
    assert weighted("no fly", ["owl"]) == 0
    assert resnik.over(sets)("no fly", ["cat"]) == 4


def test_a_table_of_ic_must_be_whole_or_say_what_to_do(animals):
    with pytest.raises(OntosimError, match="no value for animal, bat, cat"):
        information_content(animals, "table", values={"mammal": 1})
    ic = information_content(animals, "table", values={"mammal": 1}, unlisted="inherit")
    assert (ic["bat"], ic["owl"]) == (1, 0)
    with pytest.raises(OntosimError, match="IC of dog is -1"):
        information_content(animals, "table", values=IC | {"dog": -1})
