import tarfile

import pytest

import ontosim
from ontosim import FileError, OntosimError, Similarity, UnknownIdError


def entry(id, word, *senses, pos="n", forms=""):
    lemma = f'<Lemma writtenForm="{word}" partOfSpeech="{pos}"/>'
    listed = "".join(f"<Sense {sense}/>" for sense in senses)
    return f'<LexicalEntry id="{id}">{lemma}{forms}{listed}</LexicalEntry>'


def synset(id, ili="", parent="", more=""):
    link = f'<SynsetRelation relType="hypernym" target="{parent}"/>' if parent else ""
    return f'<Synset id="{id}" ili="{ili}" partOfSpeech="n" {more}>{link}</Synset>'


def lexicon(id, *parts, language=None, tag="Lexicon"):
    return f'<{tag} id="{id}" language="{language or id}" version="1">{"".join(parts)}</{tag}>'


def simple(id, words, *parts):
    """A lexicon whose words each have one sense, in the synset of that number."""
    entries = [
        entry(f"{id}-{word}", word, f'id="{id}-s{number}" synset="{id}-{number}"')
        for word, number in words.items()
    ]
    return lexicon(id, *parts, *entries)


ENGLISH = simple(
    "en",
    {"entity": 1, "animal": 2, "dog": 3, "cat": 4, "chat": 5},
    *(
        synset(f"en-{number}", f"i{number}", parent and f"en-{parent}")
        for number, parent in {1: "", 2: 1, 3: 2, 4: 2, 5: 1}.items()
    ),
)
FRENCH = simple(
    "fr",
    {"chien": 3, "chat": 4, "chez": 9},
    '<Requires id="en" version="1"/>',
    *(synset(f"fr-{number}", f"i{number}") for number in (3, 4, 9)),
)


@pytest.fixture
def load(write):
    def load(*files, **options):
        texts = [f"<LexicalResource>{file}</LexicalResource>" for file in files]
        return ontosim.load([write(f"{at}.xml", text) for at, text in enumerate(texts)], **options)

    return load


def steps(taxonomy):
    return Similarity(taxonomy, "path_distance").over(ontosim.words(taxonomy))


@pytest.mark.parametrize("files", [(FRENCH, ENGLISH), (ENGLISH, FRENCH), (ENGLISH + FRENCH,)])
def test_a_lexicon_borrows_its_hierarchy_and_keeps_its_words_apart(load, files):
    french = load(*files)
    between = steps(french)
    assert between("chien", "chat") == between("chien@fr", "cat@en") == 2
    assert (between("chat", "cat@en"), between("chat", "chat@en")) == (0, 3)
    assert list(ontosim.words(french)) == ["chat", "chien"]
    assert french.resolve("fr-3") == french.resolve("chien.n.01") == "dog.n.01"
    assert (french.label("en-3"), french.label("en-2"), french.language) == (
        "chien",
        "animal",
        "fr",
    )
    assert french.info()["dropped"] == {"synsets of fr with no match, and so no edges": 1}
    with pytest.raises(UnknownIdError, match="dog@en"):
        between("dog", "chat")


def test_the_language_can_be_chosen(load):
    assert steps(load(FRENCH, ENGLISH, language="EN"))("chat", "chat@fr") == 3
    with pytest.raises(OntosimError, match="Choose from: en, fr"):
        load(FRENCH, ENGLISH, language="de")


def test_english_endings_and_stop_words_apply_only_to_english(load):
    german = simple("de", {"Ei": 3, "Will": 4}, synset("de-3", "i3"), synset("de-4", "i4"))
    taxonomy = load(german, ENGLISH)
    assert "eis" not in ontosim.words(taxonomy)
    assert ontosim.count_words(["Will"], taxonomy)["de-4"] == 1


def test_a_missing_base_is_named(load):
    with pytest.raises(FileError, match="fr has no hierarchy, and borrows that of en"):
        load(FRENCH)
    with pytest.raises(FileError, match="more extends en"):
        load(lexicon("more", '<Extends id="en" version="1"/>', tag="LexiconExtension"))


def test_a_second_hierarchy_adds_concepts_but_moves_none(load):
    upside_down = simple(
        "es",
        {"animal": 2, "perro": 3, "galgo": 7},
        synset("es-2", "i2", "es-3"),
        synset("es-3", "i3"),
        synset("es-7", "", "es-3"),
    )
    taxonomy = load(ENGLISH, upside_down, language="es")
    assert steps(taxonomy)("galgo", "animal") == 2
    assert taxonomy.info()["cycles"] == 0


