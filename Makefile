PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/pip install --quiet --disable-pip-version-check --prefer-binary --constraint constraints.txt
VENV := .venv/pyvenv.cfg

.PHONY: run demo test oldest lint bench tables

run: .venv/has-app
	@exec $(BIN)/farkle serve $(ARGS)

demo: .venv/has-app
	@exec $(BIN)/farkle demo $(ARGS)

test: .venv/has-test
	OPENBLAS_NUM_THREADS=1 $(BIN)/pytest --numprocesses 4 --dist worksteal $(ARGS)

# The tests again, with the lowest version of each dependency that pyproject.toml allows.
oldest: $(VENV)
	$(INSTALL) uv
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python .venv/oldest
	$(BIN)/uv pip install --quiet --python .venv/oldest --resolution lowest-direct --editable .
	$(BIN)/uv pip install --quiet --python .venv/oldest feedparser freezegun hypothesis pytest-xdist
	OPENBLAS_NUM_THREADS=1 .venv/oldest/bin/pytest --numprocesses 4 --dist worksteal $(ARGS)

lint: .venv/has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

bench: .venv/has-app
	$(BIN)/python -m bench.speed $(ARGS)

tables: .venv/has-app
	$(BIN)/python -m bench.tables

# When the system's Python changes, the environment loses sight of its packages and is made afresh.
ifneq ($(shell $(BIN)/python -c 'import pip; print("sound")' 2>/dev/null),sound)
.PHONY: $(VENV)
endif

$(VENV):
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: try make PYTHON=python3.11")'
	@echo "Making a Python environment in .venv."
	@$(PYTHON) -m venv --clear .venv

.venv/has-app: pyproject.toml constraints.txt $(VENV)
	@echo "Installing the capsule and its dependencies. The first time, this can take a few minutes."
	@$(INSTALL) --editable .
	@touch $@

.venv/has-%: pyproject.toml constraints.txt $(VENV)
	@echo "Installing what make $* needs. The first time, this can take a few minutes."
	@$(INSTALL) --editable '.[$*]'
	@touch $@
