"""Time ontosim beside its peers, and print the tables of docs/performance.md."""

import argparse
import io
import os
import random
import shutil
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path
from typing import Any

import go3
import numpy as np

import harness
import ontosim
from growth import growth
from harness import (
    SHARED,
    best_time,
    duration,
    in_fresh_process,
    print_table,
    race,
    table_row,
    unpacked,
)
from ontosim import Similarity
from world import GO_2026, PATIENT, World, human_genes

MANUAL = Path(__file__).resolve().parents[1] / "docs" / "performance.md"
Row = tuple[str, ...]


def faster(work: str, ours: float, peer: str, theirs: float, target: float | None) -> Row:
    """A row in which we should be at least ``target`` times as fast as the peer."""
    ratio = theirs / ours
    shown = f"{ratio:,.0f}x" if ratio >= 20 else f"{ratio:.{1 + (ratio < 1)}f}x"
    shown += " (missed)" if target and ratio < target else ""
    return (
        work,
        duration(ours),
        f"{peer}: {duration(theirs)}",
        shown,
        f"{target:,}x" if target else "",
    )


def close_to(work: str, ours: float, floor: str, theirs: float, target: float) -> Row:
    """A row in which we should take at most ``target`` times as long as a floor."""
    shown = f"{ours / theirs:.1f}x its time" + (" (missed)" if ours > target * theirs else "")
    return work, duration(ours), f"{floor}: {duration(theirs)}", shown, f"at most {target}x"


def within(work: str, seconds: float, size: float, limit: float) -> Row:
    """A row in which the peak of memory should stay under a limit."""
    shown = f"{size / 1e9:.2f} GB" + (" (missed)" if size >= limit else "")
    return work, duration(seconds), "", shown, f"under {limit / 1e9} GB"


def agreement(world: World) -> Iterator[Row]:
    """Stops the run if a peer whose formula is ours gives other values."""
    from goatools.semsim.termwise.wang import SsWang

    def compared(what: str, ours: object, theirs: object, tolerance: float = 1e-9) -> Row:
        np.testing.assert_allclose(ours, theirs, atol=tolerance, err_msg=what)
        return what, f"{np.size(ours):,}", f"{np.abs(np.subtract(ours, theirs)).max():.0e}"

    is_a = ontosim.load(world.obo, namespace="BP", relations=["is_a"])
    ic = ontosim.information_content(
        is_a, "corpus", corpus=ontosim.read_annotations(world.gaf, is_a)
    )
    # go3 takes the deepest common ancestor, which is the most informative only in a tree.
    terms = [
        term
        for term in world.terms
        if all(len(is_a.parents(up)) <= 1 for up in is_a.ancestors(term, include_self=True))
        and go3.term_ic(term, world.counter) > 0
    ]
    theirs = go3.term_similarity_matrix(terms, "lin", world.counter)[1]
    yield compared(
        "go3: Lin, where `is_a` forms a tree", Similarity(is_a, ic=ic).matrix(terms).values, theirs
    )

    terms = world.terms[:100]
    wang = SsWang(terms, world.goatools_dag, {"part_of"})
    theirs = [[wang.get_sim(a, b) for b in terms] for a in terms]
    yield compared("goatools: Wang", world.new("wang").matrix(terms).values, theirs)

    found = world.hpo3_search()
    ours = world.diseases.matrix([PATIENT.split()], list(found)).values[0]
    yield compared("hpo3: Resnik BMA, in float32", ours, list(found.values()), 1e-5)

    synsets = world.synsets
    theirs = [[a.path_similarity(b) for b in synsets] for a in synsets]
    yield compared("nltk: path", Similarity(world.nouns, "path").matrix(synsets).values, theirs)


def loop(make: Callable[[], Callable[..., object]], items: Sequence[Any], *more: object) -> float:
    """The time of one call in a loop over all pairs, making the scorer included."""

    def run() -> None:
        score = make()
        for a in items:
            for b in items:
                score(a, b, *more)

    return best_time(run, 1) / len(items) ** 2