def test_senses_may_name_the_synsets_of_another_lexicon(load):
    swedish = lexicon("sv", entry("sv-hund", "hund", 'id="sv-s" synset="en-3"'))
    assert ontosim.words(load(ENGLISH + swedish))["hund"] == ("dog.n.01",)


def test_an_extension_adds_to_its_base(load):
    extension = lexicon(
        "more",
        '<Extends ref="en" version="1"/>',
        '<ExternalLexicalEntry id="en-dog"><Form writtenForm="dogz"/>',
        '<ExternalSense id="en-s3"><Count>7</Count>',
        '<SenseRelation relType="antonym" target="en-s4"/></ExternalSense>',
        '<Sense id="more-s1" synset="more-1"/></ExternalLexicalEntry>',
        entry("more-hound", "hound", 'id="more-s2" synset="en-3"'),
        '<ExternalSynset id="en-4"><Definition>it purrs</Definition>',
        '<SynsetRelation relType="hypernym" target="more-1"/></ExternalSynset>',
        synset("more-1", "", "en-1"),
        language="en",
        tag="LexiconExtension",
    )
    taxonomy = load(extension, ENGLISH)
    senses = [(sense.concept, sense.frequency) for sense in taxonomy.senses("dogz")]
    assert senses == [("dog.n.01", 7), ("dog.n.02", 0)]
    assert taxonomy.resolve("hound") == taxonomy.resolve("en-3") == "dog.n.01"
    assert taxonomy.parents("cat") == ("animal.n.01", "dog.n.02")
    assert taxonomy.related("dog.n.01", "antonym") == ("cat.n.01",)
    assert taxonomy.definition("cat") == "it purrs"


def test_the_attribute_n_orders_senses_across_entries(load):
    taxonomy = load(
        lexicon(
            "en",
            entry("a", "bass", 'id="s1" synset="1" n="3"', 'id="s2" synset="2" n="2"'),
            entry("b", "Bass", 'id="s3" synset="3" n="1"'),
            synset("1"),
            synset("2", parent="1"),
            synset("3", parent="1"),
        )
    )
    assert [taxonomy.resolve(id) for id in "321"] == ["bass.n.01", "bass.n.02", "bass.n.03"]


@pytest.mark.parametrize(
    ("word", "attributes", "key"),
    [
        ("'s Gravenhage", 'id="oewn--apos-s_gravenhage__1.15.00.."', "'s_gravenhage%1:15:00::"),
        ("'hood", 'id="oewn--ap-hood__1.15.00.."', "'hood%1:15:00::"),
        ("ex-wife", 'id="oewn-ex--wife__1.18.00.."', "ex-wife%1:18:00::"),
        ("an-ex-wife", 'id="oewn-an-ex-wife__1.18.00.."', "an-ex-wife%1:18:00::"),
        ("shoot-'em-up", 'id="oewn-shoot--ap-em-up__1.10.00.."', "shoot-'em-up%1:10:00::"),
        ("24/7", 'id="oewn-24-sol-7__1.28.00.."', "24/7%1:28:00::"),
        ("ok", 'id="oewn-ok__5.00.00.all-sp-right.00"', "ok%5:00:00:all_right:00"),
        ("car", 'id="omw-en-car-02958343-n" dc:identifier="car%1:06:00::"', "car%1:06:00::"),
    ],
)
def test_sense_keys_of_every_edition(load, word, attributes, key):
    parts = entry("e", word, f'{attributes} synset="2"'), synset("1"), synset("2", parent="1")
    taxonomy = load(lexicon("oewn", *parts, language="en"))
    assert taxonomy.resolve(key) == taxonomy.resolve("2")


def test_the_archives_of_the_open_multilingual_wordnet(write, tmp_path):
    for name, text in {"omw-fr": FRENCH, "omw-en": ENGLISH}.items():
        with tarfile.open(tmp_path / f"{name}.tar.xz", "w:xz") as archive:
            archive.add(write("LICENSE", "free"), f"{name}/LICENSE")
            archive.add(
                write("x", f"<LexicalResource>{text}</LexicalResource>"), f"{name}/{name}.xml"
            )
    taxonomy = ontosim.load([tmp_path / "omw-fr.tar.xz", tmp_path / "omw-en.tar.xz"])
    assert steps(taxonomy)("chien", "chat") == 2


def test_the_shared_cases(shared):
    folder = shared / "inputs/hierarchies"
    both = ontosim.load([folder / "borrowed_hierarchy.xml", folder / "english.xml"])
    distances = Similarity(both, "path_distance").pairs(
        ["fr-3", "fr-3", "fr-4"], ["fr-4", "en-3", "en-6"]
    )
    assert distances.tolist() == [2, 0, 4]
