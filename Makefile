PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/pip install --quiet --disable-pip-version-check
# The tests start many Pythons, and each would compile torch and the rest again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test test-quick lint check-install docs setup

demo: setup
	@PATH="$(CURDIR)/$(BIN):$$PATH" examples/demo.sh

# One thread for each model, as the tests already use every core.
test: setup .venv/tools
	@scripts/install-ollama.sh "$(CURDIR)/.venv/ollama"
	@scripts/install-test-programs.sh "$(CURDIR)/.venv/programs"
	OMP_NUM_THREADS=1 $(BIN)/pytest -n auto --dist worksteal $(PYTEST_FLAGS)

# Some tests of every package, chosen by tests/quick_selection.py. They need no program but PostgreSQL and git.
test-quick: setup .venv/tools
	OMP_NUM_THREADS=1 $(BIN)/pytest -n auto --dist worksteal -p quick_selection --durations 5

lint: .venv/tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

# From a wheel, or with FROM=git from a git URL.
check-install: setup
	scripts/check-install.sh $(FROM)

# Rewrites the files that are generated from the code.
docs: .venv/installed
	$(BIN)/python scripts/command_reference.py > docs/reference/commands.md
	$(BIN)/python scripts/schema.py > sql/schema.sql

setup: .venv/installed
	@scripts/install-postgresql.sh $(BIN)/python

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(INSTALL) --editable .
	@touch $@

# The release of torch is the one that the figures in docs/measurements.md were taken with.
.venv/tools: .venv/installed
	$(INSTALL) --no-compile --editable '.[dev,docs,llm,local,serve,workers]' torch==2.13.0
	@touch $@
