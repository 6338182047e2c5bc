PYTHON ?= $(shell command -v python3.11 || echo python3)
VENV ?= .venv
# The folder in which _build/ is made.
OUT ?= .
PORT ?= 8000
# Paired .md files, for refresh and seeds. Empty means all.
CHAPTERS ?=
SEEDS ?= 1 2 3
# How many processes run the tests.
WORKERS ?= logical

BIN := $(VENV)/bin
INSTALLED := $(VENV)/.installed
HTML := $(OUT)/_build/html

.PHONY: book test lint pdf handouts serve refresh seeds clean

book: $(INSTALLED)
	rm -rf $(HTML) $(OUT)/_build/.doctrees
	$(BIN)/jupyter-book build . --path-output $(OUT) --warningiserror --keep-going

test: book
	LNNLIB_SITE=$(HTML) $(BIN)/pytest --numprocesses=$(WORKERS) --maxprocesses=4

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

pdf: book
	$(BIN)/python -m tools.pdf $(HTML) $(OUT)/_build/book.pdf

handouts: book
	$(BIN)/python -m tools.handouts $(HTML) $(OUT)/_build/handouts

serve: $(INSTALLED) $(HTML)/index.html
	$(BIN)/python -m tools.serve $(HTML) --port $(PORT)

refresh: $(INSTALLED)
	$(BIN)/python -m tools.refresh $(CHAPTERS)

seeds: $(INSTALLED)
	$(BIN)/python -m tools.seeds $(CHAPTERS) --seeds $(SEEDS)

clean:
	rm -rf $(OUT)/_build

$(HTML)/index.html:
	$(MAKE) book

$(INSTALLED): requirements.txt
	$(PYTHON) -m tools.install $(VENV)
	touch $@
