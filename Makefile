PYTHON ?= python3
BIN := .venv/bin

# Tests and benchmarks start Python many times, and each start would compile the package again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test bench octave

demo: .venv/installed
	$(BIN)/python examples/exercise.py demo-output

test: .venv/installed-dev octave
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest -n auto --dist worksteal

bench: .venv/installed-dev octave
	$(BIN)/pip install --quiet -e ".[bench]"
	$(BIN)/python -m benchmarks

octave: .venv/installed-dev
	$(BIN)/octave-compat doctor || $(BIN)/octave-compat install-octave

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet -e .
	touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet -e ".[dev]"
	touch $@ .venv/installed
