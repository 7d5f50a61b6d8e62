import datetime
import gzip
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

import ontosim
from ontosim import FileError, OntosimError
from samples import GAF, OBO, OWL


@pytest.fixture
def server(monkeypatch):
    """A mirror on loopback. A path maps to a body, or to a body and a claimed length."""
    pages, release = {}, threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            page = pages.get(self.path)
            if page == "hang":
                release.wait(10)
                return
            body, length = page if isinstance(page, tuple) else (page or b"", len(page or b""))
            self.send_response(200 if page else 404)
            if length is not None:
                self.send_header("Content-Length", str(length))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as http:
        threading.Thread(target=http.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv("ONTOSIM_MIRROR", f"http://127.0.0.1:{http.server_port}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield pages
        release.set()
        http.shutdown()


GO = "/obo/go/go-basic.obo"


def test_the_command_prints_the_path_of_a_dated_file(server, run, tmp_path):
    server[GO] = OBO.encode()
    path = tmp_path / f"go-basic-{datetime.date.today()}.obo"
    assert run("download", "go", "-o", tmp_path)[:2] == (0, f"{path}\n")
    assert len(ontosim.load(path)) == 3


def test_a_file_is_never_replaced(server, tmp_path):
    server[GO] = OBO.encode()
    first = ontosim.download("go", tmp_path)
    assert ontosim.download("go", tmp_path) == first
    server[GO] += b"\n"
    assert ontosim.download("go", tmp_path) != first
    assert first.read_text() == OBO


def test_annotations_by_species_and_ontologies_without_an_obo_form(server, go, tmp_path):
    server["/annotations/gaf/HUMAN-uniprot.gaf.gz"] = gzip.compress(GAF.encode())
    server["/obo/ex.owl"] = OWL.encode()
    assert len(ontosim.read_annotations(ontosim.download("human", tmp_path), go)) == 2
    assert ontosim.download("gaf", tmp_path, species="HUMAN").name.startswith("HUMAN-uniprot-")
    assert ontosim.download("EX", tmp_path).suffix == ".owl"


@pytest.mark.parametrize(
    ("page", "message"),
    [
        (None, "404"),
        ("hang", "timed out"),
        ((OBO.encode()[:200], 9999), "IncompleteRead"),
        ((OBO.encode()[:200], None), "middle of a line"),
        (b"<html><body>Service unavailable</body></html>\n", "was not kept"),
    ],
)
def test_a_failed_transfer_leaves_no_file(server, tmp_path, page, message):
    server[GO] = page
    with pytest.raises(FileError, match=message):
        ontosim.download("go", tmp_path, timeout=0.3)
    assert not list(tmp_path.iterdir())


def test_an_error_page_is_no_annotation_file(server, tmp_path):
    server["/obo/hp/hpoa/genes_to_phenotype.txt"] = b"Sorry, try again\nlater, please\n"
    with pytest.raises(FileError, match="was not kept"):
        ontosim.download("genes_to_phenotype", tmp_path)


def test_names_that_are_no_download(server, tmp_path):
    with pytest.raises(OntosimError, match="Unknown download"):
        ontosim.download("../etc", tmp_path)
    with pytest.raises(OntosimError, match="Unknown species 'unicorn'"):
        ontosim.download("gaf", tmp_path, species="unicorn")
