import csv
import json

import numpy as np
import pandas
import pytest
from numpy.testing import assert_array_equal

import ontosim
from ontosim import FileError, Similarity, read_matrix
from ontosim.results import store

AWKWARD = ["=1+1", "NA", 'a "b", c', "id", "'@x", "007", "é"]


@pytest.fixture
def similarity():
    return Similarity(ontosim.load([(id, "top") for id in AWKWARD]), "leacock_chodorow")


@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize("name", ["x.tsv", "x.CSV", "x.tsv.gz", "x.npz", "x.parquet", "x.zarr"])
def test_a_matrix_reads_back_exactly(similarity, tmp_path, name, dtype):
    matrix = similarity.matrix([*AWKWARD, "?"], [*AWKWARD, "NA"], dtype=dtype, missing="nan")
    for _ in range(2):
        matrix.save(tmp_path / name)
    back = read_matrix(tmp_path / name)
    assert_array_equal(np.asarray(back), matrix.values, strict=True)
    assert (back.rows, back.columns, back.settings) == (
        matrix.rows,
        matrix.columns,
        matrix.settings,
    )
    assert {"source", "release", "relations", "ic", "measure", "version"} <= back.settings.keys()
    assert [path.name for path in tmp_path.iterdir()] == [name]


def test_no_cell_is_a_formula_in_a_spreadsheet(write, tmp_path):
    taxonomy = ontosim.load(write("a,=cmd;+x.csv", "child,parent\n=1+1,@top\n-x,@top\n"))
    Similarity(taxonomy).matrix().save(tmp_path / "x.csv")
    Similarity(taxonomy).neighbors(k=1).save(tmp_path / "y.csv")
    for name in ("x.csv", "y.csv"):
        for separator in ",;":
            with open(tmp_path / name) as file:
                cells = [cell for row in csv.reader(file, delimiter=separator) for cell in row]
            assert not [cell for cell in cells if cell.lstrip().startswith(tuple("=+-@"))]
    assert read_matrix(tmp_path / "x.csv").settings["source"] == "a,=cmd;+x.csv"


def test_edges_in_each_format(similarity, tmp_path):
    edges = similarity.neighbors(["top", "é"], k=1)
    for name in ("x.tsv", "x.parquet", "x.npz"):
        edges.save(tmp_path / name)
    expected = edges.to_pandas().to_dict("list")
    text = pandas.read_csv(tmp_path / "x.tsv", sep="\t", skiprows=1)
    assert (
        text.to_dict("list")
        == pandas.read_parquet(tmp_path / "x.parquet").to_dict("list")
        == expected
    )
    assert np.load(tmp_path / "x.npz")["right"].tolist() == expected["right"]


def test_a_failed_save_leaves_the_old_file(similarity, write, tmp_path, monkeypatch):
    path = write("x.tsv", "old")

    def full_disk(self, file, *arguments, **options):
        file.write("half")
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(ontosim.Matrix, "write", full_disk)
    with pytest.raises(FileError, match="No space left"):
        similarity.matrix(out=path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_files_that_cannot_be_right_are_refused(similarity, tmp_path):
    with pytest.raises(FileError, match="Cannot tell the format"):
        similarity.matrix(out=tmp_path / "x.xlsx")
    path = tmp_path / "x.tsv"
    similarity.matrix(out=path)
    path.write_text("".join(path.read_text().splitlines(keepends=True)[:-1]))
    with pytest.raises(FileError, match="cut off"):
        read_matrix(path)
    np.savez(
        tmp_path / "x.npz", ontosim=json.dumps({"format": "ontosim matrix", "format_version": 2})
    )
    with pytest.raises(FileError, match="format version 2"):
        read_matrix(tmp_path / "x.npz")


class TestStore:
    @pytest.fixture
    def terms(self, go):
        return list(go)[:150]

    @pytest.fixture
    def blocks(self, monkeypatch):
        """The blocks written so far. Writing the fifth is interrupted, once."""
        written, put = [], store.Draft.put

        def interruptible(self, block, scores):
            written.append(block)
            if len(written) == 5:
                raise KeyboardInterrupt
            put(self, block, scores)

        monkeypatch.setattr(store.Draft, "put", interruptible)
        return written

    def test_an_interrupted_run_is_no_matrix_and_resumes(self, go, terms, blocks, tmp_path):
        path, similarity = tmp_path / "x.zarr", Similarity(go)
        with pytest.raises(KeyboardInterrupt):
            similarity.matrix(terms, out=path, memory="10kB")
        for unfinished in (path, *tmp_path.iterdir()):
            with pytest.raises(FileError, match="unfinished"):
                read_matrix(unfinished)
        assert_array_equal(
            similarity.matrix(terms, out=path, memory="10kB"), similarity.matrix(terms)
        )
        assert len(blocks) == 9 + 1

    def test_another_job_neither_resumes_nor_harms_a_store(self, go, terms, blocks, tmp_path):
        path = tmp_path / "x.zarr"
        old = np.asarray(Similarity(go).matrix(terms[:2], out=path))
        with pytest.raises(KeyboardInterrupt):
            Similarity(go, lambda p: p.a.ic).matrix(terms, out=path, memory="10kB")
        assert_array_equal(read_matrix(path), old)
        other = Similarity(go, lambda p: p.b.ic)
        assert_array_equal(other.matrix(terms, out=path, memory="10kB"), other.matrix(terms))

    def test_sets(self, yeast, tmp_path):
        similarity, genes = Similarity(yeast.taxonomy).over(yeast), list(yeast)[:100]
        stored = similarity.matrix(genes, out=tmp_path / "x.zarr", memory="10kB", dtype="float32")
        assert_array_equal(stored, similarity.matrix(genes, dtype="float32"))

    def test_a_folder_of_something_else_is_not_replaced(self, similarity, tmp_path):
        (tmp_path / "x.zarr").mkdir()
        (tmp_path / "x.zarr" / "precious").touch()
        with pytest.raises(FileError, match="is no matrix of ontosim"):
            similarity.matrix(out=tmp_path / "x.zarr")
