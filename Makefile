PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test bench octave

demo: .venv/installed
	$(BIN)/python examples/exercise.py demo-output

test: .venv/installed-dev octave
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/pytest -n auto

bench: .venv/installed-dev octave
	$(BIN)/pip install --quiet -e ".[bench]"
	env -u PYTHONDONTWRITEBYTECODE $(BIN)/python -m benchmarks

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
