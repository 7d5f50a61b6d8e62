"""``load``: from a source to a taxonomy, through a backend and the cache."""

from __future__ import annotations

import gc
import hashlib
import inspect
import json
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from ontosim import data
from ontosim.arrays.bundle import Bundle
from ontosim.backends.wordnet_files import find_nltk_corpus
from ontosim.engine.strategies import parameters_of
from ontosim.errors import FileError, OntosimError, unknown_name
from ontosim.io.cache import cached
from ontosim.io.progress import task
from ontosim.io.source import Source
from ontosim.plugins import registry
from ontosim.taxonomy.base import Taxonomy
from ontosim.taxonomy.facts import collect
from ontosim.taxonomy.index import FORMAT, Index
from ontosim.taxonomy.nodes import Nodes
from ontosim.taxonomy.records import Record
from ontosim.taxonomy.resolver import as_list

Backend = type[Taxonomy]


def load(
    source: object,
    *,
    format: str | Backend | None = None,
    relations: Sequence[str] | None = None,
    namespace: str | Sequence[str] | None = None,
    cache: bool = True,
    **options: Any,
) -> Taxonomy:
    """Load a taxonomy. This never uses the network.

    Args:
        source: A path, a list of paths to load as one, ``"go"``, ``"wordnet"``, ``"nltk:wordnet"``,
            a pronto ``Ontology``, an rdflib or networkx graph, an NLTK WordNet reader, or edges
            as ``(child, parent)`` pairs or as a mapping of child to parents.
        format: A backend, by name or class. By default the content decides.
        relations: The relations that form the hierarchy, or ``["all"]``.
        namespace: Keep only the concepts of this namespace. No score changes.
        cache: Keep the arrays on disk, so that the next load is quick.
        options: For the backend, such as ``language="de"`` for RDF labels.
    """
    if relations is not None:
        listed = [relations] if isinstance(relations, str) else as_list(relations, "relations")
        relations = sorted(map(str, listed))
    if isinstance(source, str) and source.lower() in data.TAXONOMIES:
        name = source.lower()
        files = [Source(data.facts_path(name))]
        backends: list[Backend] = [registry.lookup("backend", data.TAXONOMIES[name])]
        if options or format not in (None, backends[0].format):
            given = ", ".join(options) or "format"
            raise OntosimError(f"The embedded {name} takes no {given}. Load a file instead.")
    else:
        files = _sources(source)
        backends = [_backend(file, format) for file in files]
        name = " + ".join(file.short_name for file in files)
        known = {option for backend in backends for option in parameters_of(backend.read)}
        for option in options.keys() - known:
            raise unknown_name("option", option, known, f" for {backends[0].format} sources")

    def facts() -> Bundle:
        if files[0].path == data.facts_path(name):
            return data.read_facts(name)
        return collect(_records(files, backends, options), name)

    def build() -> Bundle:
        with task(f"Reading {name}"), _no_garbage_collection():
            return _indexed(facts, backends, relations)

    if cache and all(file.path for file in files):
        contents = [file.digest() for file in files]
        key = [FORMAT, name, contents, list(map(_code, backends)), relations, repr(options)]

        def build_unchanged() -> Bundle:
            built = build()
            if contents != [file.digest() for file in files]:
                raise FileError(f"{name} changed while it was being read. Try again.")
            return built

        index = Index(cached(name, key, build_unchanged))
    else:
        index = Index(build())
    return backends[0](Nodes(index), index).within(namespace)


def _sources(source: object) -> list[Source]:
    several = isinstance(source, list | tuple) and len(source) > 0
    given: Any = source
    if not (several and all(isinstance(item, str | os.PathLike) for item in given)):
        given = [source]
    return [
        Source(find_nltk_corpus(item[5:]) if str(item).startswith("nltk:") else item)
        if isinstance(item, str)
        else Source(item)
        for item in given
    ]


def _backend(source: Source, format: str | Backend | None) -> Backend:
    if source.is_file and not source.head.strip():
        raise FileError(f"{source.name} is empty.")
    if format is not None:
        return format if isinstance(format, type) else registry.lookup("backend", format)
    known = registry.available("backend")
    # The last registered is asked first, so a plugin can claim a file that looks like a table.
    for backend in reversed(known.values()):
        if backend.accepts(source):
            return backend
    if "<html" in source.head[:2000].lower():
        raise FileError(f"{source.name} is a web page, not a taxonomy. Download the file again.")
    raise FileError(
        f"{source.name} is in no known format. If it is one of {', '.join(sorted(known))}, "
        "name that as the format."
    )


def _records(
    files: list[Source], backends: list[Backend], options: dict[str, Any]
) -> Iterator[Record]:
    for file, backend in zip(files, backends, strict=True):
        own = options.keys() & parameters_of(backend.read).keys()
        yield from backend.read(file, **{option: options[option] for option in own})


def _indexed(
    facts: Callable[[], Bundle], backends: list[Backend], relations: Sequence[str] | None
) -> Bundle:
    from ontosim.taxonomy.build import build_index  # Imports SciPy, which a cached load spares.

    defaults = [name for backend in backends for name in backend.default_relations]
    is_a = {name for backend in backends for name in backend.is_a_relations}
    built = build_index(facts(), relations, defaults, is_a)
    digest = hashlib.sha256(json.dumps([built.meta["all_relations"], built.meta["is_a"]]).encode())
    for array in built.arrays.values():
        digest.update(array.data)
    return Bundle(built.meta | {"fingerprint": digest.hexdigest()[:32]}, built.arrays)


def _code(backend: Backend) -> list[object]:
    """What identifies a backend's code, so that a new release of a plugin reads the file anew."""
    stamps: list[object] = [backend.format, backend.default_relations, backend.is_a_relations]
    read = getattr(backend.read, "__func__", backend.read)
    stamps += [read.__code__.co_code.hex(), repr(read.__code__.co_names)]
    with suppress(OSError, TypeError):
        siblings = sorted(Path(inspect.getfile(read)).parent.glob("*.py"))
        stamps += [hashlib.sha256(path.read_bytes()).hexdigest() for path in siblings]
    return stamps


@contextmanager
def _no_garbage_collection() -> Iterator[None]:
    """Parsers make millions of objects and no cycles; collecting would double their time."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()
