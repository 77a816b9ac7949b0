PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/$(if $(filter Windows_NT,$(OS)),Scripts,bin)

.PHONY: demo test quick lint keywords claims benchmark gpu site

demo: $(VENV)/demo.installed
	$(BIN)/robustgram demo

test: $(VENV)/dev.installed
	$(BIN)/python -m pytest -q --numprocesses=2 --dist=loadfile

quick: $(VENV)/dev.installed
	$(BIN)/python -m pytest -q --numprocesses=2 --dist=loadfile -m "not slow"

keywords: $(VENV)/dev.installed
	$(BIN)/python tools/write_keywords.py

claims: $(VENV)/dev.installed
	$(BIN)/python -m pytest -q --import-mode=prepend benchmarks/claims.py

lint: $(VENV)/dev.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict src
	$(BIN)/lint-imports --no-cache

benchmark: $(VENV)/benchmark.installed
	$(BIN)/python benchmarks/run.py $(ARGS)

gpu: $(VENV)/dev.installed $(VENV)/cuda.installed
	$(BIN)/python benchmarks/gpu.py $(ARGS)

site: $(VENV)/site.installed
	$(BIN)/mkdocs build --strict

$(VENV)/pyvenv.cfg:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Python 3.11 or later is needed: make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/%.installed: pyproject.toml | $(VENV)/pyvenv.cfg
	$(BIN)/python -m pip install --quiet --no-compile --editable ".[$*]"
	@touch $@
