PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
PLUGINS := $(patsubst %/pyproject.toml,%,$(wildcard plugins/*/pyproject.toml))

.PHONY: demo test lint bench reference

demo: $(VENV)/core.stamp
	$(BIN)/ontosim compare go GO:0006915 GO:0012501 --measure wang
	$(BIN)/ontosim compare wordnet coast shore
	$(BIN)/ontosim matrix go examples/data/terms.txt
	$(BIN)/ontosim nearest go CDC28 -k 5 --annotations yeast --namespace BP

test: lint
	$(BIN)/pytest -n auto --dist loadscope -q

lint: $(VENV)/dev.stamp
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy src $(PLUGINS:%=%/src)
	$(BIN)/lint-imports --no-logo

bench: $(VENV)/bench.stamp
	$(BIN)/python benchmarks/speed.py

reference: $(VENV)/dev.stamp
	$(BIN)/python scripts/write_reference.py

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/core.stamp: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install -q -e .
	touch $@

$(VENV)/dev.stamp: pyproject.toml $(PLUGINS:%=%/pyproject.toml) | $(BIN)/python
	$(BIN)/python -m pip install -q -e ".[dev]" $(foreach plugin,$(PLUGINS),-e "$(plugin)[test]")
	touch $@

$(VENV)/bench.stamp: pyproject.toml benchmarks/requirements.txt | $(BIN)/python
	$(BIN)/python -m pip install -q -e . -e plugins/ontosim-example -r benchmarks/requirements.txt
	touch $@
