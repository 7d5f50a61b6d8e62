import random
from math import atanh, isnan, sqrt, tanh

import numpy as np
import pandas
import pytest
from pytest import approx
from scipy import stats
from scipy.cluster import hierarchy
from sklearn.cluster import AgglomerativeClustering
from sklearn.metrics import roc_auc_score

import ontosim
from ontosim import OntosimError, Similarity
from ontosim.testing import random_records, taxonomy_of

DEATH, PROGRAMMED, REPAIR, NUCLEUS = "GO:0006915", "GO:0012501", "GO:0006281", "GO:0005634"


class TestEvaluation:
    def test_correlations_and_their_intervals(self, wordnet):
        evaluation = ontosim.evaluate(
            wordnet, "mc30", ["lin", "path_distance"], ic=["seco", "zhou"]
        )
        assert [(r.measure, r.ic) for r in evaluation][:2] == [("lin", "seco"), ("lin", "zhou")]
        lin, ratings = evaluation["lin"], evaluation.ratings.values
        theirs = stats.pearsonr(lin.scores, ratings)
        assert lin.pearson == approx((theirs.statistic, *theirs.confidence_interval()))
        rho = stats.spearmanr(lin.scores, ratings).statistic
        assert lin.spearman[:2] == approx(
            (rho, tanh(atanh(rho) - 1.959964 * sqrt((1 + rho**2 / 2) / 27)))
        )
        assert evaluation["path_distance"].pearson.value < 0

    def test_yes_or_no_labels_and_pairs_that_cannot_be_scored(self, animals, write, run):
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

    def test_entities(self, animals):
        sets = {"p": ["dog"], "q": ["cat", "dog"], "r": ["owl"]}
        ratings = [("p", "q", 3), ("p", "r", 1), ("q", "q", 4)]
        assert ontosim.evaluate(animals, ratings, "lin", annotations=sets)[0].spearman.value == 1
        with pytest.raises(OntosimError, match="No pair"):
            ontosim.evaluate(animals, ratings)


class TestClustering:
    @pytest.mark.parametrize("measure", ["lin", "resnik", "path_distance", "tversky"])
    def test_distances_suit_scipy_and_scikit_learn(self, go, measure):
        matrix = Similarity(go, measure).matrix([DEATH, NUCLEUS, PROGRAMMED, REPAIR])
        tree = hierarchy.linkage(matrix.distances(condensed=True), "average")
        model = AgglomerativeClustering(3, metric="precomputed", linkage="average")
        for labels in (
            hierarchy.fcluster(tree, 3, "maxclust"),
            model.fit_predict(matrix.distances()),
            ontosim.cluster(matrix, k=3).labels,
        ):
            assert labels[0] == labels[2]
            assert len(set(labels)) == 3

    def test_the_order_of_the_request_does_not_matter(self, go):
        ids, similarity = list(go.descendants(DEATH)), Similarity(go, "path")
        groups = [
            {
                frozenset(group)
                for group in ontosim.cluster(
                    similarity.matrix(order), threshold=0.3
                ).groups.values()
            }
            for order in (ids, ids[::-1])
        ]
        assert groups[0] == groups[1]

    def test_odd_matrices(self, animals):
        similarity = Similarity(animals)
        assert ontosim.cluster(similarity.matrix(["dog"])).groups == {1: ["dog"]}
        for matrix, message in (
            (similarity.matrix([]), "nothing to cluster"),
            (similarity.matrix(["dog"], ["cat"]), "same ids"),
            (similarity.matrix(["dog", "?"], missing="nan"), r"no scores for \?\."),
        ):
            with pytest.raises(OntosimError, match=message):
                ontosim.cluster(matrix)

    def test_the_command_keeps_genes_with_no_concept(self, run, write):
        genes = write("a.tsv", f"p\t{DEATH}\nq\t{PROGRAMMED}\nr\t{REPAIR}\ns\t{NUCLEUS}\n")
        out = run("cluster", "go", write("g.txt", "r\ns\np\nq\n"), "-a", genes, "-n", "BP")[1]
        assert [line[-1] for line in out.splitlines()[1:]] == ["2", "0", "1", "1"]


TOOLS = {
    "plain": ("", "{id}\t{p}"),
    "goatools": ("# GO\tNS\tname\tp_uncorrected\tp_fdr_bh", "..{id}\tBP\tx\t0\t{p}"),
    "gseapy": ("Gene_set\tTerm\tP-value\tAdjusted P-value", "GO\tx ({id})\t0\t{p}"),
    "gprofiler": ("source,term_name,term_id,adjusted_p_value", 'GO:BP,"cell death",{id},{p}'),
    "clusterprofiler": ("ID\tDescription\tpvalue\tp.adjust", "{id}\t{id}\tx\t0\t{p}"),
    "clusterprofiler in German": ('"";"ID";"p.adjust"', '"{id}";"{id}";{comma}'),
}


