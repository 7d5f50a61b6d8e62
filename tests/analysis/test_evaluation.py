from math import atanh, sqrt, tanh

import pytest
from pytest import approx
from scipy import stats
from sklearn.metrics import roc_auc_score

import ontosim
from ontosim import OntosimError


def test_correlations_and_their_intervals(wordnet):
    evaluation = ontosim.evaluate(wordnet, "mc30", ["lin", "path_distance"], ic=["seco", "zhou"])
    assert [(r.measure, r.ic) for r in evaluation][:2] == [("lin", "seco"), ("lin", "zhou")]
    lin, ratings = evaluation["lin"], evaluation.ratings.values
    theirs = stats.pearsonr(lin.scores, ratings)
    assert lin.pearson == approx((theirs.statistic, *theirs.confidence_interval()))
    rho = stats.spearmanr(lin.scores, ratings).statistic
    assert lin.spearman[:2] == approx(
        (rho, tanh(atanh(rho) - 1.959964 * sqrt((1 + rho**2 / 2) / 27)))
    )
    assert evaluation["path_distance"].pearson.value < 0


def test_yes_or_no_labels_and_pairs_that_cannot_be_scored(animals, write, run):
    text = "dog,cat,yes\nbat,owl,yes\ndog,owl,no\nbat,cat,no\nowl,flier,no\ndog,unicorn,yes\n"
    path = write("x.csv", text)
    lin, distance = ontosim.evaluate(animals, path, ["lin", "jiang_conrath_distance"])
    assert lin.auc.value == approx(roc_auc_score([1, 1, 0, 0, 0], lin.scores[:5]))
    assert distance.auc.value == approx(roc_auc_score([1, 1, 0, 0, 0], -distance.scores[:5]))
    assert (lin.unscored, lin.coverage) == ((("dog", "unicorn"),), 5 / 6)
    assert (
        "Not scored (1 of 6): dog / qqq"
        in run("evaluate", "wordnet", write("y.csv", text.replace("unicorn", "qqq")))[2]
    )


def test_entities(animals):
    sets = {"p": ["dog"], "q": ["cat", "dog"], "r": ["owl"]}
    ratings = [("p", "q", 3), ("p", "r", 1), ("q", "q", 4)]
    assert ontosim.evaluate(animals, ratings, "lin", annotations=sets)[0].spearman.value == 1
    with pytest.raises(OntosimError, match="No pair"):
        ontosim.evaluate(animals, ratings)


def test_words_that_all_end_in_their_part_of_speech(wordnet, write):
    text = "book-v reserve-v 45\nbook-n reserve-n 9\nhappy-j glad-j 40\nsun-n shine-v 38\n"
    tagged = [("book#v", "reserve#v"), ("book#n", "reserve#n"), ("happy#a", "glad#a")]
    similarity = ontosim.Similarity(wordnet, "lexical").over(ontosim.words(wordnet))
    scores = ontosim.evaluate(wordnet, write("men.txt", text), "lexical")["lexical"].scores
    assert list(scores) == [similarity(*pair) for pair in [*tagged, ("sun#n", "shine#v")]]
