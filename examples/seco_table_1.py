"""Table 1 of Seco, Veale and Hayes (2004): how eleven measures agree with people on MC-30.

    python examples/seco_table_1.py [WORDNET]

Two rows need glosses, which the embedded WordNet lacks. They come from WORDNET, a database folder
or zip, or else from NLTK's data. Three rows need the package ontosim-relatedness.
"""

import argparse

import ontosim

# The paper's name and figure, then our measure and its settings. A star marks the paper's own IC.
ROWS = [
    ("Leacock Chodorow", 0.82, "leacock_chodorow", {}),
    ("Hirst St. Onge", 0.68, "hirst_st_onge", {}),
    ("Banerjee and Pedersen", 0.37, "lesk", {"classic": True}),
    ("Wu and Palmer", 0.74, "wu_palmer", {}),
    ("LSA", 0.72, "lsa", {}),
    ("Resnik", 0.77, "resnik", {"ic": "corpus"}),
    ("Lin", 0.80, "lin", {"ic": "corpus"}),
    ("Jiang and Conrath", -0.81, "jiang_conrath_distance", {"ic": "corpus"}),
    ("Resnik*", 0.77, "resnik", {"ic": "seco"}),
    ("Lin*", 0.81, "lin", {"ic": "seco"}),
    ("Jiang and Conrath*", 0.84, "jiang_conrath", {"ic": "seco"}),
]
REMEDIES = {
    "needs the plugin": "in a clone of ontosim, run: pip install plugins/ontosim-relatedness",
    "needs glosses": "run 'ontosim download wordnet', and give the file it names as the argument.",
}


def nouns_with_glosses(source):
    """The nouns of the full WordNet, or None if none was given and NLTK has none."""
    try:
        return ontosim.load(source or "nltk:wordnet", namespace="noun")
    except ontosim.OntosimError as error:
        if source:
            raise SystemExit(error) from None
        return None


def correlation(measure, settings, embedded, full):
    """Pearson's r as text, or what is missing."""
    declared = ontosim.available("measure").get(measure)
    if declared is None:
        return "needs the plugin"
    nouns = full if "definitions" in declared.needs else embedded
    if nouns is None or ("definitions" in declared.needs and not nouns.has_definitions):
        return "needs glosses"
    (result,) = ontosim.evaluate(nouns, "mc30", measure, **settings)
    return f"{result.pearson.value:6.3f}"


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("wordnet", nargs="?", help="the full WordNet: a database folder or zip")
    full = nouns_with_glosses(parser.parse_args().wordnet)
    embedded = ontosim.load("wordnet", namespace="noun")

    print("Pearson correlation with the 30 ratings of Miller and Charles, by best noun senses.")
    print(f"The paper used WordNet 2.0; ours is {embedded.release}. Nothing is tuned to match it.")
    if full is not None:
        print(f"Glosses are from {full.title}.")
    print(f"\n{'':22}{'paper':>6}  {'ours':>6}")
    cells = []
    for name, published, measure, settings in ROWS:
        cells.append(correlation(measure, settings, embedded, full))
        print(f"{name:22}{published:6.2f}  {cells[-1]}", flush=True)

    print(
        "\n* With the paper's intrinsic IC. The three rows above those use WordNet's sense counts."
    )
    print("Jiang and Conrath without a star is a distance, so it correlates negatively.")
    print("The paper's LSA was a web service trained on other text; ours learns from the glosses.")
    for gap, remedy in REMEDIES.items():
        if gap in cells:
            print(f"Where a row {gap}: {remedy}")


if __name__ == "__main__":
    main()
