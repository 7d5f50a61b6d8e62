"""The pictures, and the HTML report in a real browser."""

import os
import shutil
import sys
from xml.etree import ElementTree

import pytest
from playwright.sync_api import sync_playwright

import ontosim
from ontosim import OntosimError, Similarity
from ontosim.testing import sample_taxonomies

HOSTILE = ["$x_$ <b>", "<script>alert(1)</script>", '"><img src=absent.png>']


@pytest.fixture(scope="module")
def hostile():
    return Similarity(ontosim.load([(name, "top") for name in HOSTILE]))


def test_labels_stay_text_in_every_picture(hostile, tmp_path):
    sets = hostile.over({"p": HOSTILE[:1], "q": HOSTILE})
    for result in (
        hostile.explain(*HOSTILE[:2]),
        sets.explain("p", "q"),
        hostile.matrix(),
        hostile.matrix(HOSTILE[:1], HOSTILE),
        hostile.matrix([*HOSTILE, "?"], missing="nan"),
        ontosim.reduce(hostile, HOSTILE),
    ):
        ontosim.plot(result, tmp_path / "x.svg")
        assert HOSTILE[0] in "".join(ElementTree.parse(tmp_path / "x.svg").getroot().itertext())


@pytest.mark.parametrize(("name", "start"), [("x.png", b"\x89PNG"), ("x.PDF", b"%PDF")])
def test_formats_through_the_command(run, tmp_path, name, start):
    assert run("evaluate", "wordnet", "mc30", "-m", "lin", "--plot", tmp_path / name)[0] == 0
    assert (tmp_path / name).read_bytes().startswith(start)


def test_ancestors_on_cycles_and_across_namespaces():
    for taxonomy in sample_taxonomies():
        why = Similarity(taxonomy).explain(*list(taxonomy)[:: len(taxonomy) - 1])
        drawn = " ".join(text.get_text() for text in ontosim.plot(why).axes[0].texts)
        assert all(id in drawn for term in (why.a, why.b) for id in taxonomy.ancestors(term.id))


def test_a_missing_extra_names_its_install_command(hostile, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    with pytest.raises(OntosimError, match=r'pip install "\.\[plot\]"'):
        ontosim.plot(hostile.matrix())


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("chromium is not on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


def opened(browser, reduction, path):
    reduction.save(path)
    page, events = browser.new_page(), []
    page.on("request", lambda request: events.append(request.url))
    page.on("console", lambda message: events.append(message.text))
    page.goto(path.as_uri())
    assert [event for event in events if not event.startswith("data:")] == [path.as_uri()]
    return page


@pytest.mark.parametrize("count", [1, 10, 1000])
def test_the_report_shows_every_term_and_makes_no_request(browser, go, tmp_path, count):
    reduction = ontosim.reduce(go, [*list(go)[::30][:count], "GO:1234567"])
    page = opened(browser, reduction, tmp_path / "report.html")
    assert page.locator("svg circle > title").count() == count
    assert page.locator("#groups .first").count() == len(reduction.groups)
    assert "GO:1234567" in page.inner_text("#unknown")
    page.check("#members")
    assert page.locator("#groups tbody tr:visible").count() == count
    decode = """async () => {
        const heatmap = new Image();
        heatmap.src = document.querySelector("image").href.baseVal;
        await heatmap.decode();
        return heatmap.width;
    }"""
    assert page.evaluate(decode) == count


def test_labels_stay_text_in_the_report(browser, hostile, tmp_path):
    page = opened(browser, ontosim.reduce(hostile, [*HOSTILE, "<i>?"]), tmp_path / "report.html")
    assert page.locator("script, img, b, i").count() == 0
    assert all(label in page.inner_text("#groups") for label in HOSTILE)
