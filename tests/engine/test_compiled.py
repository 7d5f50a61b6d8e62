"""Loading the compiled loops, and mending their cache."""

import functools
import threading

import numba
import numpy as np
import pytest

from ontosim.arrays import acceleration, compiled


def double(values):
    values *= 2


@pytest.mark.parametrize("files", ["*.nbi", "*.nbc"])
@pytest.mark.parametrize("damage", [lambda whole: b"", lambda whole: whole[: len(whole) // 2]])
def test_a_damaged_cache_is_rebuilt(tmp_path, monkeypatch, files, damage):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path))
    values = np.ones(1)
    compiled._Loop(double)(values)
    (file,) = tmp_path.rglob(files)
    file.write_bytes(damage(file.read_bytes()))
    compiled._Loop(double)(values)
    (later := compiled._Loop(double))(values)
    assert values == 8
    assert later._run.stats.cache_hits


def test_a_small_step_does_not_wait_for_the_loops_and_a_large_one_does(monkeypatch):
    start = functools.cache(acceleration._start_loading.__wrapped__)
    for name, value in {"_done": 0, "_loops": None, "_start_loading": start}.items():
        monkeypatch.setattr(acceleration, name, value)
    step = acceleration.BREAK_EVEN // 2
    with acceleration._loading:  # The loader cannot finish meanwhile.
        assert acceleration.compiled_for(step) is None
        assert "ontosim-numba" not in [thread.name for thread in threading.enumerate()]
        assert acceleration.compiled_for(step) is None
        assert "ontosim-numba" in [thread.name for thread in threading.enumerate()]
    assert acceleration.compiled_for(100 * step) is compiled


@pytest.mark.parametrize("shape", [(1, 1), (7, 9), (8, 16), (19, 21)])
def test_transposing_in_squares_leaves_no_edge_out(shape):
    values, out = np.random.default_rng(0).random(shape), np.zeros(shape[::-1])
    compiled.transpose(values, out)
    assert (out == values.T).all()
