import re
from collections import Counter
from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

import ontosim
import ontosim_wsd as wsd
from ontosim_wsd.inventory import Inventory
from ontosim_wsd.methods import blend
from ontosim_wsd.methods.base import Resources
from ontosim_wsd.methods.overlap import anneal
from ontosim_wsd.methods.selectors import settle

GLOSS_METHODS = [name for name, kind in wsd.METHODS.items() if "glosses" in kind.needs]


def nouns(target, *around, contexts=()):
    """A document of one sentence, whose first noun is to be tagged."""
    tokens = [wsd.Token(target, target, "noun", "t", contexts)]
    return wsd.Document("d", [tokens + [wsd.Token(w, w, "noun") for w in around]], parsed=True)


def support(tag):
    return {sense.concept: value for sense, value in tag.support.items()}


def plain_settle(similarity, words):
    def backing(word, sense):
        others = (senses for other, senses in enumerate(left) if other != word)
        best = (max(similarity[sense][rival] for rival in senses) for senses in others)
        return sum(value for value in best if value >= 0.2)

    left = [list(senses) for senses in words]
    while True:
        undecided = [(w, s) for w, senses in enumerate(left) if len(senses) > 1 for s in senses]
        word, sense = max(undecided, key=lambda pair: backing(*pair))
        if word == 0:
            return [backing(0, sense) for sense in words[0]]
        left[word] = [sense]


@given(st.integers(2, 4), st.lists(st.integers(1, 4), max_size=8), st.integers(0, 999))
def test_settling_matches_the_plain_version(senses, others, seed):
    bounds = np.cumsum([0, senses, *others])
    similarity = np.random.default_rng(seed).integers(0, 9, (bounds[-1], bounds[-1])) / 8
    words = [range(*ends) for ends in pairwise(bounds)]
    assert settle(similarity, bounds).tolist() == plain_settle(similarity, words)


@pytest.mark.parametrize("measure", ["lin", "wu_palmer", "jiang_conrath_distance"])
def test_selectors_follow_the_verb(contexts, measure):
    tagger = wsd.Tagger("selectors", contexts=contexts, measure=measure, ic="seco")
    (caught,) = tagger.tag(nouns("bass", contexts=("obj:catch:head",)))
    (played,) = tagger.tag(nouns("bass", contexts=("obj:play:head",)))
    assert [selector.word for selector in caught.selectors] == ["salmon", "trout"]
    assert tagger.wordnet.category(caught.sense.concept) in ("noun.food", "noun.animal")
    assert played.sense.concept == "bass.n.07"


def test_selectors_come_from_the_whole_document_and_from_no_other(contexts):
    tagger = wsd.Tagger("selectors", contexts=contexts, ic="seco")
    bare, elsewhere = nouns("bass"), wsd.Token("bass", "bass", "noun", "", ("obj:play:head",))
    joined = bare._replace(sentences=[*bare.sentences, [elsewhere]])
    first, second = tagger.tag([joined, bare])
    assert (first.sense.concept, first.fell_back) == ("bass.n.07", False)
    assert (second.sense.concept, second.fell_back) == ("bass.n.01", True)


def test_by_default_a_sense_that_semcor_never_saw_is_unlike_those_it_saw(contexts):
    document = nouns("job", contexts=("obj:read:head",))
    (default,) = wsd.Tagger("selectors", contexts=contexts).tag(document)
    (counted,) = wsd.Tagger("selectors", contexts=contexts, ic="corpus").tag(document)
    book_of_job = "job.n.12"
    assert support(default)[book_of_job] < support(counted)[book_of_job]


@pytest.fixture(scope="module")
def default():
    return wsd.Tagger()


def test_the_default_lets_context_overrule_frequency(default):
    (river,) = default.tag(nouns("bank", "river", "slope"))
    (money,) = default.tag(nouns("bank", "loan", "deposit"))
    assert river.sense.concept == "bank.n.01"
    assert money.sense.concept == "depository_financial_institution.n.01"
    assert sum(money.support.values()) == approx(1)


def test_one_word_of_a_short_text_is_not_taken_for_its_topic(default):
    (money,) = default.tag(nouns("bank", "money"))
    (river,) = default.tag(nouns("bank", "river", "trout", "bass"))
    assert money.sense.concept == "depository_financial_institution.n.01"  # Not a casino's funds.
    assert river.sense.concept == "bank.n.01"


def test_the_default_uses_selectors_if_it_has_them(default, contexts):
    document = nouns("bass", contexts=("obj:play:head",))
    (without,), (helped,) = default.tag(document), wsd.Tagger(contexts=contexts).tag(document)
    assert support(helped)["bass.n.07"] > support(without)["bass.n.07"]


