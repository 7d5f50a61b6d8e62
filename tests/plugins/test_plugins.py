import os
import subprocess
import sys
from types import SimpleNamespace

import numpy as np
import pandas
import pytest

import ontosim
from ontosim import PluginError, Similarity
from ontosim.testing import check_backend, check_combiner, check_ic_provider, check_measure


@pytest.fixture
def offer():
    plugins = []

    def offer(name, **lists):
        hooks = {f"ontosim_{hook}": ontosim.hookimpl(lambda x=x: x) for hook, x in lists.items()}
        plugins.append(type(name, (), {k: staticmethod(v) for k, v in hooks.items()}))
        ontosim.register(plugins[-1], name)

    yield offer
    for plugin in plugins:
        ontosim.unregister(plugin)


@ontosim.measure(range=(0, 3))
def gap(p, *, scale=1.0):
    return scale * abs(p.a.depth - p.b.depth) / p.a.max_depth


@ontosim.measure(pairwise=True)
def shared_letters(taxonomy, a, b):
    return len(set(taxonomy.label(a)) & set(taxonomy.label(b)))


@ontosim.combiner()
def median(s):
    return s.each(lambda pair: np.median(pair.scores))


def test_functions_work_with_no_packaging(animals):
    assert Similarity(animals, gap, scale=3)("dog", "mammal") == 1.5
    assert Similarity(animals, lambda p: p.a.depth).matrix(
        ["dog"], ["cat", "owl"]
    ).values.tolist() == [[2, 2]]
    letters = Similarity(animals, shared_letters)
    assert letters.nearest("cat", 1) == [("bat", "bat", 2)]
    assert letters.over({"p": ["cat", "dog", "bat"], "q": ["bat"]}, median)("p", "q") == 2
    assert ontosim.information_content(animals, lambda t: {id: len(id) for id in t})["flier"] == 5
    check_combiner(median, shared_letters)


def test_each_hook(offer, run):
    @ontosim.ic_provider()
    def flat(taxonomy):
        return taxonomy.nodes.depth > 0

    def greet(name: str):
        print("hello", name)

    offer("mine", measures=[gap], ic_providers=[flat], combiners=[median], commands=[greet])
    assert run("greet", "you")[:2] == (0, "hello you\n")
    assert (
        run(
            "compare",
            "go",
            "GO:0006915",
            "GO:0008150",
            "-m",
            "gap",
            "-p",
            "scale=0",
            "--ic",
            "flat",
        )[0]
        == 0
    )
    assert "combiner\tmedian" in run("list")[1]


def test_two_plugins_with_one_name_are_both_named(offer, animals):
    offer("first", measures=[gap])
    offer("second", measures=[gap])
    with pytest.raises(PluginError, match="Both first and second define the measure 'gap'"):
        Similarity(animals)


def test_a_plugin_that_fails_to_import_is_reported_and_skipped(tmp_path):
    info = tmp_path / "broken-1.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Name: broken\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[ontosim]\nbroken = broken_plugin\n")
    (tmp_path / "broken_plugin.py").write_text("import something_absent")

    def compare(**environment):
        command = [sys.executable, "-m", "ontosim", "compare", "go", "GO:0006915", "GO:0006915"]
        environment = os.environ | {"PYTHONPATH": str(tmp_path)} | environment
        return subprocess.run(command, env=environment, capture_output=True, text=True, check=True)

    ran = compare()
    assert ran.stdout.endswith("\t1.0\n")
    assert "broken (broken_plugin) was skipped: ModuleNotFoundError" in ran.stderr
    assert compare(ONTOSIM_PLUGINS="").stderr == ""


def test_a_formula_cannot_change_a_shared_member(animals):
    def meddling(p):
        p.shared_ic[...] = 0

    with pytest.raises(ValueError, match="read-only"):
        Similarity(animals, meddling)("dog", "cat")
    with pytest.raises(PluginError, match="one number per pair"):
        Similarity(animals, lambda p: None)("dog", "cat")


@pytest.mark.parametrize(
    ("formula", "declared", "message"),
    [
        (lambda p: p.divide(p.shared_ic, p.shared_ic.max()), {}, "depends on what else is asked"),
        (lambda p: p.shared_ic * 2, {"range": (0, 1)}, "range"),
        (lambda p: p.a.ic - p.shared_ic, {"symmetric": True}, "declared symmetric"),
        (lambda p: p.shared_ic / p.a.ic, {}, "NaN"),
        (lambda p: p.b.depth, {"bounded_by_ancestors": True}, "declared bounded by ancestors"),
        (
            lambda p: p.a.depth + p.b.depth - 2 * p.shared_depth - p.distance,
            {"range": (0, 0)},
            "range",
        ),
    ],
)
def test_the_checks_catch_a_broken_measure(formula, declared, message):
    with pytest.raises(AssertionError, match=message):
        check_measure(ontosim.measure("broken", **declared)(formula))


def test_the_checks_catch_a_broken_provider_and_backend(write):
    with pytest.raises(AssertionError, match="falls from"):
        check_ic_provider(lambda taxonomy: taxonomy.nodes.min_depth)
    with pytest.raises(AssertionError, match="namespaces loaded"):
        check_ic_provider(lambda taxonomy: taxonomy.nodes.depth / len(taxonomy))
    count = SimpleNamespace(calls=0)

    @ontosim.backend(suffixes=[".x"])
    def fickle(source):
        count.calls += 1
        yield ontosim.Concept(f"c{count.calls}")

    with pytest.raises(AssertionError, match="differently each time"):
        check_backend(fickle, write("a.x", "text"))


def test_the_values_of_a_concept(animals):
    ic = ontosim.information_content(animals, "descendants")
    expected = {
        "scaled_ic": 1 - np.log(4) / np.log(7),
        "min_depth": 1,
        "descendants": 4,
        "children": 3,
    }
    for name, value in expected.items():
        read = Similarity(animals, lambda p, name=name: getattr(p.a, name), ic=ic)
        assert read("mammal", "owl") == pytest.approx(value), name


def test_a_provider_s_array_is_in_the_order_of_the_taxonomy(go):
    taxonomy = go.within("CC")
    seco = ontosim.information_content(taxonomy)
    shuffled = pandas.Series(dict(seco.items())).iloc[::-1]
    for values in (seco.values, list(seco.values), pandas.Series(seco.values), seco, shuffled):
        again = ontosim.information_content(taxonomy, lambda _, values=values: values)
        assert dict(again.items()) == dict(seco.items())


def test_a_parameter_must_be_keyword_only(animals):
    def optional(p, power=1):
        return p.shared_ic**power

    def required(p, power):
        return p.shared_ic**power

    assert Similarity(animals, optional)("dog", "dog") == 1
    for function, params in ((optional, {"power": 2}), (required, {})):
        with pytest.raises(PluginError, match=r"power of the measure \w+ must be keyword-only"):
            Similarity(animals, function, **params)


def test_kinds_in_the_plural_and_names_from_nltk(animals):
    assert ontosim.available("measures") == ontosim.available("measure")
    assert "seco" in ontosim.available("ic_providers")
    with pytest.raises(ontosim.OntosimError, match="Unknown kind 'metrics'"):
        ontosim.available("metrics")
    named = [Similarity(animals, name).measure.name for name in ("wup", "lch_similarity", "res")]
    assert named == ["wu_palmer", "leacock_chodorow", "resnik"]
