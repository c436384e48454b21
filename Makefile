PYTHON ?= python3
VENV ?= .venv
PORT ?= 8000
BIN = $(VENV)/bin
PACKAGING = pyproject.toml scorer/nerscore/version.py

.PHONY: run test test-postgresql test-installing test-encoder lint requirements

run: $(VENV)/installed
	exec $(BIN)/nerboard serve --demo --port $(PORT)

test: $(VENV)/installed-dev
	$(BIN)/pytest --numprocesses 4 --dist loadgroup --no-loadscope-reorder

# Without the slowest parts, which test what pages say and what models learn, not how it is stored.
SLOWEST = leaks test_project.py test_query_counts.py analysis/test_unusual_boards.py training/test_baselines.py
test-postgresql: $(VENV)/installed-dev
	$(BIN)/pytest --numprocesses 2 --dist loadgroup --postgresql tests/platform \
		$(addprefix --ignore=tests/platform/,$(SLOWEST))

test-installing: $(VENV)/installed-dev
	$(BIN)/pytest tests/installing/test_installing.py

# PyTorch is large, so it gets an environment of its own. Beside other tests, its threads wait for each other.
test-encoder: $(VENV)/installed-dev
	$(PYTHON) -m venv $(VENV)-encoder
	$(VENV)-encoder/bin/pip install --quiet --no-compile --no-deps torch==2.13.0
	$(BIN)/uv pip install --quiet --python $(VENV)-encoder -c requirements-dev.txt -e '.[encoder]' \
		accelerate hypothesis pytest pytest-django
	OMP_NUM_THREADS=1 $(VENV)-encoder/bin/pytest tests/baselines/encoder/test_*.py

lint: $(VENV)/installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

requirements:
	$(BIN)/uv pip compile -q --universal --python-version 3.11 --no-header --no-annotate pyproject.toml -o requirements.txt
	$(BIN)/uv pip compile -q --universal --python-version 3.11 --no-header --no-annotate pyproject.toml --extra dev \
		--constraint requirements.txt -o requirements-dev.txt

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("nerboard needs Python 3.11 or later. Name one: make PYTHON=python3.12")'
	@echo "Setting up $(VENV). The first time, this takes about a minute."
	$(PYTHON) -m venv $(VENV)

$(VENV)/installed: $(PACKAGING) requirements.txt | $(BIN)/pip
	$(BIN)/pip install --quiet -r requirements.txt -e .
	touch $@

$(VENV)/installed-dev: $(PACKAGING) requirements-dev.txt | $(BIN)/pip
	$(BIN)/pip install --quiet -c requirements-dev.txt uv
	$(BIN)/uv pip install --quiet --python $(VENV) -r requirements-dev.txt -e .
	touch $(VENV)/installed $@
