PYTHON ?= python3
PIP = .venv/bin/python -m pip install --quiet --disable-pip-version-check --constraint deploy/constraints.txt

.PHONY: run test lint chaos bench

run: .venv/.run
	.venv/bin/darkdiaries serve --practice

test: .venv/.test
	.venv/bin/pytest --numprocesses auto

lint: .venv/.lint
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy
	.venv/bin/lint-imports

chaos: .venv/.test
	.venv/bin/python -m tests.chaos

bench: .venv/.test
	.venv/bin/python -m tests.bench

.venv/bin/python:
	$(PYTHON) -m venv .venv

.venv/.run: pyproject.toml deploy/constraints.txt | .venv/bin/python
	$(PIP) --editable .
	@touch $@

.venv/.test: pyproject.toml deploy/constraints.txt | .venv/bin/python
	$(PIP) --editable '.[test]'
	@touch $@

.venv/.lint: pyproject.toml deploy/constraints.txt | .venv/bin/python
	$(PIP) --editable '.[test,lint]'
	@touch $@