class TestReduction:
    @pytest.mark.parametrize("tool", TOOLS)
    def test_the_outputs_of_enrichment_tools(self, go, write, tool):
        header, row = TOOLS[tool]
        given = {DEATH: "0.01", PROGRAMMED: "0", REPAIR: "1e-3"}
        rows = [row.format(id=id, p=p, comma=p.replace(".", ",")) for id, p in given.items()]
        reduction = ontosim.reduce(go, write("x.txt", "\n".join([header, *rows])))
        found = [[(m.id, m.p_value) for m in group.members] for group in reduction.groups]
        assert found == [[(PROGRAMMED, 0), (DEATH, 0.01)], [(REPAIR, 0.001)]]

    def test_without_p_values_the_most_informative_term_leads(self, go):
        assert ontosim.reduce(go, [PROGRAMMED, DEATH]).representatives == [DEATH]
        assert ontosim.reduce(go, {DEATH: None, PROGRAMMED: 1}).representatives == [PROGRAMMED]

    def test_every_row_and_column_comes_out(self, go):
        terms = [DEATH, "KEGG:04210", NUCLEUS, "go:0006915", "GO:0000005"]
        frame = pandas.DataFrame(
            {"native": terms, "p_value": [0.2, 0.1, 0.3, 0.01, 1], "score": [*"abcde"]}
        )
        table = ontosim.reduce(go, frame, k=1).to_pandas()
        assert table["input score"].tolist() == [*"adcbe"]
        assert table["group"].tolist() == [1, 1, 2, 0, 0]
        assert table["note"].tolist()[:2] == ["representative", "duplicate"]
        assert "obsolete" in table["note"].iloc[-1]
        assert isnan(table["score"].iloc[-1])

    @pytest.mark.parametrize(
        ("terms", "message"),
        [([], "no term to reduce"), (["X:1"], "'X:1' is not in"), ({DEATH: 3}, "between 0 and 1")],
    )
    def test_bad_input(self, go, terms, message):
        with pytest.raises(OntosimError, match=message):
            ontosim.reduce(go, terms)


@pytest.fixture(scope="module")
def world():
    """Entities with very different numbers of concepts."""
    taxonomy, rng = taxonomy_of(random_records(7, 150, roots=1, cycles=0)), random.Random(0)
    sets = {f"e{n}": rng.sample(list(taxonomy), rng.choice([2, 3, 20])) for n in range(240)}
    return Similarity(taxonomy, "resnik").over(sets), sets


def assert_uniform(p_values):
    assert stats.kstest(p_values, "uniform").pvalue > 0.01


class TestSignificance:
    def test_search_p_values_are_uniform_under_the_null(self, world):
        (similarity, sets), rng = world, random.Random(1)
        pool = sorted({id for ids in sets.values() for id in ids})
        p_values = []
        for seed in range(150):
            found = ontosim.significance(
                similarity, rng.sample(pool, 4), None, samples=200, seed=seed
            )
            p_values.append(next(match.p_value for match in found if match.id == f"e{seed}"))
        assert_uniform(p_values)

    def test_a_true_match_stands_out_and_a_seed_repeats(self, world):
        similarity, sets = world
        name = next(name for name, ids in sets.items() if len(ids) == 3)
        found = ontosim.significance(similarity, sets[name], None, samples=999)
        assert (found[0].id, found[0].p_value) == (name, 1 / 1000)
        assert found[:10] == ontosim.significance(similarity, sets[name], samples=999, workers=1)
        adjusted = stats.false_discovery_control([match.p_value for match in found])
        assert [match.adjusted_p_value for match in found] == approx(adjusted)

    def test_coherence_is_uniform_even_for_sets_of_well_studied_entities(self, world):
        (similarity, sets), rng = world, random.Random(2)
        studied = [name for name, ids in sets.items() if len(ids) == 20]
        found = ontosim.coherence(
            similarity, {n: rng.sample(studied, 5) for n in range(200)}, samples=300
        )
        assert_uniform([result.p_value for result in found])

    def test_a_real_pathway_is_coherent(self, yeast, run, write):
        genes, similarity = (
            ["CLN1", "CLN2", "CLN3", "CLB1", "CLB2", "CDC28"],
            Similarity(yeast.taxonomy).over(yeast),
        )
        (result,) = ontosim.coherence(similarity, genes, correction="bonferroni")
        assert result.score == approx(
            np.asarray(similarity.matrix(genes))[np.triu_indices(6, 1)].mean()
        )
        assert result.p_value == result.adjusted_p_value == 1 / 1001
        out = run("coherence", "go", write("g.txt", "\n".join(genes)), "-a", "yeast", "-n", "BP")[1]
        assert out.endswith(f"\t{result.p_value}\n")
        with pytest.raises(OntosimError, match="at least two"):
            ontosim.coherence(similarity, ["CLN1", "cln1"])
