PYTHON ?= python3
BIN := .venv/bin
SOURCES := pyproject.toml Cargo.toml Cargo.lock $(shell find rust -name '*.rs' -o -name Cargo.toml)
export PYO3_PYTHON := $(CURDIR)/$(BIN)/python

.PHONY: example test test-arm lint format bench install lock

example: .venv/built
	$(BIN)/docscore score examples/answers.jsonl

test: install
	cargo test --locked --package docscore-core
	$(BIN)/pytest

# NEON under emulation: docs/performance.md says what this installs.
test-arm:
	scripts/test-arm

lint: .venv/tools
	cargo fmt --all --check
	cargo clippy --locked --workspace --all-targets -- --deny warnings
	$(BIN)/ruff format --check
	$(BIN)/ruff check
	$(BIN)/mypy

format: .venv/tools
	cargo fmt --all
	$(BIN)/ruff check --fix-only --quiet
	$(BIN)/ruff format --quiet

bench: install
	$(BIN)/pytest bench $(ARGS)

install: .venv/tools .venv/built

lock:
	uv pip compile --quiet --universal --python-version 3.10 --no-header --no-annotate \
		--all-extras --group dev pyproject.toml --output-file requirements-dev.txt

$(BIN)/maturin:
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint requirements-dev.txt maturin

.venv/tools: requirements-dev.txt | $(BIN)/maturin
	$(BIN)/pip install --quiet --requirement requirements-dev.txt
	touch $@

.venv/built: $(SOURCES) | $(BIN)/maturin
	PATH="$(CURDIR)/$(BIN):$$PATH" $(BIN)/pip install --quiet --no-build-isolation \
		--constraint requirements-dev.txt --editable .
	touch $@
