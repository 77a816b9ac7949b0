PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/$(if $(filter Windows_NT,$(OS)),Scripts,bin)

.PHONY: demo test quick lint keywords manual claims benchmark gpu arm site

demo: $(VENV)/demo.installed
	$(BIN)/robustgram demo

test: $(VENV)/dev.installed
	$(BIN)/python -m pytest -q --numprocesses=2 --dist=loadfile --no-loadscope-reorder

quick: $(VENV)/dev.installed
	$(BIN)/python -m pytest -q --numprocesses=2 --dist=loadfile -m "not slow"

keywords: $(VENV)/dev.installed
	$(BIN)/python tools/write_keywords.py

manual: $(VENV)/dev.installed
	$(BIN)/python tools/write_manual.py $(ARGS)

claims: $(VENV)/dev.installed
	$(BIN)/python -m pytest -q --import-mode=prepend benchmarks/claims.py

lint: $(VENV)/dev.installed node_modules/.package-lock.json
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict src
	$(BIN)/lint-imports --no-cache
	node_modules/.bin/eslint eslint.config.mjs src/robustgram/reports/page
	node_modules/.bin/prettier --check eslint.config.mjs "src/robustgram/reports/page/**/*.{js,ts,css}"
	node_modules/.bin/tsc

benchmark: $(VENV)/benchmark.installed
	$(BIN)/python benchmarks/run.py $(ARGS)

gpu: $(VENV)/dev.installed $(VENV)/cuda.installed
	$(BIN)/python benchmarks/gpu.py $(ARGS)

# Tests that start another Python are left out, since it would be the host's.
ARM_TESTS := tests/kernels/test_windows.py tests/kernels/test_sampling.py \
	tests/kernels/test_glove.py tests/backends/test_sweeps.py tests/backends/test_hot_rows.py \
	tests/analysis/statistics --ignore=tests/analysis/statistics/test_statsmodels.py

arm: $(VENV)/pyvenv.cfg
	bash tools/arm.sh $(BIN)/python $(ARM_TESTS) -k "not cuda" $(ARGS)

site: $(VENV)/site.installed
	$(BIN)/mkdocs build --strict

node_modules/.package-lock.json: package-lock.json
	npm ci --silent

$(VENV)/pyvenv.cfg:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Python 3.11 or later is needed: make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/%.installed: pyproject.toml | $(VENV)/pyvenv.cfg
	$(BIN)/python -m pip install --quiet --no-compile --editable ".[$*]"
	@touch $@