@pytest.mark.parametrize(
    "method", ["default", "lesk", "normalised_lesk", "annealing", "adapted_lesk"]
)
def test_glosses_overrule_the_first_sense(glossed, method):
    if method == "adapted_lesk":
        pytest.importorskip("ontosim_relatedness")
    tagger = wsd.Tagger(method, wordnet=glossed)
    found, alone = tagger.tag([nouns("pine", "sapling", "tree"), nouns("pine")])
    assert (found.sense.concept, alone.sense.concept) == ("pine.n.02", "pine.n.01")
    assert alone.fell_back == (method != "default")


def test_a_long_document_is_tagged_in_sections(default, monkeypatch):
    monkeypatch.setattr(blend, "_SECTION", 3)
    words = [*nouns("bank", "river", "slope")[1][0], *nouns("bank", "loan", "deposit")[1][0]]
    tags = default.tag(wsd.Document("d", [words]))
    assert tags == default.tag([nouns("bank", "river", "slope"), nouns("bank", "loan", "deposit")])


def test_the_lemma_of_a_name_is_never_read(default, eval_set, tmp_path):
    text = eval_set("semcor-press")[0].read_text().partition("</text>")[0] + "</text></corpus>"
    spoilt, changes = re.subn(r'lemma="\w+"(?= pos="NOUN" name="1")', 'lemma="location"', text)
    (tmp_path / "real.xml").write_text(text)
    (tmp_path / "spoilt.xml").write_text(spoilt)
    documents = wsd.read(tmp_path / "real.xml")
    assert changes > 50 and wsd.read(tmp_path / "spoilt.xml") == documents
    names = [[token for s in documents[0].sentences for token in s if token.is_name]]
    classes = {tag.token.form: tag.sense.word for tag in default.tag(wsd.Document("d", names))}
    assert (classes["Fulton County Grand Jury"], classes["Hartsfield"]) == ("group", "person")


def test_lesk_counts_shared_words_and_normalising_divides_by_length(glossed):
    (plain,) = wsd.Tagger("lesk", wordnet=glossed).tag(nouns("pine", "sapling"))
    (divided,) = wsd.Tagger("normalised_lesk", wordnet=glossed).tag(nouns("pine", "sapling"))
    assert support(plain) == {"pine.n.01": 0, "pine.n.02": 1}
    assert support(divided) == {"pine.n.01": 0, "pine.n.02": 1 / 2 * 1 / 2}


@given(st.lists(st.lists(st.frozensets(st.integers(0, 9)), min_size=1, max_size=3), max_size=4))
def test_annealing_finds_the_best_senses_of_a_short_sentence(words):
    def repeats(choice):
        used = Counter(w for senses, n in zip(words, choice, strict=True) for w in senses[n])
        return used.total() - len(used)

    assert repeats(anneal(words)) == max(map(repeats, product(*(range(len(w)) for w in words))))


def test_resnik_shares_support_by_the_subsumers_information(wordnet):
    ic = ontosim.information_content(wordnet, "seco")
    (tag,) = wsd.Tagger("resnik", ic="seco").tag(nouns("crane", "heron", "stork", "forklift"))
    assert tag.sense.concept == "crane.n.05"
    bird = ic["wading_bird.n.01"]
    machine = ontosim.Similarity(wordnet, "resnik")("crane.n.04", "forklift.n.01")
    assert support(tag)["crane.n.04"] == approx(machine / (2 * bird + machine))


def test_conceptual_density_is_expected_size_over_real_size(wordnet):
    method = wsd.METHODS["conceptual_density"](Resources(Inventory(wordnet)))
    children = wordnet.children("stork.n.01")
    assert len(children) == len(wordnet.descendants("stork.n.01")) > 2
    n = len(children)
    assert method.density("stork.n.01", 3) == approx((1 + n + n ** (2**0.2)) / (n + 1))
    (tag,) = wsd.Tagger("conceptual_density").tag(nouns("crane", "heron", "stork"))
    assert tag.sense.concept == "crane.n.05"


def test_walker_counts_the_words_of_each_category():
    (tag,) = wsd.Tagger("walker").tag(nouns("crane", "stork", "giraffe", "forklift"))
    assert (support(tag)["crane.n.05"], support(tag)["crane.n.04"]) == (2, 1)


