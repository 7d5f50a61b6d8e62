import gzip

import numpy as np
import pytest
from pytest import approx
from scipy.sparse import csr_array

from ontosim import Concept, Edge, Similarity
from ontosim.testing import random_records, taxonomy_of
from ontosim_relatedness.latent import principal_axes

VERBATIM = {"stem": False, "stop_words": False}
ROLES = {"parents": "is_a", "wholes": "part_of"}, {"children": "is_a", "parts": "part_of"}


@pytest.fixture(params=[1, 2])
def taxonomy(request):
    return taxonomy_of(random_records(request.param, 12, namespaces=2))


def glossary(texts):
    """Concepts with no edge among them. The edge that a source needs is in another namespace."""
    apart = [Concept("top", namespace="apart"), Concept("under", namespace="apart")]
    entries = [Concept(id, namespace="entries", definition=text) for id, text in texts.items()]
    return taxonomy_of([*entries, *apart, Edge("under", "top")]).within("entries")


def counts(taxonomy, *texts):
    """Concepts by words. A neighbour that has several roles counts once."""
    ids, (up, down) = list(taxonomy), ROLES
    words = sorted({word for id in ids for word in taxonomy.definition(id).split()})

    def passages(id, text):
        if text in up:
            return [("definition", x) for x in taxonomy.related(id, up[text])]
        if text in down:
            return [("definition", x) for x in ids if id in taxonomy.related(x, down[text])]
        if text == "parent_names":
            return [("label", x) for x in taxonomy.related(id, "is_a")]
        return [("label" if text == "names" else "definition", id)]

    def row(id):
        found = {passage for text in texts for passage in passages(id, text)}
        bag = " ".join(getattr(taxonomy, kind)(x) for kind, x in found).split()
        return [bag.count(word) for word in words]

    return np.array([row(id) for id in ids])


def unit(vectors):
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-300)


def gloss_vectors(taxonomy, *texts):
    documents = counts(taxonomy, "definition")
    rarity = np.log(1 + len(documents) / (documents > 0).sum(axis=0))
    words = rarity[:, None] * unit(documents.T @ documents * rarity)
    return unit(counts(taxonomy, *texts) @ words)


def scores(taxonomy, measure, **params):
    return Similarity(taxonomy, measure, **VERBATIM, **params).matrix().values


def test_gloss_vector_equals_dense_arithmetic(taxonomy):
    vectors = gloss_vectors(taxonomy, "definition", "names", *ROLES[0], *ROLES[1])
    assert scores(taxonomy, "gloss_vector") == approx(vectors @ vectors.T, abs=1e-6)


def test_gloss_vector_pairs_is_the_mean_over_ten_texts(taxonomy):
    filled = [gloss_vectors(taxonomy, text) for text in ("definition", *ROLES[0], *ROLES[1])]
    expected = sum(vectors @ vectors.T for vectors in filled) / 10
    assert scores(taxonomy, "gloss_vector_pairs") == approx(expected, abs=1e-6)


def test_gloss_vector_pairs_weighs_the_pairs_of_compare(taxonomy):
    own, above = gloss_vectors(taxonomy, "definition"), gloss_vectors(taxonomy, "parents")
    expected = (3 * own @ own.T + (own @ above.T + above @ own.T) / 2) / 4
    compare = {"definition/definition": 3, "definition/parents": 1}
    found = scores(taxonomy, "gloss_vector_pairs", compare=compare)
    assert found == approx(expected, abs=1e-6)
    assert np.array_equal(found, found.T)


@pytest.mark.parametrize("dimensions", [4, 300])
def test_lsa_equals_a_full_decomposition(taxonomy, dimensions):
    documents = counts(taxonomy, "names", "definition", "parents", "parent_names")
    shares = documents / documents.sum(axis=0)
    entropy = -(shares * np.log(np.where(shares > 0, shares, 1))).sum(axis=0)
    weighted = np.log(1 + documents) * (1 - entropy / np.log(len(documents) + 1))
    vectors = unit(weighted @ np.linalg.svd(weighted)[2][:dimensions].T)
    assert scores(taxonomy, "lsa", dimensions=dimensions) == approx(vectors @ vectors.T, abs=1e-5)


def test_iteration_finds_the_leading_axes_of_a_matrix_wider_than_its_basis():
    rng = np.random.default_rng(1)
    matrix = rng.standard_normal((300, 200)) / np.arange(1, 201)
    axes, exact = principal_axes(csr_array(matrix), 5), np.linalg.svd(matrix)[2][:5]
    assert abs(exact @ axes) == approx(np.eye(5), abs=1e-6)


@pytest.mark.parametrize("measure", ["gloss_vector", "gloss_vector_pairs", "lsa"])
def test_the_users_text_decides_and_is_read_again_when_it_changes(measure, tmp_path):
    words = ["cat", "dog", "ship", "sail", "unheard"]
    taxonomy = glossary({word: word for word in words})
    path, dimensions = tmp_path / "text.gz", 2 if measure == "lsa" else 100

    def from_cat(text):
        similarity = Similarity(taxonomy, measure, text=text, dimensions=dimensions)
        return similarity.matrix(["cat"], ["cat", "dog", "ship", "unheard"]).values[0]

    for lines, related in [
        (["Cats chase dogs", "ships sail"] * 2, [1, 1, 0, 0]),
        (["cats board ships", "dogs sail"] * 2, [1, 0, 1, 0]),
    ]:
        path.write_bytes(gzip.compress("\n\n".join(lines).encode()))
        found = from_cat(path)
        assert found / found[0] == approx(related, abs=1e-6)
        assert np.array_equal(from_cat(lines), found)


def test_one_dimension_leaves_only_the_commonest_word():
    texts = {"a": "sea salt", "b": "sea bird", "c": "iron"}
    taxonomy = glossary(texts)
    assert scores(taxonomy, "gloss_vector", dimensions=1)[0].tolist() == [1, 1, 0]
