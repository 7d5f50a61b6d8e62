import pytest

import ontosim
import ontosim_wsd as wsd

GLOSSES = {
    "pine.n.01": "longing",
    "pine.n.02": "an evergreen tree",
    "sapling.n.01": "a young tree",
    "tree.n.01": "a plant",
    "longing.n.01": "a wish",
    "grow.v.01": "to become a tree",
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
def eval_set(shared):
    """The paths of a test set's XML, parses and gold key."""
    endings = ("data.xml", "conllu.xz", "gold.key.txt")
    return lambda name: [shared / f"data/wsd/eval/{name}/{name}.{end}" for end in endings]