def test_yarowsky_learns_salient_words_from_a_corpus(tmp_path, conllu):
    topics = ["swamp stork giraffe zebra otter", "noon forklift tractor bulldozer truck"] * 9
    texts = [conllu(" ".join(f"{w}/NOUN/0/root" for w in topic.split())) for topic in topics]
    (tmp_path / "corpus.conllu").write_text("".join(f"# newdoc\n{text}" for text in texts))
    tagger = wsd.Tagger("yarowsky", corpus=tmp_path / "corpus.conllu")
    tags = tagger.tag([nouns("crane", "swamp"), nouns("crane", "noon")])
    assert [tag.sense.concept for tag in tags] == ["crane.n.05", "crane.n.04"]


def test_adapted_lesk_names_the_plugin_that_it_lacks(glossed, monkeypatch):
    monkeypatch.setattr(ontosim, "available", lambda kind: {})
    with pytest.raises(ontosim.PluginError, match=r"pip install .*ontosim-relatedness"):
        wsd.Tagger("adapted_lesk", wordnet=glossed)


def objects(*pairs):
    """A document of objects of verbs, each written "verb noun". The first is to be tagged."""
    words = [pair.split() for pair in pairs]
    tokens = [wsd.Token(noun, noun, "noun", "", (f"obj:{verb}:head",)) for verb, noun in words]
    return wsd.Document("d", [[tokens[0]._replace(id="t"), *tokens[1:]]], parsed=True)


def test_verb_object_weighs_a_sibling_by_how_alike_the_verbs_are():
    tagger = wsd.Tagger("verb_object")
    verbs = ["buy", "purchase", "get", "sneeze"]  # The same, a synonym, the parent, unrelated.
    tags = tagger.tag([objects("buy crane", f"{verb} stork") for verb in verbs])
    assert [support(tag)["crane.n.05"] for tag in tags] == approx([1 / 3, 1 / 3, 1 / 6, 0])
    assert [tag.fell_back for tag in tags] == [False, False, False, True]


def test_verb_object_takes_objects_from_a_database_too(contexts):
    (alone,) = wsd.Tagger("verb_object").tag(objects("read volume"))
    (helped,) = wsd.Tagger("verb_object", contexts=contexts).tag(objects("read volume"))
    assert alone.fell_back and helped.sense.concept == "book.n.02"


def test_semantic_density_chooses_the_verb_and_the_noun(glossed):
    tagger = wsd.Tagger("semantic_density", wordnet=glossed)
    verb = wsd.Token("grow", "grow", "verb", "v", ("obj:tree:mod",))
    grow, pine = tagger.tag([wsd.Document("d", [[verb]], parsed=True), objects("plant pine")])
    # One level below grow.v.02 a gloss has a sapling, which is one of the two concepts of trees.
    assert support(grow) == approx({"grow.v.01": 0, "grow.v.02": (1 / 2) / np.log(1 + 2)})
    # The gloss of plant has a fir, which is a kind of pine.n.02.
    assert support(pine) == approx({"pine.n.01": 0, "pine.n.02": 1 / np.log(1 + 2)})


def test_a_class_of_names_selects_like_its_noun(tmp_path, conllu):
    pairs = [("Jane/PROPN", "say"), ("Xiomara/PROPN", "say"), ("rain/NOUN", "fall")] * 5
    text = conllu(*(f"{subject}/2/nsubj {verb}/VERB/0/root" for subject, verb in pairs))
    (tmp_path / "a.conllu").write_text(text)
    wsd.build(tmp_path / "a.conllu", tmp_path / "db")
    tagger = wsd.Tagger("selectors", contexts=tmp_path / "db", ic="seco")
    (tag,) = tagger.tag(nouns("chair", contexts=("subj:say:head",)))
    assert [selector.word for selector in tag.selectors] == ["noun.person"]
    assert tagger.wordnet.category(tag.sense.concept) == "noun.person"


@pytest.fixture(scope="module")
def document(eval_set):
    xml, parses, _ = eval_set("senseval2")
    whole = wsd.read(xml, parses=parses)[0]
    return whole._replace(sentences=[[], *whole.sentences[:3]])


@pytest.mark.parametrize("method", [name for name in wsd.METHODS if name not in GLOSS_METHODS])
def test_every_instance_gets_an_answer(method, document, contexts, trained):
    tagger = wsd.Tagger(method, contexts=contexts, trained=trained)
    tags = tagger.tag([document, wsd.Document("empty", [], parsed=True)])
    assert [tag.token for tag in tags] == [t for s in document.sentences for t in s if t.id]
    assert all(tag.sense.word == tag.token.lemma for tag in tags)
    assert np.isfinite([value for tag in tags for value in tag.support.values()]).all()
    assert tagger.tag(document) == tags
    (alone,) = tagger.tag(nouns("bank"))
    assert alone.fell_back == (method not in ("default", "syntactic", "first_sense", "random"))
