PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test check benchmark

demo: .venv/installed
	$(BIN)/toolschema lint --isolated fixtures/tools.yaml
	$(BIN)/toolschema convert --isolated --to gemini fixtures/tools.yaml -o build/gemini.json
	@echo "Wrote build/gemini.json. For findings, try: $(BIN)/toolschema lint fixtures/flawed.tools.yaml"

test: .venv/installed-dev
	$(BIN)/pytest -q -n auto --cov

check: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict toolschema

# A wheel in an environment of its own starts as a user's does, with its bytecode compiled.
benchmark:
	$(PYTHON) -m venv --clear build/benchmark
	build/benchmark/bin/pip install --quiet . schemafit==0.5.1
	build/benchmark/bin/python benchmarks/run.py $(TOOLS)

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable .
	@touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable '.[dev]'
	@touch $@ .venv/installed
