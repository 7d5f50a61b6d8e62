"""How time and memory grow with the input. Draws docs/growth.png."""

import re
from collections.abc import Iterator
from pathlib import Path

import ontosim
from harness import best_time, duration, in_fresh_process, unpacked
from world import GO_2026, World

PICTURE = Path(__file__).resolve().parents[1] / "docs" / "growth.png"


def load(path: str) -> None:
    ontosim.load(path)


def growth(world: World) -> Iterator[tuple[str, ...]]:
    """GO 2026 is copied, under other prefixes, into files of up to ten times its size."""
    text = Path(unpacked(GO_2026, world.folder)).read_text()
    start, loads = text.index("[Term]"), {}
    for copies in (1, 3, 10):
        path = world.folder / f"go-{copies}.obo"
        bodies = (re.sub(r"\bGO:", f"GO{n}:", text[start:]) for n in range(copies))
        path.write_text(text[:start] + "\n".join(bodies))
        seconds, peak = in_fresh_process(load, str(path))
        later = best_time(lambda path=path: ontosim.load(path), 3)
        taxonomy = ontosim.load(path, namespace="BP")
        ids = list(taxonomy)[:: len(taxonomy) // 2000][:2000]
        scoring = best_time(
            lambda t=taxonomy, ids=ids: ontosim.Similarity(t).matrix(ids, workers=1)
        )
        loads[len(taxonomy.within(None))] = seconds
        yield (
            f"{max(loads):,}",
            duration(seconds),
            f"{peak / 1e9:.2f} GB",
            duration(later),
            duration(scoring),
        )
    _draw(world, loads)


def _draw(world: World, loads: dict[int, float]) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(8, 3.2), layout="constrained")
    scoring, loading = figure.subplots(1, 2)
    sizes, genes = [500, 1000, 2000, 4000, 8000, 16000], world.by_gene.annotations
    for name, make, ids in (
        ("genes, Lin BMA", world.new_over_genes, list(genes)),
        ("terms, Wang", lambda: world.new("wang"), list(world.go)),
        ("terms, Lin", world.new, list(world.go)),
    ):
        times = [
            best_time(
                lambda some=ids[:size], make=make: make().matrix(some, dtype="float32", workers=1),
                3,
            )
            for size in sizes
        ]
        scoring.loglog(sizes, times, "o-", label=name)
    scoring.set(title="A square matrix, one thread", xlabel="rows", ylabel="seconds")
    scoring.legend(frameon=False)
    loading.plot(loads.keys(), loads.values(), "o-")
    loading.set(title="First load of an OBO file", xlabel="concepts", ylabel="seconds")
    loading.set(xlim=(0, None), ylim=(0, None), xticks=range(0, 400_001, 100_000))
    figure.savefig(PICTURE, dpi=110)
