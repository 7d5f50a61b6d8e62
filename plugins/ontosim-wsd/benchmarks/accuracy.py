"""Print the table of docs/wsd.md.

    python accuracy.py DATA WORDNET CONTEXTS TRAINED [ROW...]

DATA holds eval/ and corpus/, and WORDNET is a WordNet 3.0 with glosses.
"""

import sys
from pathlib import Path
from typing import NamedTuple

import ontosim_wsd as wsd

TESTS = ("senseval2", "semeval2007", "semeval2013")


class TestSet(NamedTuple):
    documents: list
    gold: dict


def load(data, names):
    """Several sets as one. Their ids overlap, so each gets its set's name."""
    documents, gold = [], {}
    for name in names:
        stem = Path(data, "eval", name, name)
        gold |= {(name, id): keys for id, keys in wsd.read_key(f"{stem}.gold.key.txt").items()}
        documents += [(name, d) for d in wsd.read(f"{stem}.data.xml", parses=f"{stem}.conllu.xz")]
    return TestSet(documents, gold)


def run(tagger, test):
    return {(name, tag.token.id): tag for name, d in test.documents for tag in tagger.tag(d)}


def cell(tags, gold, pos):
    found = wsd.score({id: [tag.sense.key] for id, tag in tags.items()}, gold)[pos]
    return f"{found.f1:.1f} ({found.low:.1f}-{found.high:.1f})"


def fell_back(tags):
    ambiguous = [tag.fell_back for tag in tags if tag.support]
    return f"{sum(ambiguous) / len(ambiguous):.0%}"


def rows(data, wordnet, contexts, trained):
    """Each row's method and options."""
    glosses, database, model = {"wordnet": wordnet}, {"contexts": contexts}, {"trained": trained}
    options = {name: glosses if "glosses" in m.needs else {} for name, m in wsd.METHODS.items()}
    options["selectors"] = options["verb_object"] = database
    options["syntactic"] = options["stetina"] = model
    options["yarowsky"] = {"corpus": Path(data, "corpus/wikinews-parsed.conllu.xz")}
    return {
        "default": ("default", {}),
        "default+contexts": ("default", database),
        "default+glosses": ("default", glosses),
        "default+contexts+glosses": ("default", database | glosses),
        "default+trained": ("default", model),
        "default+trained+contexts": ("default", model | database),
        "default+all": ("default", model | database | glosses),
    } | {name: (name, chosen) for name, chosen in options.items()}


def main(data, wordnet, contexts, trained, *wanted):
    tests, press = load(data, TESTS), load(data, ["semcor-press"])
    print("| method | nouns | all words | fell back: nouns, all | press nouns |")
    print("| --- | --- | --- | --- | --- |")
    for row, (method, options) in rows(data, wordnet, contexts, trained).items():
        if wanted and row not in wanted:
            continue
        tagger = wsd.Tagger(method, **options)
        tags = run(tagger, tests)
        nouns = [tag for tag in tags.values() if tag.token.pos == "noun"]
        ambiguous = {
            id: tag
            for id, tag in run(tagger, press).items()
            if tag.support and tag.token.pos == "noun" and not tag.token.is_name
        }
        cells = [
            row,
            cell(tags, tests.gold, "noun"),
            cell(tags, tests.gold, "all"),
            f"{fell_back(nouns)}, {fell_back(tags.values())}",
            cell(ambiguous, {id: press.gold[id] for id in ambiguous}, "noun"),
        ]
        print("|", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