def loops(world: World) -> Iterator[Row]:
    terms, counter = world.terms[:150], world.counter
    for work, make, items, peer, arguments, target in (
        ("150 x 150 terms, Lin", world.new, terms, go3.semantic_similarity, (terms, "lin"), 0.5),
        (
            "150 x 150 terms, Wang",
            partial(world.new, "wang"),
            terms,
            go3.semantic_similarity,
            (terms, "wang"),
            0.25,
        ),
        (
            "60 x 60 genes, Lin BMA",
            world.new_over_genes,
            world.genes[:60],
            go3.compare_genes,
            (world.symbols[:60], "BP", "lin", "bma"),
            1,
        ),
    ):
        theirs, turns = partial(loop, lambda peer=peer: peer, *arguments, counter), []
        for _ in range(3):
            world.reload_go3()
            used = make()
            ours = partial(loop, lambda used=used: used, items)
            fresh = min(loop(make, items) for _ in range(2))
            turns.append((fresh, theirs(), min(ours(), ours()), theirs()))
        new, new_peer, again, peer_again = map(min, zip(*turns, strict=True))
        yield faster(f"a call in a loop over {work}", new, "go3", new_peer, target)
        yield faster(f"the same loop again: {work}", again, "go3", peer_again, None)


def python_loops(world: World) -> Iterator[Row]:
    from goatools.semantic import TermCounts, lin_sim
    from goatools.semsim.termwise.wang import SsWang

    terms, dag = world.terms[:150], world.goatools_dag
    counts = TermCounts(dag, {gene: set(own) for gene, own in world.by_gene.annotations.items()})
    synsets = world.synsets
    names = [synset.name() for synset in synsets]
    for work, ours, peer, theirs in (
        ("Lin", (world.new, terms), "goatools", (lambda: lin_sim, terms, dag, counts)),
        (
            "Wang",
            (partial(world.new, "wang"), terms),
            "goatools",
            (lambda: SsWang(terms, dag, {"part_of"}).get_sim, terms),
        ),
        (
            "path",
            (partial(Similarity, world.nouns, "path"), names),
            "nltk",
            (lambda: type(synsets[0]).path_similarity, synsets),
        ),
    ):
        mine, peers = map(min, zip(*[(loop(*ours), loop(*theirs)) for _ in range(3)], strict=True))
        yield faster(f"a call in a loop, {work}, beside {peer}", mine, peer, peers, 10)


def start_up(world: World) -> Iterator[Row]:
    def process(*command: str) -> Callable[[], object]:
        return partial(subprocess.run, command, check=True, capture_output=True)

    compare = partial(process, str(Path(sys.executable).with_name("ontosim")), "compare")
    python = partial(process, sys.executable, "-c")
    ours, floor = race(compare("go", "GO:0006915", "GO:0012501"), python("import numpy"), rounds=10)
    yield close_to("`ontosim compare go A B`, whole process", ours, "importing NumPy", floor, 2.5)
    script = (
        "from nltk.corpus import wordnet as w;"
        "print(w.synset('seashore.n.01').path_similarity(w.synset('shore.n.01')))"
    )
    ours, theirs = race(compare("wordnet", "coast", "shore"), python(script), rounds=2, repeats=3)
    yield faster("`ontosim compare wordnet coast shore`, whole process", ours, "nltk", theirs, 8)


def terms(world: World) -> Iterator[Row]:
    terms, counter = world.terms, world.counter

    def matrix(measure: str | Callable[..., Any]) -> Callable[[], object]:
        return lambda: world.new(measure).matrix(terms, workers=1)

    for measure, target in (("lin", 120), ("wang", 35)):
        peer = partial(go3.term_similarity_matrix, terms, measure, counter)
        ours, theirs = race(matrix(measure), peer, repeats=10)
        yield faster(
            f"2,000 x 2,000 terms, {measure.title()}", ours, "go3's matrix", theirs, target
        )

    lin = ontosim.available("measure")["lin"].function
    on_lin = ontosim.measure(range=(0, 2), symmetric=True)(lambda p: np.exp(lin(p)) - 1)
    plugin, built_in = race(matrix("meng_exp"), matrix(on_lin), rounds=9)
    work = "2,000 x 2,000 terms, a plugin's exp(Lin) - 1"
    yield faster(work, plugin, "on the built-in Lin", built_in, 0.8)


def lists(world: World) -> Iterator[Row]:
    terms, counter = world.terms, world.counter
    left, right = [a for a in terms for _ in terms], terms * len(terms)
    ours, theirs = race(
        lambda: world.new().matrix(terms, workers=1),
        partial(go3.batch_similarity, left, right, "lin", counter),
        rounds=2,
        repeats=10,
    )
    yield faster("2,000 x 2,000 terms, Lin, beside a list", ours, "go3's list", theirs, 100)

    rng, ids = random.Random(0), [id.encode().decode() for id in world.go]
    left, right = rng.choices(ids, k=500_000), rng.choices(ids, k=500_000)
    ours, theirs = race(
        lambda: world.new().pairs(left, right, workers=1),
        partial(go3.batch_similarity, left, right, "lin", counter),
        repeats=5,
    )
    yield faster("500,000 random pairs of strings, Lin", ours, "go3", theirs, 10)


