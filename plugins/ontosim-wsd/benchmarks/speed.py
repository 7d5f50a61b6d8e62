"""Time the build, the training and the tagging, in CPU seconds.

python speed.py DATA
"""

import sys
import tempfile
import time
from pathlib import Path

import ontosim_wsd as wsd

TESTS = ("senseval2", "semeval2007", "semeval2013")


def rate(method, documents, **options):
    """Tags a second, counting the time to load WordNet and to prepare the method."""
    start = time.process_time()
    tags = wsd.Tagger(method, **options).tag(documents)
    return f"{len(tags) / (time.process_time() - start):,.0f}"


def main(data):
    stems = [Path(data, "eval", name, name) for name in TESTS]
    documents = [d for s in stems for d in wsd.read(f"{s}.data.xml", parses=f"{s}.conllu.xz")]
    with tempfile.TemporaryDirectory() as folder:
        path, start = Path(folder, "contexts"), time.process_time()
        made = wsd.build(Path(data, "corpus/wikinews-parsed.conllu.xz"), path)
        print(f"build: {made.tokens:,} tokens in {time.process_time() - start:.1f} s")
        print(f"database: {made.entries:,} entries in {path.stat().st_size / 1e6:.0f} MB")
        with wsd.Contexts(path) as contexts:
            print(f"selectors: {rate('selectors', documents, contexts=contexts)} words a second")
            print(f"default: {rate('default', documents)} words a second")
            print(f"with contexts: {rate('default', documents, contexts=contexts)} words a second")
        path, start = Path(folder, "trained"), time.process_time()
        semcor = Path(data, "semcor/semcor-rest")
        learnt = wsd.train(f"{semcor}.data.xml.xz", f"{semcor}.gold.key.txt.xz", path)
        print(f"train: {learnt.examples:,} examples in {time.process_time() - start:.0f} s")
        print(f"model: {path.stat().st_size / 1e6:.0f} MB")
        print(f"syntactic: {rate('syntactic', documents, trained=path)} words a second")
        print(f"trained default: {rate('default', documents, trained=path)} words a second")


if __name__ == "__main__":
    main(*sys.argv[1:])
