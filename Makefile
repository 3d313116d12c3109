PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt --editable

GATE := $(BIN)/negbench check .ci/gate.yaml --baseline .ci/baseline.json --device cpu --threads 1

.PHONY: demo test lint gate baseline golden tables installs oldest gpu

demo: .venv/installed
	$(BIN)/negbench train --sampler debiased --model lightgcn

test: .venv/installed-dev
	$(BIN)/pytest --quiet --numprocesses auto --maxprocesses 4

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

gate: .venv/installed
	$(GATE)

baseline: .venv/installed
	$(GATE) --update

golden: .venv/installed-dev
	$(BIN)/python -m tests.golden

gpu: .venv/installed-dev
	$(BIN)/python benchmarks/gpu.py

tables: .venv/installed
	$(BIN)/python -c 'from negbench.api.studies import write_pages; write_pages()'

installs: .venv/installed
	.ci/installs $(BIN)/python

oldest:
	PYTHON=$(PYTHON) .ci/oldest build/oldest --numprocesses auto --maxprocesses 4

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) .
	touch $@

.venv/installed-dev: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) '.[dev]'
	touch $@ .venv/installed