def all_terms(world: World) -> Iterator[Row]:
    process = ontosim.load("go", namespace="BP")
    ours, floor = race(
        lambda: Similarity(process).matrix(dtype="float32", workers=2),
        lambda: np.full((len(process),) * 2, 1, np.float32),
        repeats=2,
    )
    work = "24,428 x 24,428 terms, Lin, float32, two threads"
    yield close_to(work, ours, "filling the array", floor, 3)


def all_genes(obo: str, gaf: str) -> None:
    human_genes(obo, gaf).matrix(dtype="float32", workers=1)


def genes(world: World) -> Iterator[Row]:
    count, counter = len(world.by_gene.annotations), world.counter
    ours, theirs = race(
        lambda: world.new_over_genes().matrix(world.genes, workers=1),
        lambda: go3.gene_distance_matrix(world.symbols, "BP", "lin", "bma", counter),
        rounds=2,
        repeats=5,
    )
    yield faster("500 x 500 genes, Lin BMA", ours, "go3", theirs, 100)

    one, two = race(
        lambda: world.new_over_genes().matrix(dtype="float32", workers=1),
        lambda: world.new_over_genes().matrix(dtype="float32", workers=2),
    )
    at_that_rate = theirs * count**2 / len(world.symbols) ** 2
    yield faster("all human genes, Lin BMA, float32", one, "go3 at that rate", at_that_rate, 2500)
    yield faster("all human genes, two threads", two, "one thread", one, 1.5)
    seconds, peak = in_fresh_process(all_genes, world.obo, world.gaf)
    work = "all human genes from the files: memory beyond the result"
    yield within(work, seconds, peak - 4 * count**2, 1.5e9)


def blocks(world: World) -> Iterator[Row]:
    store, options = world.folder / "genes.zarr", {"dtype": "float32", "workers": 1}

    def to_zarr() -> None:
        shutil.rmtree(store, ignore_errors=True)
        world.new_over_genes().matrix(out=store, **options)

    in_memory, best, stored = race(
        lambda: world.new_over_genes().matrix(**options),
        lambda: world.new_over_genes().neighbors(k=10, **options),
        to_zarr,
        rounds=2,
    )
    yield close_to("the best 10 of every human gene", best, "the matrix in memory", in_memory, 1.5)
    yield close_to("all human genes to Zarr", stored, "the matrix in memory", in_memory, 3)


def nearest_nouns() -> None:
    Similarity(ontosim.load("wordnet", namespace="noun")).neighbors(k=10)


def searches(world: World) -> Iterator[Row]:
    nouns = world.nouns
    rows, columns = (random.Random(seed).sample(list(nouns), 10_000) for seed in (0, 1))
    ours, sample = race(
        lambda: Similarity(nouns).neighbors(k=10, workers=1),
        lambda: Similarity(nouns).matrix(rows, columns, workers=1),
        rounds=2,
    )
    every_pair = sample * len(nouns) ** 2 / len(rows) / len(columns)
    work = "the best 10 of all 82,115 nouns, Lin"
    yield faster(work, ours, "every pair at the rate of a matrix", every_pair, 4)
    work = "the best 10 of all nouns, two threads: memory"
    yield within(work, *in_fresh_process(nearest_nouns), 1e9)

    diseases, search = world.diseases, world.hpo3_search
    ours, theirs = race(lambda: diseases.nearest(PATIENT.split(), workers=1), search, repeats=5)
    yield faster("a patient against all diseases of OMIM", ours, "hpo3", theirs, 25)


def loading(world: World) -> Iterator[Row]:
    import pronto

    world.reload_go3()
    ours, theirs = race(
        lambda: human_genes(world.obo, world.gaf),
        lambda: go3.build_term_counter(go3.load_gaf(world.gaf)),
        rounds=2,
    )
    yield faster("reading the human GAF and computing IC", ours, "go3", theirs, 2)
    seconds, peak = in_fresh_process(human_genes, world.obo, world.gaf)
    yield within("reading the human GAF: memory", seconds, peak, 0.4e9)

    path = unpacked(GO_2026, world.folder)

    def first_load() -> None:
        with tempfile.TemporaryDirectory() as empty:
            kept, os.environ["ONTOSIM_CACHE"] = os.environ["ONTOSIM_CACHE"], empty
            ontosim.load(path)
            os.environ["ONTOSIM_CACHE"] = kept

    ours, theirs = race(first_load, lambda: pronto.Ontology(path), rounds=2)
    yield faster("the first load of GO 2026", ours, "pronto", theirs, 1.5)
    ours, theirs = race(lambda: ontosim.load(path), lambda: go3.load_go_terms(path))
    yield faster("later loads of GO 2026", ours, "go3", theirs, 8)
    world.reload_go3()


