PYTHON ?= python3
BIN := .venv/bin
PYTEST := $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist worksteal

.PHONY: run test test-browser check

run: .venv/installed
	$(BIN)/python -m bayeslab.warming
	$(BIN)/bayeslab

test: .venv/installed-dev
	$(BIN)/python -m bayeslab.warming
	$(PYTEST) -m "not browser"

test-browser: .venv/installed-dev
	$(BIN)/python -m bayeslab.warming
	$(PYTEST) -m browser

check: .venv/installed-dev node_modules/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo
	npx eslint .
	npx tsc

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "bayeslab needs Python 3.11 or newer. Try: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --editable .
	touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --editable '.[dev]'
	touch $@ .venv/installed

# Only the checks need Node.js. The app has no build step.
node_modules/installed: package.json
	npm install --no-audit --no-fund --no-package-lock
	touch $@
