"""What the benchmarks share: their data, timing, and memory measured in a fresh process."""

import gzip
import multiprocessing
import os
import resource
import shutil
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

SHARED = Path(os.environ.get("ONTOSIM_DATA") or Path(__file__).resolve().parents[2] / "shared")
if not SHARED.is_dir():
    sys.exit(f"The benchmarks read published data from {SHARED}. Set ONTOSIM_DATA to its folder.")


def unpacked(name: str, folder: Path) -> str:
    """A plain copy of a data file, since some peers read nothing else."""
    target = folder / Path(name).stem
    if not target.exists():
        with gzip.open(SHARED / name) as packed, target.open("wb") as plain:
            shutil.copyfileobj(packed, plain)
    return str(target)


clock = time.perf_counter
"""What is timed. ``speed.py --cpu`` makes it ``cpu_time``."""


def cpu_time() -> float:
    """The seconds of processor that this process and its finished children have used."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def best_time(work: Callable[[], object], repeats: int = 5) -> float:
    """The least time of several runs, in seconds."""
    times = []
    for _ in range(repeats):
        start = clock()
        work()
        times.append(clock() - start)
    return min(times)


def race(*works: Callable[[], object], rounds: int = 3, repeats: int = 1) -> list[float]:
    """Each one's best time. They take turns, so a slow spell of the machine hits all alike.

    The first is run ``repeats`` times in each turn.
    """
    turns = [
        [best_time(work, 1 if at else repeats) for at, work in enumerate(works)]
        for _ in range(rounds)
    ]
    return [min(times) for times in zip(*turns, strict=True)]


def _measured(work: Callable[..., object], *arguments: object) -> tuple[float, int]:
    seconds = best_time(lambda: work(*arguments), 1)
    status = Path("/proc/self/status")
    if status.exists():  # getrusage would count the memory of the parent process.
        return seconds, int(status.read_text().split("VmHWM:")[1].split()[0]) * 1024
    return seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss


def in_fresh_process(work: Callable[..., object], *arguments: object) -> tuple[float, int]:
    """Seconds, and the process's peak bytes of memory."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_measured, work, *arguments).result()


def duration(seconds: float) -> str:
    if seconds < 0.001:
        return f"{seconds * 1e6:.{int(seconds < 2e-5)}f} µs"
    return f"{seconds:,.2f} s" if seconds >= 0.3 else f"{seconds * 1000:.0f} ms"


def table_row(cells: Sequence[object]) -> str:
    return f"| {' | '.join(map(str, cells))} |"


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Markdown, a row at a time."""
    print(f"\n{table_row(header)}\n|{' --- |' * len(header)}")
    for row in rows:
        print(table_row(row), flush=True)