def rates(world: World) -> Iterator[Row]:
    process = ontosim.load("go", namespace="BP")
    for measure in ("lin", "path", "leacock_chodorow", "wu_palmer", "sim_gic", "wang"):
        seconds = best_time(
            lambda m=measure: Similarity(process, m).matrix(dtype="float32", workers=2), 2
        )
        yield f"`{measure}`", duration(seconds), f"{len(process) ** 2 / seconds / 1e6:,.0f}"


def analysis(world: World) -> Iterator[Row]:
    go, rng = ontosim.load("go"), random.Random(0)
    terms = {id: rng.random() / 20 for id in rng.sample(list(go.within("BP")), 2000)}
    seconds = best_time(lambda: ontosim.reduce(go, terms).save(world.folder / "report.html"), 3)
    yield "reducing 2,000 terms and writing the report", duration(seconds), "5 s"
    diseases = world.diseases
    seconds = best_time(lambda: ontosim.significance(diseases, PATIENT.split(), samples=10_000), 1)
    yield "a patient search with 10,000 random queries", duration(seconds), "60 s"


def enrichment(world: World) -> Iterator[Row]:
    from goatools.go_enrichment import GOEnrichmentStudy

    human, dag, genes = world.by_gene.annotations, world.goatools_dag, world.genes[:200]
    options = {"relationships": {"part_of"}, "methods": ["fdr_bh"], "log": None}

    def goatools() -> None:
        terms = {gene: set(own) for gene, own in human.items()}
        with redirect_stdout(io.StringIO()):
            GOEnrichmentStudy(list(human), terms, dag, **options).run_study(genes, prt=None)

    ours, theirs = race(lambda: ontosim.enrich(human, genes), goatools, rounds=1, repeats=3)
    yield faster("the enrichment of 200 human genes", ours, "goatools", theirs, 20)


TARGETS = ("work", "ontosim", "against", "result", "target")
TABLES: list[tuple[Row, list[Callable[[World], Iterator[Row]]]]] = [
    (("peer and formula", "scores", "largest difference"), [agreement]),
    (TARGETS, [loops, python_loops, start_up]),
    (TARGETS, [terms, lists, all_terms, genes]),
    (TARGETS, [blocks, searches, enrichment]),
    (TARGETS, [loading]),
    (("measure", "time", "million pairs/s"), [rates]),
    (("work", "time", "limit"), [analysis]),
    (("concepts", "first load", "its memory", "later loads", "2,000 x 2,000 Lin"), [growth]),
]


def written(rows: Iterator[Row]) -> Iterator[Row]:
    """Pass the rows on, and put each in place of the manual's row with the same first cell."""
    for row in rows:
        lines = MANUAL.read_text().splitlines()
        places = [at for at, line in enumerate(lines) if line.startswith(table_row(row[:1]))]
        if len(places) == 1:
            lines[places[0]] = table_row(row)
            MANUAL.write_text("\n".join(lines) + "\n")
        else:
            print(f"{MANUAL.name} has {len(places)} rows for {row[0]!r}.", file=sys.stderr)
        yield row


def main() -> None:
    names = [part.__name__ for _, parts in TABLES for part in parts]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"run only these, of: {', '.join(names)}")
    parser.add_argument("--write", action="store_true", help=f"put the rows into {MANUAL.name}")
    parser.add_argument("--cpu", action="store_true", help="use processor time, for a busy machine")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(names):
        parser.error(f"no part {min(unknown)}. Choose from: {', '.join(names)}")
    if options.cpu:
        harness.clock = harness.cpu_time

    warnings.simplefilter("ignore")
    with tempfile.TemporaryDirectory() as folder:
        os.environ["ONTOSIM_CACHE"] = folder
        os.environ["NLTK_DATA"] = str(SHARED / "data/wordnet/nltk_data")
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # An installed package has its bytecode.
        world = World(Path(folder))
        world.new().matrix(
            list(world.go)[:10_000], dtype="float32"
        )  # So large a job waits until Numba has loaded.
        for header, parts in TABLES:
            if chosen := [part for part in parts if part.__name__ in (options.parts or names)]:
                rows = (row for part in chosen for row in part(world))
                print_table(header, written(rows) if options.write else rows)


if __name__ == "__main__":
    main()
