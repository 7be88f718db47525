# The Python that .python-version names, or else python3. pyenv would refuse that one in this folder.
WHERE := -c 'import sys; print(sys.executable)'
PYTHON ?= $(shell python$$(cat .python-version) $(WHERE) 2>/dev/null || (cd / && python3 $(WHERE)))
VERSION := $(shell "$(PYTHON)" -c 'import sys; print(*sys.version_info[:2], sep=".")')
BIN := .venv/bin

.PHONY: demo test test-slow lint

demo: .venv/installed
	$(BIN)/kgp demo

test: .venv/installed-dev
	$(BIN)/pytest

test-slow: .venv/installed-dev
	$(BIN)/pytest -m slow

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

.venv/python-$(VERSION):
	"$(PYTHON)" -m venv --clear --upgrade-deps .venv
	touch $@

.venv/installed: pyproject.toml .venv/python-$(VERSION)
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/installed-dev: pyproject.toml .venv/python-$(VERSION)
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@ .venv/installed
