"""The small awkward inputs with worked answers, and the published files of every format."""

import csv
import json
import math
import re
from collections import defaultdict

import pytest
from numpy.testing import assert_array_equal

import ontosim
from ontosim import OntosimError, Similarity, information_content


def check_case(folder):
    case = json.loads((folder / "expected.json").read_text())
    if [check for check in case["checks"] if check["a"] is None]:
        with pytest.raises(OntosimError, match=case["checks"][0]["mentions"]):
            ontosim.load(folder / case["ontology"])
        return
    taxonomy = ontosim.load(folder / case["ontology"])
    assert len(taxonomy) == case.get("size", len(taxonomy)), folder.name
    genes = case["annotations"] and ontosim.read_annotations(folder / case["annotations"], taxonomy)
    ic = information_content(taxonomy, case["ic"], **({"corpus": genes} if genes else {}))

    def answer(check):
        if check.get("b") is None:
            return ic[check["a"]]
        similarity = Similarity(taxonomy, check.get("measure", "lin"), ic=ic)
        if check["kind"] == "entities":
            similarity = similarity.over(genes, check["combine"])
        return similarity(check["a"], check["b"])

    for check in case["checks"]:
        if check["kind"] == "error":
            with pytest.raises(OntosimError, match=re.escape(check["mentions"])):
                answer(check)
        else:
            expected = math.nan if check["value"] is None else check["value"]
            assert answer(check) == pytest.approx(expected, abs=1e-9, nan_ok=True), (folder, check)


def test_all_cases(shared):
    folders = [path for path in (shared / "cases").iterdir() if path.is_dir()]
    assert len(folders) >= 16
    for folder in folders:
        check_case(folder)


def test_published_files_and_their_agreement_across_formats(shared):
    folder, releases = shared / "data/formats", defaultdict(list)
    with open(folder / "MANIFEST.tsv") as file:
        manifest = list(csv.DictReader(file, delimiter="\t"))
    assert len(manifest) >= 36
    for row in manifest:
        taxonomy = ontosim.load(folder / row["file"], cache=False)
        assert (len(taxonomy), len(taxonomy.roots)) == (
            int(row["live_concepts"]),
            int(row["roots"]),
        )
        release = re.sub(r"(\.[a-z]+)+$", "", taxonomy.source)
        releases[release].append((list(taxonomy), information_content(taxonomy).values))
    assert sum(len(forms) > 1 for forms in releases.values()) == 6
    for release, (first, *others) in releases.items():
        for ids, values in others:
            assert ids == first[0], release
            assert_array_equal(values, first[1], release)


def test_the_full_go_with_every_relation_and_its_cycles(shared):
    go = ontosim.load(shared / "data/go/go-2019-01-27.obo.gz", relations=["all"])
    assert len(go) == 45_013
    assert go.info()["dropped"]["edges between namespaces"] == 2282
    for measure in ("lin", "wang", "path"):
        assert Similarity(go, measure)("GO:0051321", "GO:1903046") == 1


def test_open_english_wordnet(shared):
    lexicon = ontosim.load(shared / "data/wordnet/english-wordnet-2024.xml.gz")
    assert (len(lexicon), len(lexicon.within("noun"))) == (120_630, 84_956)
    assert lexicon.resolve("car%1:06:00::") == lexicon.resolve("automobile.n.01") == "car.n.01"
    assert lexicon.resolve("oewn-00001740-n") == "entity.n.01"
    assert Similarity(lexicon, "lin").over(ontosim.words(lexicon))("cars", "automobile") == 1


def test_the_published_gpad_slices(shared, go):
    yeast = ontosim.read_annotations(shared / "data/go/goa_yeast-head.gpad.gz", go)
    assert yeast.report.rows == 300
    assert yeast.report.dropped["ND"] > 0
    assert yeast["A0A023PXA5"] == ()
    pombe = ontosim.read_annotations(shared / "data/go/pombase-slice.gpad.gz", go, evidence="ISO")
    assert pombe.report.rows == 1984
    assert "GO:1990578" in pombe["PomBase:SPAC25B8.17"]
