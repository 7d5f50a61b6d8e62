"""``download``: the only code that uses the network."""

from __future__ import annotations

import datetime
import filecmp
import itertools
import os
import re
import tempfile
from contextlib import ExitStack
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from ontosim.backends.loading import load
from ontosim.corpus.formats import READERS, format_of
from ontosim.errors import FileError, OntosimError, unknown_name
from ontosim.io import progress
from ontosim.io.source import PathLike, Source

_OBO = "https://purl.obolibrary.org/obo"
_GAF = "https://current.geneontology.org/annotations/gaf"
_FILES = {
    "go": f"{_OBO}/go/go-basic.obo",
    "hpo": f"{_OBO}/hp.obo",
    "hpoa": f"{_OBO}/hp/hpoa/phenotype.hpoa",
    "genes_to_phenotype": f"{_OBO}/hp/hpoa/genes_to_phenotype.txt",
    "wordnet": "https://raw.githubusercontent.com/nltk/nltk_data/gh-pages/packages/corpora/wordnet.zip",
}
SPECIES = {
    "human": "HUMAN-uniprot",
    "mouse": "MOUSE-mod",
    "rat": "RAT-mod",
    "zebrafish": "DANRE-mod",
    "fly": "DROME-mod",
    "worm": "CAEEL-mod",
    "yeast": "YEAST-mod",
    "pombe": "SCHPO-mod",
    "arabidopsis": "ARATH-mod",
    "dictyostelium": "DICDI-mod",
    "ecoli": "ECOLI-uniprot",
    "cow": "BOVIN-uniprot",
}


def addresses(name: str, species: str | None = None) -> list[str]:
    """Where the publishers keep a file: the addresses to try in turn."""
    if re.match(r"https?://", name):
        return [name]
    name = name.lower()
    if species is not None or name in SPECIES or name == "gaf":
        if species is not None and name not in ("go", "gaf"):
            raise OntosimError(f"A species goes with 'gaf', the GO annotations, not with {name!r}.")
        species = species or name
        code = re.fullmatch(r"([A-Z0-9]{3,5})(-mod|-uniprot)?", species)
        if species.lower() not in SPECIES and not code:
            raise unknown_name("species", species, SPECIES, " (or give its UniProt code, as BOVIN)")
        stem = SPECIES.get(species.lower()) or (code and code[1] + (code[2] or "-uniprot"))
        return [f"{_GAF}/{stem}.gaf.gz"]
    if name in _FILES:
        return [_FILES[name]]
    if not re.fullmatch(r"[a-z][a-z0-9_]*", name):
        raise unknown_name("download", name, [*_FILES, *SPECIES], " (or give an OBO Foundry id)")
    return [f"{_OBO}/{name}.obo", f"{_OBO}/{name}.owl"]  # Only OWL is required of members.


def download(
    name: str,
    folder: PathLike = ".",
    *,
    species: str | None = None,
    timeout: float = 30,
    mirror: str | None = None,
) -> Path:
    """Fetch the current release of something into a file named with today's date.

    Args:
        name: ``go``, ``hpo``, ``hpoa``, ``genes_to_phenotype``, ``wordnet``, any OBO Foundry id,
            a species such as ``human`` for its GO annotations, or an address.
        folder: Where to put the file. No file there is ever replaced.
        species: With the name ``gaf``: a species, or its UniProt code.
        timeout: Seconds to wait for the server to answer or to send more.
        mirror: A server with the publishers' paths. The default is ``ONTOSIM_MIRROR``.
    """
    urls, place = addresses(name, species), Path(os.path.expanduser(folder))
    if not timeout > 0:
        raise OntosimError(f"timeout must be a positive number of seconds, not {timeout}.")
    if (mirror := mirror or os.environ.get("ONTOSIM_MIRROR")) and urls != [name]:
        urls = [mirror.rstrip("/") + urlsplit(url).path for url in urls]
    try:
        place.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".ontosim-", dir=place) as scratch:
            fetched = _fetch_first(urls, Path(scratch), timeout)
            _verify(fetched, urls[0])
            return _keep(fetched, place)
    except OSError as error:
        raise FileError(f"Cannot write to {folder}: {error.strerror or error}.") from error


class _Bar:
    """What pooch expects of a progress bar."""

    def __init__(self, label: str, stack: ExitStack) -> None:
        self.total, self._label, self._stack = 0, label, stack
        self._advance: Any = None

    def update(self, amount: int) -> None:
        if self._advance is None:
            self._advance = self._stack.enter_context(
                progress.task(self._label, self.total or None)
            )
        self._advance(amount)

    def reset(self) -> None: ...

    def close(self) -> None: ...


def _fetch_first(urls: list[str], scratch: Path, timeout: float) -> Path:
    import pooch
    import requests

    url = urls[0]
    file = scratch / (re.sub(r"[^\w.-]", "", Path(urlsplit(url).path).name).strip(".") or "data")
    try:
        with ExitStack() as stack:
            bar = _Bar(f"Downloading {file.name}", stack)
            pooch.HTTPDownloader(bar, chunk_size=2**16, timeout=timeout)(url, str(file), None)
    except requests.RequestException as error:
        if getattr(error.response, "status_code", None) == 404 and urls[1:]:
            return _fetch_first(urls[1:], scratch, timeout)
        raise FileError(f"Could not download {url}: {error}") from error
    return file


def _verify(file: Path, url: str) -> None:
    """Read it as users will, since an error page or half a file can come with status 200."""
    source = Source(file)
    try:
        if source.suffix in (".obo", ".hpoa", ".gaf", ".txt"):
            with source.raw() as raw:
                packed = raw.read(2) == b"\x1f\x8b"
                raw.seek(max(source.size - 1, 0))
                if not packed and raw.read() != b"\n":
                    raise FileError("it ends in the middle of a line.")
        if (format := format_of(source)) not in ("table", "gmt"):
            if not sum(1 for _ in READERS[format](source, load("go"))):
                raise FileError("it holds no annotations.")
        elif load(file, cache=False).format == "table":  # Nearly any text passes for a table.
            raise FileError("it is neither an ontology nor a file of annotations.")
    except OntosimError as error:
        reason = str(error).replace(str(file), file.name)
        raise FileError(f"What {url} sent was not kept: {reason}") from error


def _keep(file: Path, folder: Path) -> Path:
    stem, dot, suffixes = file.name.partition(".")
    for copy in itertools.count(1):
        tag = f"{datetime.date.today()}{f'-{copy}' if copy > 1 else ''}"
        target = folder / f"{stem}-{tag}{dot}{suffixes}"
        if not target.exists():
            file.rename(target)
            break
        if filecmp.cmp(file, target, shallow=False):
            break
    return target
