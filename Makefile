PYTHON ?= python3
DEAL ?= 1
BIN := .venv/bin
NATIVE := $(shell find planner/kernel verify -name '*.?pp')
WEIGHTS := planner/kernel/freecell/weights.inc
# The packages of one of pyproject.toml's extras, to install without building the project again.
extra = $$($(BIN)/python -c "import tomllib; \
  print(*tomllib.load(open('pyproject.toml', 'rb'))['project']['optional-dependencies']['$(1)'])")

.PHONY: solve install test lint peers lean

solve: install
	$(BIN)/fewmoves solve $(DEAL)

install: .venv/installed

.venv/installed: pyproject.toml CMakeLists.txt $(NATIVE) $(WEIGHTS)
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable '.[test]'
	$(BIN)/python -m compileall -q src/fewmoves/ src/fewmoves/*/
	touch $@

test: install
	$(BIN)/python -m pytest -n 2 -m 'not peers and not slow'

lint: install
	$(BIN)/python -m pip install --quiet $(call extra,lint)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/clang-format --dry-run --Werror $(NATIVE)

peers: install
	$(BIN)/python -m pip install --quiet $(call extra,peers)

lean:
	@sh verify/lean/build.sh
