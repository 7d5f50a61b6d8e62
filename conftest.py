"""Fixtures for the tests of the package and of its plugins."""

import os
from pathlib import Path

import pytest
from hypothesis import settings

import ontosim

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=25, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session", autouse=True)
def _own_cache(tmp_path_factory):
    """One cache for the run, shared by its processes, and never the user's."""
    base = tmp_path_factory.getbasetemp()
    with pytest.MonkeyPatch.context() as patch:
        run = base.parent if "PYTEST_XDIST_WORKER" in os.environ else base
        patch.setenv("ONTOSIM_CACHE", str(run / "cache"))
        yield


@pytest.fixture(scope="session")
def shared():
    """The published data and reference values, which lie beside the repository."""
    folder = Path(__file__).resolve().parent.parent / "shared"
    if not folder.is_dir():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(
            "../shared, with the data, is absent"
        )
    return folder


@pytest.fixture(scope="session")
def go():
    return ontosim.load("go")


@pytest.fixture(scope="session")
def wordnet():
    return ontosim.load("wordnet")


@pytest.fixture(scope="session")
def full_wordnet(shared):
    return ontosim.load(shared / "data/wordnet/nltk_data/corpora/wordnet.zip")


@pytest.fixture(scope="session")
def full_go(shared):
    return ontosim.load(shared / "data/go/go-basic-2026-03-25.obo.gz")


@pytest.fixture
def run(capsys):
    """Run the command in this process. Gives its status, output and errors."""
    from ontosim.cli import main

    def run(*arguments):
        with pytest.raises(SystemExit) as ended:
            main([str(argument) for argument in arguments])
        return ended.value.code, *capsys.readouterr()

    return run
