"""Agreement with WordNet::Similarity, with human ratings and with Seco's Table 1."""

import csv
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from pytest import approx
from scipy.stats import spearmanr

import ontosim
from ontosim import Similarity

EXAMPLE = Path(__file__).resolve().parents[3] / "examples/seco_table_1.py"


@pytest.fixture(params=["perl_relatedness.tsv", "mc30_senses_perl.tsv"])
def beside_perl(request, shared):
    with (shared / "reference/wordnet" / request.param).open() as file:
        rows = list(csv.DictReader(file, delimiter="\t"))

    def scores(similarity, column):
        ours = similarity.pairs([row["id1"] for row in rows], [row["id2"] for row in rows])
        return ours, np.array([float(row[column]) for row in rows])

    return scores


def test_hirst_st_onge_equals_perl(beside_perl, wordnet):
    ours, perl = beside_perl(Similarity(wordnet, "hirst_st_onge"), "hso")
    assert (ours == perl).mean() >= 0.99


def test_classic_lesk_agrees_with_perl(beside_perl, full_wordnet):
    ours, perl = beside_perl(Similarity(full_wordnet, "lesk", classic=True), "lesk")
    assert spearmanr(ours, perl).statistic >= 0.99
    assert (ours == perl).mean() >= 0.8


@pytest.mark.parametrize("name", ["vector", "vector_pairs"])
def test_gloss_vectors_rank_much_as_perl_does(beside_perl, full_wordnet, name):
    ours, perl = beside_perl(Similarity(full_wordnet, f"gloss_{name}"), f"{name}_cut")
    assert spearmanr(ours, perl).statistic >= 0.7


@pytest.mark.parametrize(
    ("measure", "least"),
    [("lesk", 0.70), ("lsa", 0.72), ("gloss_vector", 0.67), ("hirst_st_onge", 0.66)],
)
def test_the_defaults_agree_with_people(full_wordnet, measure, least):
    (result,) = ontosim.evaluate(full_wordnet.within("noun"), "mc30", measure)
    assert result.scored == 30
    assert result.pearson.value >= least


@pytest.mark.parametrize("measure", ["lesk", "gloss_vector", "gloss_vector_pairs", "lsa"])
def test_parts_of_speech_are_crossed(full_wordnet, measure):
    near, far = Similarity(full_wordnet, measure).pairs(
        ["food.n.01"] * 2, ["eat.v.01", "sail.v.01"]
    )
    assert near > far


def example(folder, *arguments, **environment):
    """The outcome, and each row's figures by its name."""
    environment = os.environ | {"NLTK_DATA": str(folder), "HOME": str(folder)} | environment
    command = [sys.executable, EXAMPLE, *arguments]
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    lines = done.stdout.split("\n\n")[1].splitlines()[1:] if done.stdout else []
    return done, {line[:22].strip(): line[22:].split(maxsplit=1) for line in lines}


def test_the_example_fills_all_eleven_rows(shared, tmp_path):
    data = shared / "data/wordnet/nltk_data"
    done, rows = example(tmp_path, data / "corpora/wordnet.zip")
    assert "WordNet 2.0; ours is 3.0" in done.stdout
    assert example(tmp_path, NLTK_DATA=str(data))[1] == rows

    paper = (shared / "papers/seco-2004-intrinsic-ic.txt").read_text()
    table = [line.split("\t") for line in paper.splitlines() if "\t" in line][1:]
    assert len(table) == 11
    assert [(name, row[0]) for name, row in rows.items()] == [
        (name, figure.replace(",", ".")) for name, figure in table
    ]

    ours = {name: float(row[1]) for name, row in rows.items()}
    assert [ours[name] for name in ours if "*" in name] == [0.803, 0.836, 0.882]
    assert ours["Leacock Chodorow"] == 0.779
    assert ours["Wu and Palmer"] >= 0.735
    assert ours["Banerjee and Pedersen"] == approx(0.356, abs=0.01)
    assert all(ours[name] == approx(float(rows[name][0]), abs=0.08) for name in rows)


def test_the_example_says_what_is_missing(tmp_path):
    done, rows = example(tmp_path, "wordnet")
    assert [name for name in rows if rows[name][1] == "needs glosses"] == [
        "Banerjee and Pedersen",
        "LSA",
    ]
    assert "ontosim download wordnet" in done.stdout

    done, rows = example(tmp_path, ONTOSIM_PLUGINS="")
    assert [row[1] for row in rows.values()].count("needs the plugin") == 3
    assert (done.returncode, len(rows)) == (0, 11)

    done, _ = example(tmp_path, "absent.zip")
    assert done.returncode != 0
    assert done.stderr.startswith("absent.zip: there is no such file")
