import shutil

import numpy as np
import pytest
from pytest import approx

import ontosim
import ontosim_wsd as wsd
from ontosim_wsd.inventory import Inventory, Passage
from ontosim_wsd.methods import stetina
from ontosim_wsd.methods.syntactic import Classifier
from ontosim_wsd.trained import Trained

BIRD, MACHINE = "crane.n.05", "crane.n.04"


def object_of(verb, noun="crane"):
    token = wsd.Token(noun, noun, "noun", "t", (f"obj:{verb}:head",))
    return wsd.Document("d", [[wsd.Token(verb, verb, "verb"), token]], parsed=True)


def support(tag):
    return {sense.concept: value for sense, value in tag.support.items()}


@pytest.mark.parametrize("method", ["syntactic", "stetina", "default"])
def test_a_few_examples_teach_a_sense(trained, method):
    tags = wsd.Tagger(method, trained=trained).tag([object_of("feed"), object_of("rent")])
    assert [tag.sense.concept for tag in tags] == [BIRD, MACHINE]


def test_the_features_are_instantiated_and_plain_relations():
    verb = wsd.Token("fed", "feed", "verb", "t", ("subj:we:mod", "obj:stork:mod"))
    inventory = Inventory()
    passage = Passage(wsd.Document("d", [[wsd.Token("We", "we"), verb]]), inventory)
    features = set(Classifier(inventory, np.zeros(0)).features(passage, 0))
    assert {"obj:stork:mod", "obj:noun.animal:mod", "obj:mod", "frame ['obj', 'subj']"} < features
    assert {"ending ed", "word -1 we"} < features


def test_syntactic_carries_what_it_learnt_to_other_words(trained):
    tagger = wsd.Tagger("syntactic", trained=trained)
    fed, rented = tagger.tag([object_of("feed", "mouse"), object_of("rent", "mouse")])
    assert support(fed)["mouse.n.01"] > support(rented)["mouse.n.01"]
    assert support(fed)["mouse.n.04"] < support(rented)["mouse.n.04"]


def test_stetina_counts_the_same_pair_and_backs_off_to_similar_words(trained):
    tagger = wsd.Tagger("stetina", trained=trained)
    documents = [object_of("feed"), object_of("lease"), object_of("feed", "rail")]
    same, similar_verb, similar_noun = tagger.tag(documents)
    prior = Inventory().prior(list(same.support))
    imagined = stetina.PRIOR_VOTES * prior / prior.sum()
    assert support(same)[BIRD] == approx((3 + imagined[4]) / (3 + imagined.sum()))
    assert support(similar_verb)[MACHINE] > imagined[3] / imagined.sum()
    prior = Inventory().prior(list(similar_noun.support))
    assert support(similar_noun)["rail.n.05"] > prior[4] / prior.sum()


def test_the_command_trains_the_same_model_each_time(run, tagged, trained, tmp_path):
    again = shutil.copy(trained, tmp_path / "again")
    status, _, err = run("wsd", "train", *tagged, "-o", again)
    assert status == 0 and "6 examples of 2 senses" in err
    with np.load(trained, allow_pickle=False) as old, np.load(again, allow_pickle=False) as new:
        assert new["ontosim_wsd_format"] == 1
        assert all(np.array_equal(old[name], new[name]) for name in old)
    options = ["--trained", again, "--method", "syntactic", "-o", tmp_path / "answers"]
    assert run("wsd", "tag", tagged[0], *options)[0] == 0
    assert set(tagged[1].read_text().splitlines()) < set(options[-1].read_text().splitlines())


def test_a_few_stray_lines_of_a_key_are_noted_and_another_texts_key_is_refused(
    run, tagged, trained, tmp_path
):
    (key := tmp_path / "key").write_text(tagged[1].read_text() + "stray job%1:04:00::\n")
    status, _, err = run("wsd", "train", tagged[0], key, "-o", tmp_path / "model")
    assert status == 0 and "1 of the key's 7 lines, first stray" in err
    before = (tmp_path / "model").read_bytes()
    key.write_text(tagged[1].read_text().replace("crane", "job"))
    status, _, err = run("wsd", "train", tagged[0], key, "-o", tmp_path / "model")
    assert status == 2 and "Give this text's key" in err
    assert (tmp_path / "model").read_bytes() == before


def test_training_replaces_no_other_kind_of_file(tagged):
    with pytest.raises(ontosim.FileError, match="exists and is no trained model"):
        wsd.train(*tagged, tagged[1])


def test_other_files_are_not_taken_for_a_model(trained, contexts, tmp_path):
    np.savez(tmp_path / "newer.npz", ontosim_wsd_format=99)
    np.savez(tmp_path / "pickled.npz", ontosim_wsd_format=np.array(1, object))
    (tmp_path / "cut").write_bytes(trained.read_bytes()[:-200])
    problems = {
        tmp_path / "newer.npz": "has format 99",
        tmp_path / "pickled.npz": "no trained model",
        tmp_path / "cut": "damaged",
        contexts: "no trained model",
    }
    for path, message in problems.items():
        with pytest.raises(ontosim.FileError, match=message):
            Trained.read(path)


def test_a_model_of_another_wordnet_is_refused(trained, glossed):
    with pytest.raises(ontosim.OntosimError, match=r"lacks its concept crane\.n\.04"):
        wsd.Tagger("syntactic", trained=trained, wordnet=glossed)
