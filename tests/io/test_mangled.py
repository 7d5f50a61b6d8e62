"""Whatever is done to a file, reading it ends in a result or in an ``OntosimError``."""

import gzip
import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from test_annotations import FORMATS

import ontosim
from ontosim.corpus.requests import read_ids
from samples import GAF, JSON_LD, LMF, OBO, OBOGRAPH, OWL, SKOS, wordnet_files

JUNK = [bytes([c]) for c in b'\0\t\n\r !"#,-.0:;<=>[\\]{|}\xff'] + [b"null", b"1e999", b"[Term]\n"]
edits = st.lists(
    st.tuples(
        st.floats(0, 1), st.sampled_from([0, 0, 1, 3, 20, 10**6]), st.sampled_from([b"", *JUNK])
    ),
    min_size=1,
    max_size=4,
)
fuzz = settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])


def mangle(data, edits):
    for where, removed, inserted in edits:
        at = int(where * len(data))
        data = data[:at] + inserted + data[at + removed :]
    return data


def assert_result_or_error(read, kind):
    try:
        result = read()
    except ontosim.OntosimError as error:
        assert str(error)
    else:
        assert isinstance(result, kind)


TAXONOMIES = {
    "x.obo": OBO.encode(),
    "x.obo.gz": gzip.compress(OBO.encode()),
    "x.json": OBOGRAPH.encode(),
    "x.owl": OWL.encode(),
    "x.ttl": SKOS.encode(),
    "x.jsonld": json.dumps(JSON_LD).encode(),
    "x.xml": LMF.encode(),
    "x.csv": b"child,parent,relation\na,top,is_a\nb,a,part_of\n",
}


@pytest.mark.parametrize("name", TAXONOMIES)
@fuzz
@given(edits=edits)
def test_taxonomies(write, name, edits):
    path = write(name, mangle(TAXONOMIES[name], edits))
    assert_result_or_error(lambda: ontosim.load(path, cache=False), ontosim.Taxonomy)


@fuzz
@given(edits=edits, victim=st.sampled_from(["data.noun", "index.noun", "cntlist.rev", "noun.exc"]))
def test_wordnet_databases(write, tmp_path, edits, victim):
    for name, text in wordnet_files().items():
        write(name, mangle(text.encode(), edits * (name == victim)))
    assert_result_or_error(lambda: ontosim.load(tmp_path, cache=False), ontosim.Taxonomy)


@pytest.mark.parametrize(
    "text", [*FORMATS.values(), GAF.replace("!gaf", "")], ids=[*FORMATS, "gmt"]
)
@fuzz
@given(edits=edits)
def test_annotations(go, write, request, text, edits):
    path = write("x.gmt" if "gmt" in request.node.name else "x", mangle(text.encode(), edits))
    assert_result_or_error(lambda: ontosim.read_annotations(path, go), ontosim.Annotations)


TABLES = {
    "list": ("id\ndog\ncat\n", lambda path, t: read_ids(path, t.resolver.knows), list),
    "counts": ("id;count\ndog;1,5\ncat;2\n", ontosim.read_counts, ontosim.Counts),
    "dat": ("wnver::x\n1740n 5 ROOT\n1930n 2\n", ontosim.read_counts, ontosim.Counts),
    "ratings": (
        "dog,cat,3.5\nowl,cat,1\nbat,owl,2\nbat,dog,2\n",
        lambda path, taxonomy: ontosim.evaluate(taxonomy, path, "lin"),
        ontosim.Evaluation,
    ),
    "enrichment": (
        "ID\tp.adjust\ndog\t0.01\ncat\t1e-5\n",
        lambda path, taxonomy: ontosim.reduce(taxonomy, path),
        ontosim.Reduction,
    ),
}


@pytest.mark.parametrize("name", TABLES)
@fuzz
@given(edits=edits)
def test_tables(animals, write, name, edits):
    text, read, kind = TABLES[name]
    path = write("x.txt", mangle(text.encode(), edits))
    assert_result_or_error(lambda: read(path, animals), kind)


@pytest.mark.parametrize("name", ["x.tsv", "x.npz", "x.parquet"])
@fuzz
@given(edits=edits)
def test_saved_matrices(animals, write, tmp_path, name, edits):
    ontosim.Similarity(animals).matrix(out=tmp_path / name)
    path = write(name, mangle((tmp_path / name).read_bytes(), edits))
    assert_result_or_error(lambda: ontosim.read_matrix(path), ontosim.Matrix)
