"""Pairs scored per CPU second by one worker, and the cost of the first score.

OMP_NUM_THREADS=1 python plugins/ontosim-relatedness/benchmarks/speed.py ../shared
"""

import argparse
import csv
import os
import random
import statistics
import tempfile
import time
from pathlib import Path

import ontosim

MEASURES = {
    "hirst_st_onge": ("hirst_st_onge", {}),
    "random_walk": ("random_walk", {}),
    "lesk, classic": ("lesk", {"classic": True}),
    **{name: (name, {}) for name in ("lesk", "gloss_vector", "gloss_vector_pairs", "lsa")},
}
SIDE = 500


def seconds(work, repeats=1):
    """The median CPU time."""
    times = []
    for _ in range(repeats):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return statistics.median(times)


def figures(wordnet, go, left, right, measure, params):
    def first_score():
        ontosim.Similarity(wordnet, measure, **params)(left[0], right[0])

    def rate_of_matrix(taxonomy):
        similarity = ontosim.Similarity(taxonomy, measure, **params)
        ids = random.Random(0).sample(list(taxonomy), SIDE)
        similarity(ids[0], ids[1])
        return SIDE**2 / seconds(lambda: similarity.matrix(ids, workers=1), 3)

    with tempfile.TemporaryDirectory() as empty:
        os.environ["ONTOSIM_CACHE"] = empty
        cold, cached = seconds(first_score), seconds(first_score, 3)
        similarity = ontosim.Similarity(wordnet, measure, **params)
        rates = [
            len(left) / seconds(lambda: similarity.pairs(left, right, workers=1), 5),
            len(left) / seconds(lambda: list(map(similarity, left, right)), 3),
            rate_of_matrix(wordnet),
            rate_of_matrix(go),
        ]
    return [*(f"{float(f'{rate:.2g}'):,.0f}" for rate in rates), f"{cold:.1f} s", f"{cached:.2f} s"]


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("shared", type=Path, help="the folder of data and reference values")
    shared = parser.parse_args().shared
    wordnet = ontosim.load(shared / "data/wordnet/nltk_data/corpora/wordnet.zip")
    go = ontosim.load(shared / "data/go/go-basic-2026-03-25.obo.gz", namespace="BP")
    with (shared / "reference/wordnet/perl_relatedness.tsv").open() as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    left, right = ([row[side] for row in rows] for side in ("name1", "name2"))

    print("measure\tlist\tone by one\tWordNet matrix\tGO matrix\tfirst score\tonce cached")
    for name, setting in MEASURES.items():
        print(name, *figures(wordnet, go, left, right, *setting), sep="\t", flush=True)


if __name__ == "__main__":
    main()
