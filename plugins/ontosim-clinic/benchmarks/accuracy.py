"""Top-1, top-10 and mean reciprocal rank on published patients, and the time that ranking takes.

Usage: python plugins/ontosim-clinic/benchmarks/accuracy.py [MEASURE ...]
"""

import csv
import gzip
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

import ontosim
from ontosim_clinic import Clinic, read_patients

SHARED = Path(__file__).resolve().parents[4] / "shared"
HPO, HPOA, GENES = (
    SHARED / "data/hpo" / f"{name}.gz"
    for name in ("hp.obo", "phenotype.hpoa", "genes_to_phenotype.txt")
)
PATIENTS = SHARED / "data/patients"


def without_the_papers(folder: Path) -> Path:
    """The annotations, less every row that cites a paper from which a patient comes."""
    papers = set((PATIENTS / "papers.txt").read_text().split())
    with gzip.open(HPOA, "rt", encoding="utf-8") as lines:
        kept = [
            row
            for row in lines
            if row[0] == "#" or papers.isdisjoint(row.split("\t")[4].split(";"))
        ]
    (path := folder / "uncited.hpoa").write_text("".join(kept), encoding="utf-8")
    return path


def mid_ranks(clinic: Clinic, file: Path) -> np.ndarray:
    """The rank of each patient's diagnosis. One that has no entry left is never found."""
    with file.open(encoding="utf-8") as lines:
        diagnoses = [row["disease"] for row in csv.DictReader(lines, delimiter="\t")]
    place = {id: at for at, id in enumerate(clinic.diseases)}
    ranks = []
    for patient, diagnosis in zip(read_patients(file, clinic.hpo), diagnoses, strict=True):
        if diagnosis not in place:
            ranks.append(np.inf)
            continue
        scores = clinic.scores(patient).round(9)
        own = scores[place[diagnosis]]
        ranks.append((scores > own).sum() + ((scores == own).sum() + 1) / 2)
    return np.array(ranks)


def summary(ranks: np.ndarray) -> str:
    return f"{(ranks <= 1).mean():.1%} | {(ranks <= 10).mean():.1%} | {(1 / ranks).mean():.3f}"


def seconds(work) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def main(folder: Path, measures: list[str]) -> None:
    os.environ["ONTOSIM_CACHE"] = str(folder / "cache")
    hpo = ontosim.load(HPO)
    sets = {"cited.tsv": without_the_papers(folder), "uncited.tsv": HPOA}
    methods = {"likelihood ratio": (GENES, None), "the same, without `--genes`": (None, None)}
    methods |= {f"`{name}`": (None, name) for name in measures}
    for name, (genes, measure) in methods.items():
        cells = [
            summary(mid_ranks(Clinic(hpo, hpoa, genes, measure=measure), PATIENTS / file))
            for file, hpoa in sets.items()
        ]
        print(f"| {name} | {' | '.join(cells)} |", flush=True)

    clinic, patients = Clinic(hpo, HPOA, GENES), read_patients(PATIENTS / "uncited.tsv", hpo)
    times = [seconds(lambda patient=patient: clinic.rank(patient)) for patient in patients]
    print(f"one patient, median of {len(times)}: {statistics.median(times) * 1000:.1f} ms")
    packet = SHARED / "inputs/patients/single.v2.json"
    command = [sys.executable, "-m", "ontosim", "clinic", "rank", packet]
    command += ["--hpo", HPO, "--hpoa", HPOA, "--genes", GENES]
    os.environ["ONTOSIM_CACHE"] = str(folder / "empty")
    for run in ("first", "second"):
        took = seconds(lambda: subprocess.run(command, check=True, capture_output=True))
        print(f"the command, {run} run: {took:.2f} s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch), sys.argv[1:] or ["phenodigm", "resnik", "lin", "relevance", "sim_gic"])
