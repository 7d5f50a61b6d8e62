"""Agreement with the scores of WordNet::Similarity, and with human ratings of nouns.

python plugins/ontosim-relatedness/benchmarks/agreement.py ../shared
"""

import argparse
import csv
from pathlib import Path

import numpy as np
from scipy.stats import spearmanr

import ontosim

# Our measure, its parameters, and the column of Perl's scores.
MEASURES = {
    "hirst_st_onge": ("hirst_st_onge", {}, "hso"),
    "random_walk": ("random_walk", {}, None),
    "lesk, classic": ("lesk", {"classic": True}, "lesk"),
    "lesk": ("lesk", {}, None),
    "gloss_vector": ("gloss_vector", {}, "vector_cut"),
    "gloss_vector_pairs": ("gloss_vector_pairs", {}, "vector_pairs_cut"),
    "lsa": ("lsa", {}, None),
}
RATINGS = ("mc30", "rg65", "ws353_sim", "ws353_rel", "simlex999")


def with_perl(similarity, rows, column):
    if column is None:
        return "", ""
    ours = similarity.pairs([row["id1"] for row in rows], [row["id2"] for row in rows])
    perl = np.array([float(row[column]) for row in rows])
    return f"{(ours == perl).mean():.1%}", f"{spearmanr(ours, perl).statistic:.3f}"


def with_people(similarity, path):
    nouns = similarity.within("noun")
    (result,) = ontosim.evaluate(nouns.taxonomy, path, nouns)
    return f"{result.pearson.value:.3f} / {result.spearman.value:.3f} ({result.scored})"


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("shared", type=Path, help="the folder of data and reference values")
    shared = parser.parse_args().shared
    wordnet = ontosim.load(shared / "data/wordnet/nltk_data/corpora/wordnet.zip")
    with (shared / "reference/wordnet/perl_relatedness.tsv").open() as file:
        rows = list(csv.DictReader(file, delimiter="\t"))

    print("Ratings are given as Pearson / Spearman (pairs scored).")
    print("measure", "equal to Perl", "Spearman with Perl", *RATINGS, sep="\t")
    for name, (measure, params, column) in MEASURES.items():
        similarity = ontosim.Similarity(wordnet, measure, **params)
        rated = [with_people(similarity, shared / f"data/wordsim/{each}.tsv") for each in RATINGS]
        print(name, *with_perl(similarity, rows, column), *rated, sep="\t", flush=True)


if __name__ == "__main__":
    main()
