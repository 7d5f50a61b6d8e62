"""What all six measures promise."""

import os
import pickle
import random
import subprocess
import sys

import numpy as np
import pytest

import ontosim
from ontosim import OntosimError, Similarity
from ontosim.testing import check_measure, random_records, taxonomy_of

GLOSS_MEASURES = ["lesk", "gloss_vector", "gloss_vector_pairs", "lsa"]
MEASURES = [*GLOSS_MEASURES, "hirst_st_onge", "random_walk"]


@pytest.fixture(scope="module")
def small():
    return taxonomy_of(random_records(1))


@pytest.fixture
def nucleus(shared):
    return shared / "data/formats/obo/go-nucleus.obo"


@pytest.mark.parametrize("measure", MEASURES)
def test_it_passes_the_checks_for_plugins(measure):
    check_measure(measure)


@pytest.mark.parametrize("measure", MEASURES)
def test_no_bit_depends_on_the_request_or_the_workers(measure, nucleus):
    taxonomy = ontosim.load(nucleus)
    similarity, ids, rng = Similarity(taxonomy, measure), list(taxonomy), random.Random(0)
    matrix = similarity.matrix(workers=1).values
    # More than one block holds, on either side and in a list.
    rows, columns = (rng.choices(range(len(ids)), k=1100) for _ in range(2))
    left, right = [ids[at] for at in rows], [ids[at] for at in columns]
    assert np.array_equal(similarity.pairs(left, right), matrix[rows, columns])
    large = similarity.matrix(left[:270], right, workers=2).values
    assert np.array_equal(large, matrix[np.ix_(rows[:270], columns)])
    assert pickle.loads(pickle.dumps(similarity))(left[0], right[0]) == large[0, 0]
    assert np.array_equal(matrix, matrix.T) or not similarity.measure.symmetric


@pytest.mark.parametrize("measure", MEASURES)
def test_sets_are_scored_by_their_best_matches(measure, small):
    ids, similarity = list(small), Similarity(small, measure)
    sets = {"x": ids[:3], "y": ids[3:8], "z": ids[8:10]}
    best = [[similarity.matrix(a, b).values.max() for b in sets.values()] for a in sets.values()]
    assert similarity.over(sets, "max").matrix().values.tolist() == best


@pytest.mark.parametrize("measure", MEASURES)
@pytest.mark.parametrize(
    ("path", "concept", "near", "far"),
    [
        ("go/go-basic-2026-03-25.obo.gz", "GO:0006915", "GO:0008219", "GO:0006096"),
        ("hpo/hp.obo.gz", "HP:0001629", "HP:0001631", "HP:0000518"),
        ("formats/skos/uat-2025.rdf.gz", "Spiral galaxies", "Elliptical galaxies", "Comets"),
    ],
    ids=["go", "hpo", "skos"],
)
def test_it_tells_near_from_far_in_other_taxonomies(shared, measure, path, concept, near, far):
    similarity = Similarity(ontosim.load(shared / "data" / path), measure)
    assert similarity(concept, concept) > similarity(concept, near) > similarity(concept, far)


@pytest.mark.parametrize("measure", GLOSS_MEASURES)
def test_an_embedded_copy_says_how_to_get_definitions(measure, wordnet):
    with pytest.raises(OntosimError, match="nltk:wordnet"):
        Similarity(wordnet, measure)


@pytest.mark.parametrize(
    ("measure", "params", "message"),
    [
        ("lesk", {"stem": "klingon"}, "klingon.*german"),
        ("lesk", {"stop_words": 3}, "stop_words.*list of words"),
        ("lesk", {"stop_words": "absent.txt"}, "absent.txt.*no such file"),
        ("lesk", {"normalize": "no"}, "normalize.*true or false"),
        ("lesk", {"compare": "definition/uncles"}, "uncles.*parents"),
        ("lesk", {"compare": "definition"}, "slash"),
        ("lesk", {"compare": []}, "compare.*definition/parents"),
        ("gloss_vector_pairs", {"compare": {"names/names": -1}}, "names/names.*above 0"),
        ("gloss_vector", {"dimensions": 0}, "dimensions.*at least 1"),
        ("gloss_vector", {"text": ["völlig andere Wörter"]}, "No word.*language"),
        ("gloss_vector", {"text": []}, "No word"),
        ("lsa", {"dimensions": 2.5}, "dimensions.*whole number"),
        ("lsa", {"text": ["river stone"]}, "two documents"),
        ("lsa", {"text": []}, "two documents"),
        ("lsa", {"text": [["river"]]}, "list of strings"),
    ],
)
def test_bad_parameters_are_named_with_a_way_out(small, measure, params, message):
    with pytest.raises(OntosimError, match=message):
        Similarity(small, measure, **params).matrix()


def test_the_command_takes_the_parameters(run, nucleus):
    pair = "GO:0005634", "GO:0005773"
    status, out, _ = run("compare", nucleus, *pair, "--measure", "lesk", "-p", "classic=true")
    expected = Similarity(ontosim.load(nucleus), "lesk", classic=True)(*pair)
    assert status == 0
    assert float(out.split()[-1]) == expected


def python(code, **environment):
    command, environment = [sys.executable, "-c", code], os.environ | environment
    return subprocess.run(command, env=environment, capture_output=True, check=True).stdout.split()


def test_registering_imports_none_of_the_machinery():
    loaded = python("import sys, ontosim; ontosim.available('measure'); print(*sys.modules)")
    own = {name for name in loaded if name.startswith((b"ontosim_rel", b"scipy", b"nltk"))}
    assert own == {b"ontosim_relatedness", b"ontosim_relatedness.measures"}


def test_a_second_run_builds_nothing_and_any_run_gives_the_same_bits(nucleus, tmp_path):
    code = f"""
import sys, zlib, ontosim
taxonomy = ontosim.load({str(nucleus)!r})
for name in {GLOSS_MEASURES}:
    print(zlib.crc32(ontosim.Similarity(taxonomy, name).matrix().values))
print("nltk" in sys.modules)
"""

    def run(cache, seed):
        out = python(code, ONTOSIM_CACHE=str(tmp_path / cache), PYTHONHASHSEED=seed)
        return out, {path: path.stat().st_mtime_ns for path in (tmp_path / cache).iterdir()}

    (first, written), (second, kept), (anew, _) = run("a", "1"), run("a", "2"), run("b", "3")
    assert first[:-1] == second[:-1] == anew[:-1]
    assert (first[-1], second[-1]) == (b"True", b"False")
    assert kept == written
