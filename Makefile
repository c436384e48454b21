PYTHON ?= python3
VENV ?= .venv
PORT ?= 8000
BIN = $(VENV)/bin

.PHONY: run test test-postgresql test-installing test-encoder lint requirements

run: $(VENV)/installed
	exec $(BIN)/nerboard serve --demo --port $(PORT)

test: $(VENV)/installed-dev
	$(BIN)/pytest --numprocesses 4 --dist loadfile --no-loadscope-reorder

# Without the three slowest parts, which test what pages say and not how it is stored.
test-postgresql: $(VENV)/installed-dev
	$(BIN)/pytest --numprocesses 2 --dist loadfile --postgresql tests/platform --ignore tests/platform/leaks \
		--ignore tests/platform/test_project.py --ignore tests/platform/test_query_counts.py

test-installing: $(VENV)/installed-dev
	$(BIN)/pytest tests/installing/test_installing.py

# PyTorch is large, so it gets an environment of its own.
test-encoder:
	$(PYTHON) -m venv $(VENV)-encoder
	$(VENV)-encoder/bin/pip install --quiet --no-compile -c requirements-dev.txt -e '.[encoder]' torch==2.13.0 \
		hypothesis pytest pytest-django
	$(VENV)-encoder/bin/pytest tests/baselines/encoder/test_*.py

lint: $(VENV)/installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

# Needs uv.
requirements:
	uv pip compile -q --universal --python-version 3.11 --no-header --no-annotate pyproject.toml -o requirements.txt
	uv pip compile -q --universal --python-version 3.11 --no-header --no-annotate pyproject.toml --extra dev \
		--constraint requirements.txt -o requirements-dev.txt

$(VENV)/installed: pyproject.toml requirements.txt
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("nerboard needs Python 3.11 or later. Name one: make PYTHON=python3.12")'
	@echo "Setting up $(VENV). The first time, this takes about a minute."
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet -r requirements.txt -e .
	touch $@

$(VENV)/installed-dev: $(VENV)/installed requirements-dev.txt
	$(BIN)/pip install --quiet -r requirements-dev.txt
	touch $@
