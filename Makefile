PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint docs setup

demo: setup
	@PATH="$(CURDIR)/$(BIN):$$PATH" examples/demo.sh

test: setup
	$(BIN)/pytest -n auto

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Rewrites the pages that are generated from the code.
docs: setup
	$(BIN)/python scripts/command_reference.py > docs/commands.md

setup: .venv/installed
	@scripts/install-postgresql.sh $(BIN)/python

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[dev]'
	@touch $@
