import pytest

import ontosim
import ontosim_wsd as wsd

GLOSSES = {
    "pine.n.01": "longing",
    "pine.n.02": "an evergreen tree",
    "sapling.n.01": "a young tree",
    "tree.n.01": "a plant",
    "longing.n.01": "a wish",
    "fir.n.01": "a conifer",
    "grow.v.01": "to get a longing",
    "grow.v.02": "to get taller",
    "sprout.v.01": "to become a sapling",
    "plant.v.01": "to set a fir",
    "evergreen.a.01": "never bare",
    "young.a.01": "not old",
    "slowly.r.01": "taking long",
}


class Glossed(ontosim.Taxonomy):
    """A wordnet whose only links between pines and other trees are in its glosses."""

    format = "glossed"
    default_relations = is_a_relations = ("hypernym",)

    @classmethod
    def accepts(cls, source):
        return False

    @classmethod
    def read(cls, source):
        parts = {"n": "noun", "v": "verb", "a": "adjective", "r": "adverb"}
        for id, gloss in source.value.items():
            word, pos, _ = id.split(".")
            yield ontosim.Concept(id, word, parts[pos], definition=gloss)
            yield ontosim.Sense(word, id)
        yield ontosim.Edge("sapling.n.01", "tree.n.01", "hypernym")
        yield ontosim.Edge("fir.n.01", "pine.n.02", "hypernym")
        yield ontosim.Edge("sprout.v.01", "grow.v.02", "hypernym")


@pytest.fixture(scope="session")
def glossed():
    return ontosim.load(GLOSSES, format=Glossed)


def _conllu(*sentences):
    """CoNLL-U from sentences of words written form/UPOS/head/label, with /lemma if it differs."""
    lines = []
    for sentence in sentences:
        for number, word in enumerate(sentence.split(), 1):
            form, tag, head, label, *lemma = word.split("/")
            row = [number, form, *(lemma or [form]), tag, "_", "_", head, label, "_", "_"]
            lines.append("\t".join(map(str, row)))
        lines.append("")
    return "\n".join(lines) + "\n"


@pytest.fixture(scope="session")
def conllu():
    return _conllu


@pytest.fixture(scope="session")
def corpus(tmp_path_factory):
    """People catch fish and play instruments, and a bass is both."""
    objects = {"catch": "trout salmon bass", "play": "guitar violin trombone", "read": "book poem"}
    sentences = [
        f"we/PRON/2/nsubj {verb}/VERB/0/root a/DET/4/det {noun}/NOUN/2/dobj"
        for verb, nouns in objects.items()
        for noun in nouns.split() * 4
    ]
    path = tmp_path_factory.mktemp("corpus") / "corpus.conllu"
    path.write_text(_conllu(*sentences))
    return path


@pytest.fixture(scope="session")
def contexts(corpus):
    wsd.build(corpus, corpus.with_name("contexts"))
    return corpus.with_name("contexts")


@pytest.fixture(scope="session")
def tagged(tmp_path_factory):
    """A text and its key: a crane that is fed is a bird, and one that is rented is a machine."""
    folder = tmp_path_factory.mktemp("tagged")
    senses = {"feed": "crane%1:05:00::", "rent": "crane%1:06:00::"}
    verbs = list(senses) * 3
    sentences = [f"we/PRON/2/nsubj {verb}/VERB/0/root crane/NOUN/2/obj" for verb in verbs]
    (folder / "text.conllu").write_text(_conllu(*sentences))
    lines = [f"d000.s{number:03}.t001 {senses[verb]}\n" for number, verb in enumerate(verbs)]
    (folder / "key").write_text("".join(lines))
    return folder / "text.conllu", folder / "key"


@pytest.fixture(scope="session")
def trained(tagged):
    wsd.train(*tagged, path := tagged[1].with_name("trained"))
    return path


@pytest.fixture(autouse=True)
def _no_model_named(monkeypatch):
    monkeypatch.delenv("ONTOSIM_WSD_MODEL", raising=False)


@pytest.fixture(scope="session")
def eval_set(shared):
    """The paths of a test set's XML, parses and gold key."""
    endings = ("data.xml", "conllu.xz", "gold.key.txt")
    return lambda name: [shared / f"data/wsd/eval/{name}/{name}.{end}" for end in endings]
