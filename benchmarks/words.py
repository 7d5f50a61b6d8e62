"""Each measure and IC against human ratings of noun pairs: a table of docs/choosing.md."""

import csv
from collections.abc import Iterator

import ontosim
from harness import SHARED, print_table

SETS = {
    "MC-30": "mc30",
    "RG-65": "rg65",
    "SimLex nouns": "simlex999",
    "WordSim similarity": "ws353_sim",
}
WITH_IC = (
    "resnik",
    "lin",
    "jiang_conrath",
    "faith",
    "pirro_seco",
    "sim_gic",
    "wpath",
    "zhou_hybrid",
)
WITHOUT = ("path", "leacock_chodorow", "wu_palmer", "li", "wang", "jaccard")


def noun_pairs(name: str) -> list[tuple[str, str, str]]:
    with open(SHARED / f"data/wordsim/{name}.tsv") as file:
        rows = csv.DictReader(file, delimiter="\t")
        return [(row["word1"], row["word2"], row["score"]) for row in rows if row["pos"] in "n-"]


def rows() -> Iterator[list[str]]:
    nouns = ontosim.load("wordnet", namespace="noun")
    runs = [(WITH_IC, ["seco", "sanchez", "corpus"]), (WITHOUT, ["seco"])]
    for measures, ic in runs:
        by_set = [
            ontosim.evaluate(nouns, noun_pairs(name), measures, ic=ic) for name in SETS.values()
        ]
        for results in zip(*by_set, strict=True):
            figures = [f"{r.pearson.value:.3f} / {r.spearman.value:.3f}" for r in results]
            yield [f"`{results[0].measure}`", results[0].ic * (measures is WITH_IC), *figures]
    yield ["pairs scored", "", *(f"{r.scored} of {len(r.scores)}" for r in results)]


if __name__ == "__main__":
    print_table(["measure", "IC", *SETS], rows())
